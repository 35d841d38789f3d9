// What the commands that make a new run have in common.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/run/game_catalog.h"
#include "io/base/warn.h"
#include "io/host/run.h"
#include "sim/sensors/fault.h"

namespace afield {

// As they were typed. Empty text leaves a setting to the scenario, and then to its default.
struct RunOptions {
  std::string level{};
  std::string rig{};
  uint64_t seed = 1;
  std::string bot{};  // "gun", or empty.
  std::string faults{};
};

struct ScenarioOptions {
  std::string scenario{};
  RunOptions run{};
  std::optional<double> duration_s{};
  std::string sensors{};
};

struct PreparedRun {
  Run run;
  const GameDefinition* game = nullptr;
  std::vector<std::string> input_paths{};  // Every file that it was made from.
  std::vector<Fault> faults{};             // Those that must find something to spoil.
};

// A scenario's run, and the sources that it has not been given.
struct ScenarioParts {
  PreparedRun prepared;
  std::vector<std::unique_ptr<Source>> sources{};  // With the bot and the faults.
  Duration duration{};
};

// A run of the level's game that has no sources yet.
absl::StatusOr<PreparedRun> PrepareRun(const GameCatalog& games, Document level, Document rig,
                                       uint64_t seed);
// Adds the sources, with the options' bot and faults laid over them.
absl::Status AddSources(std::vector<std::unique_ptr<Source>> sources, const RunOptions& options,
                        PreparedRun& prepared);
absl::StatusOr<PreparedRun> PrepareScenario(const GameCatalog& games,
                                            const ScenarioOptions& options);
absl::StatusOr<ScenarioParts> PrepareScenarioParts(const GameCatalog& games,
                                                   const ScenarioOptions& options);

// After the run: an error if a fault touched nothing.
absl::Status CheckFaultsApplied(const PreparedRun& prepared);

}  // namespace afield
