#pragma once

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "afield/source.h"
#include "harness/run/game_catalog.h"
#include "io/base/sink.h"
#include "io/net/match_client.h"

namespace afield {

struct MatchGuestOptions {
  MatchClientOptions client{};
  Value rig{};                     // This player's own. Null is the default rig.
  std::string rig_origin = "rig";  // What error messages call it.
  // Each press that does not say what its player saw is stamped with the time being shown. Without
  // this, no press says, and shots are judged against the server's present.
  bool compensate_lag = true;
  std::string evidence_folder{};  // Where mismatches are written up. If empty, they are not saved.
};

struct MatchGuestCounts {
  Tick first_tick = 0;         // The first that was stepped here.
  int64_t verified_ticks = 0;  // Those whose hash was the server's. None counts twice.
  int64_t mismatches = 0;
  int64_t resyncs = 0;  // Checkpoints restored because of one.
};

// Follows a match: steps the server's ticks, compares every hash, and sends this player's samples.
// It has no thread and never waits, so any number can share a process and a simulated clock:
//
//   MatchGuest guest(games, transport, clock, {});
//   while (!guest.ended()) {
//     AFIELD_RETURN_IF_ERROR(guest.Update({}));
//     if (guest.ready() && !std::exchange(added, true)) guest.Add(MakeSource(guest.player()));
//   }
class MatchGuest {
 public:
  // The first three must outlive it.
  MatchGuest(const GameCatalog& games, Transport& transport, Clock& clock,
             MatchGuestOptions options);

  // Exchanges packets, polls the sources, and steps the ticks that are due. The ticks due are those
  // that end by now() or, given `up_to`, those that bring ticks() to it. A long backlog takes
  // several calls. Sinks hear of no tick twice, but may miss some. An error is final.
  absl::Status Update(const std::vector<Sink*>& sinks, std::optional<Tick> up_to = std::nullopt);

  // It has caught up with the match once, and all below may be used.
  bool ready() const { return ready_; }
  // It has stepped the match's last tick.
  bool ended() const { return ended_; }
  // The same object from then on. A resync may set it back, for an update or two.
  const Simulation& simulation() const { return *simulation_; }
  const GameDefinition& game() const { return *game_; }
  const RunSetup& setup() const { return client_.header()->setup; }
  int player() const { return client_.player(); }
  // The time of the run to show, and the one that sources are polled up to.
  Time now() const { return client_.now(); }

  // Its streams become this player's, whichever they are declared for.
  void Add(std::unique_ptr<Source> source);
  // A frame of the world at that time is on the screen. Until then, it is taken to be the last
  // tick.
  void SetShown(Time time) { shown_ = time; }
  // What the last Update sent, with its times on now(). Declarations hold the player and the rig.
  std::span<const Sample> own_samples() const { return own_samples_; }

  const MatchGuestCounts& counts() const { return counts_; }
  MatchClient& client() { return client_; }
  const MatchClient& client() const { return client_; }

 private:
  struct Input {
    std::unique_ptr<Source> source;
    std::map<StreamId, StreamId> streams;
  };

  absl::Status Follow(const std::vector<Sink*>& sinks, std::optional<Tick> up_to);
  absl::Status Begin(const TraceHeader& header);
  absl::StatusOr<bool> StepDue(const std::vector<Sink*>& sinks, std::optional<Tick> up_to);
  absl::Status Step(const SteppedTick& tick, const std::vector<Sink*>& sinks);
  void Compare(const SteppedTick& tick);
  absl::Status PollSources();
  absl::Status Adopt(Input& input, Sample sample);

  const GameCatalog& games_;
  MatchGuestOptions options_;
  MatchClient client_;
  const GameDefinition* game_ = nullptr;
  std::unique_ptr<Simulation> simulation_;
  std::vector<Input> inputs_;
  StreamId stream_count_ = 0;
  std::vector<Sample> polled_;
  std::vector<Sample> own_samples_;
  std::optional<Time> shown_;
  MatchGuestCounts counts_;
  Tick ticks_told_ = 0;
  Tick ticks_verified_ = 0;  // One past the newest.
  std::optional<Tick> last_mismatch_;
  std::set<Tick> written_up_;  // Here, and not yet by the server.
  absl::Status failure_;
  bool diverged_ = false;
  bool ready_ = false;
  bool ended_ = false;
};

}  // namespace afield
