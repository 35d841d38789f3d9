// One player's end of a networked match. MatchServer is the other.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "io/base/clock.h"
#include "io/base/warn.h"
#include "io/net/access_key.h"
#include "io/net/match_terms.h"
#include "io/net/transport.h"
#include "io/trace/trace_records.h"

namespace afield {

struct MatchClientOptions {
  AccessKey key{};
  bool spectator = false;
  // Whoever joins a match with the same ticket is the same player. By default it is a new one.
  std::optional<Secret> ticket{};
  // How long to go on calling a server that does not answer: at first, and after losing it.
  Duration first_patience = Seconds(10);
  Duration patience = Seconds(30);
  Warn tell{};
};

// The server's account of a tick that the client disagreed about.
struct ServerEvidence {
  Tick tick = 0;
  std::string text{};
};

// The client's side of a match: a state machine that joins, sends one player's samples and receives
// every tick. When the connection is lost, it joins again as the same player. It steps nothing and
// never waits.
class MatchClient {
 public:
  // `clock` may have any epoch. Both it and the transport must outlive the client.
  MatchClient(Transport& transport, Clock& clock, MatchClientOptions options);
  MatchClient(const MatchClient&) = delete;
  MatchClient& operator=(const MatchClient&) = delete;
  ~MatchClient();

  // Takes what has come and sends what is due. Call it as often as you like, and at least once a
  // second. An error is final: a refusal, or a server that stays silent.
  absl::Status Update();
  // Says goodbye, so that the server need not wait for silence. Nothing more is sent or received.
  void Leave(std::string_view reason = "");

  // The game, level and revision. Null until the server has admitted this client.
  const TraceHeader* header() const;
  int player() const;  // 0 for a spectator.
  bool connected() const;
  // Since a tick last came, as of the last Update.
  Duration silence() const;
  int64_t reconnections() const;

  // The time of the run to show: a steady clock, far enough behind the server's that nearly every
  // tick has come by its end. It never goes back.
  Time now() const;
  // How far the clock is ahead of now(), as of the last Update.
  Duration clock_lead() const;
  // How many ticks the server had stepped, as far as has been heard.
  Tick ticks_heard() const;
  // Every tick that the server had stepped when it last admitted this client has come.
  bool up_to_date() const;

  // What to restore before the next tick, if anything. Ask before each NextTick.
  std::optional<Checkpoint> TakeCheckpoint();
  // Null if it has not come.
  const SteppedTick* NextTick() const;
  void PopTick();

  // This player's samples, numbered by stream as a Source does, with their times on now().
  void Send(std::span<const Sample> samples);
  // Tells the server, and asks for its evidence and for a checkpoint: the latest, or with
  // `skip_tick` the first after that tick.
  void ReportMismatch(Tick tick, uint64_t hash, bool skip_tick);
  std::vector<ServerEvidence> TakeEvidence();

  // It leaves at once, and is dropped unless connected().
  void SendSide(std::string_view bytes, SideDelivery delivery);
  // Those that Update has received. Only the last 64 are kept.
  std::vector<std::string> TakeSide();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace afield
