#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "io/base/clock.h"
#include "io/base/warn.h"
#include "io/net/access_key.h"
#include "io/net/match_terms.h"
#include "io/net/transport.h"
#include "io/trace/trace_records.h"

namespace afield {

struct MatchServerOptions {
  AccessKey key{};
  std::set<int> local_players{};  // Those at the server's own machine, whom nobody can join as.
  Warn tell{};                    // Of who comes and goes, and of what is refused.
};

// Counts from 1, and is never used again: a client that comes back has a new one.
using MemberId = uint32_t;

// A client that has been admitted.
struct MatchMember {
  MemberId id = 0;
  int player = 0;  // 0 for a spectator.
  LinkTraffic traffic{};
};

struct MemberMessage {
  MemberId from = 0;
  std::string bytes{};
};

// A member computed another hash than the server's.
struct MismatchReport {
  MatchMember member{};
  Tick tick = 0;
  uint64_t hash = 0;  // The member's.
};

// What it takes to step a tick again. With no checkpoint, the ticks begin at 0.
struct MatchExcerpt {
  std::optional<Checkpoint> checkpoint{};
  std::vector<SteppedTick> ticks{};
};

struct MatchServerCounts {
  int64_t admitted = 0;
  int64_t refused = 0;            // Wrong key or protocol, no seat left, or expelled.
  int64_t datagrams_ignored = 0;  // Malformed, oversized, repeated, forged or over the rate.
  int64_t samples_shed = 0;       // Measurements over a player's rate.
  int64_t mismatches = 0;
};

// The server's side of a match: a state machine that admits clients, gathers the players' samples
// and sends every tick to all. It steps nothing and never waits.
class MatchServer {
 public:
  // `clock` reads the run's time. Both it and the transport must outlive the server.
  MatchServer(const TraceHeader& header, Transport& transport, Clock& clock,
              MatchServerOptions options);
  MatchServer(const MatchServer&) = delete;
  MatchServer& operator=(const MatchServer&) = delete;
  ~MatchServer();

  // Takes what has come and sends what is due. Call it as often as you like.
  void Update();
  // As Source::Poll: the players' samples, with a LinkStatus for each who goes or comes back.
  void TakeSamples(Time until, std::vector<Sample>& samples);
  // Every tick, in order from 0. `checkpoint` is the state after it, where there is one.
  void Publish(const SteppedTick& tick, std::optional<Checkpoint> checkpoint);
  // Every member has received all that was published.
  bool delivered() const;

  std::vector<MatchMember> members() const;
  const MatchServerCounts& counts() const;

  std::vector<MismatchReport> TakeMismatches();
  // Up to and including `tick`. Missing if that is older than the checkpoint before last.
  std::optional<MatchExcerpt> ExcerptTo(Tick tick) const;
  void SendEvidence(MemberId to, Tick tick, std::string_view text);

  // It leaves at once. A member that has gone is passed over.
  void SendSide(MemberId to, std::string_view bytes, SideDelivery delivery);
  // Those that Update has received. Of each member, only the last 64 are kept.
  std::vector<MemberMessage> TakeSide();

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace afield
