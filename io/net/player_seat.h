// What a player who has joined may put into a run.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "core/tracking/stream_clock.h"
#include "io/net/message_codec.h"
#include "io/net/token_bucket.h"

namespace afield {

inline constexpr size_t kMaxStreamsPerPlayer = 64;
inline constexpr size_t kMaxPlayerSampleBytes = 64 << 10;

// The next of its kind makes up for its loss.
bool IsMeasurement(const Payload& payload);
// Says why, if no player may send it: it is too large, or the server's alone to give.
absl::Status CheckPlayerMaySend(const Payload& payload);

// The joiners' samples on their way to the Sequencer, with streams numbered as a Source must.
struct JoinerSamples {
  std::vector<Sample> samples{};
  StreamId stream_count = 0;
  int64_t shed = 0;
};

// The detail of the LinkStatus that ends each stream of a player who has gone.
inline constexpr std::string_view kLeftTheMatch = "left the match";

// One player's place in a match, which waits for them while they are away.
class PlayerSeat {
 public:
  PlayerSeat(int player, const Secret& ticket) : player_(player), ticket_(ticket) {}

  bool BelongsTo(const Secret& ticket) const;
  // Nothing of theirs has entered the run, and they are not expected back.
  bool unused() const { return streams_.empty() && !reserved_; }
  // From when a newcomer may have the seat, if no other is free. Missing if never.
  std::optional<Time> free_from() const;
  // A new seat of the same number. Its owner's streams are new ones too.
  PlayerSeat HandedTo(const Secret& ticket) const;

  // Checks the samples, puts them on the run's clock, and passes them on. An error is a reason to
  // expel the sender.
  absl::Status Take(SamplesMessage message, Time now, JoinerSamples& out);
  // The connection is over. Each of its streams says so, which lets go of what they held. One
  // who was cut off is expected back, and their machine has already been told its number.
  void Vacate(Time now, bool cut_off, JoinerSamples& out);

 private:
  struct SeatStream {
    StreamDeclaration declaration;
    StreamId id = 0;
    bool connected = false;
  };

  absl::Status Declare(StreamId theirs, StreamDeclaration declaration, Time now,
                       JoinerSamples& out);
  absl::StatusOr<bool> Afford(const Payload& payload, Time now);

  int player_;
  Secret ticket_;
  std::vector<SeatStream> streams_;
  std::map<StreamId, size_t> places_;  // In streams_, by the connection's own numbers.
  StreamClock clock_{DeviceClock::kFree};
  // The bursts allow for what gathers while a link is down, or nearly.
  TokenBucket measurements_{4000, 12'000};
  TokenBucket commands_{10, 50};
  TokenBucket all_else_{500, 3000};
  size_t rig_bytes_ = 0;
  bool reserved_ = false;
  Time vacated_{};
  size_t earlier_streams_ = 0;  // Of those who had the seat before.
  size_t earlier_rig_bytes_ = 0;
};

}  // namespace afield
