#pragma once

#include <string>

#include "harness/match/simulated_match.h"

namespace afield {

// Deals a scenario out as a match: each player's sources go to a client of their own, and a
// spectator joins halfway. `network` is a NetworkSpec's text. The catalog must outlive the result.
absl::StatusOr<SimulatedMatchOptions> DealScenario(const GameCatalog& games,
                                                   const ScenarioOptions& scenario,
                                                   const std::string& network);

}  // namespace afield
