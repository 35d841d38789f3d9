#pragma once

#include <memory>
#include <set>
#include <string>

#include "harness/live/station.h"
#include "harness/match/match_flags.h"
#include "harness/match/match_host.h"
#include "io/net/enet_transport.h"

namespace afield {

// What --serve adds to a live run.
class ServedMatch {
 public:
  // Takes the port before anything else is opened, so that a refusal costs nothing.
  static absl::StatusOr<ServedMatch> Listen(const std::string& address, const MatchFlags& flags,
                                            const Warn& warn);

  // In place of Station::Play. Returns what --json says of the match.
  absl::StatusOr<Value> Play(Station& station, PreparedRun& prepared, std::set<int> local_players);

 private:
  ServedMatch(std::unique_ptr<EnetTransport> transport, MatchHostOptions options)
      : transport_(std::move(transport)), options_(std::move(options)) {}

  std::unique_ptr<EnetTransport> transport_;
  MatchHostOptions options_;
};

// Those whom the server's own devices and rig play. `someone_here` is a window or a bot, which
// plays player 1. A server with none of these leaves player 1 to whoever joins first.
std::set<int> LocalPlayers(const LiveOptions& options, const Run& run, bool someone_here);

}  // namespace afield
