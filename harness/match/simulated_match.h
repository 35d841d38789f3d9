#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "harness/checks/check.h"
#include "harness/match/match_host.h"
#include "harness/match/shot_tally.h"
#include "harness/run/run_options.h"
#include "sim/network/simulated_network.h"

namespace afield {

struct SimulatedMatchOptions {
  NetworkSpec network{};
  int players = 1;  // Each on a client of their own, with the run's rig.
  // Asked once for each of them, when they have joined.
  std::function<absl::StatusOr<std::vector<std::unique_ptr<Source>>>(int player)> sources_of{};
  std::optional<Time> spectator_joins{};
  bool compensate_lag = true;
};

struct MatchCounts {
  int64_t verified_ticks = 0;  // By all the clients together.
  int64_t reconnections = 0;
  int64_t presses = 0;  // That reached the server.
  ShotCounts shots{};

  void Add(const MatchCounts& other);
  void Visit(StateVisitor& state);
};

// Makes a run the server of a match, whose clients play in the same thread over a simulated
// network. Both are the code that `live --serve` and `join` run. It finds a client whose hash
// differs, one that fails or is left behind, and a press that is lost or doubled.
class SimulatedMatch final : public Check {
 public:
  // The run must be at tick 0 and have a length, and be played with this among its sinks. The first
  // three must outlive the match, and the run must not be moved.
  SimulatedMatch(const GameCatalog& games, PreparedRun& prepared, Findings& findings,
                 SimulatedMatchOptions options);
  ~SimulatedMatch() override;

  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override;
  absl::Status OnTick(const Simulation& simulation) override;
  // Goes on until every client has stepped the last tick.
  absl::Status Finish(const Simulation& simulation) override;

  MatchCounts counts() const;

 private:
  struct Client;
  class Timekeeper;
  class Witness;

  void AddClient(bool spectator);
  absl::Status PassTime(Time until);
  absl::Status Update(Client& client);
  absl::Status Seat(Client& client);
  void Fail(Client& client, Failure::Kind kind, std::string_view name, std::string_view detail);

  const GameCatalog& games_;
  const Run& run_;
  Findings& findings_;
  SimulatedMatchOptions options_;
  SimulatedNetwork network_;
  std::optional<MatchHost> host_;
  std::vector<std::unique_ptr<Client>> clients_;
  std::vector<Sample> edges_;  // Of the tick being stepped.
  MatchCounts counts_;
};

}  // namespace afield
