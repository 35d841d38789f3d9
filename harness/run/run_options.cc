#include "harness/run/run_options.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/levels/asset_files.h"
#include "sim/bots/bot_guns.h"
#include "sim/scenarios/scenario.h"
#include "sim/sensors/fault_source.h"

namespace afield {
namespace {

absl::Status LayBotAndFaults(const RunOptions& options, PreparedRun& prepared,
                             std::vector<std::unique_ptr<Source>>& sources) {
  if (!options.bot.empty()) ReplaceGunsWithBots(*prepared.game, options.seed, sources);
  AFIELD_ASSIGN_OR_RETURN(const std::vector<Fault> faults,
                          ParseFaults(options.faults, options.seed));
  prepared.faults = faults;
  for (size_t i = 0; i < sources.size() && !faults.empty(); ++i) {
    sources[i] = WithFaults(std::move(sources[i]), faults, SeedFor(options.seed, "faults", i));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<PreparedRun> PrepareRun(const GameCatalog& games, Document level, Document rig,
                                       uint64_t seed) {
  AFIELD_ASSIGN_OR_RETURN(const GameDefinition* game, games.GameFor(level));
  AFIELD_ASSIGN_OR_RETURN(std::vector<std::string> paths, ResolveAssetFiles(level));
  paths.insert(paths.end(), {level.path, rig.path});
  AFIELD_ASSIGN_OR_RETURN(RunSetup setup, MakeSetup(*game, std::move(level), std::move(rig), seed));
  AFIELD_ASSIGN_OR_RETURN(Run run, Run::Create(*game, std::move(setup)));
  return PreparedRun{std::move(run), game, std::move(paths)};
}

absl::Status AddSources(std::vector<std::unique_ptr<Source>> sources, const RunOptions& options,
                        PreparedRun& prepared) {
  AFIELD_RETURN_IF_ERROR(LayBotAndFaults(options, prepared, sources));
  for (std::unique_ptr<Source>& source : sources) prepared.run.Add(std::move(source));
  return absl::OkStatus();
}

absl::StatusOr<PreparedRun> PrepareScenario(const GameCatalog& games,
                                            const ScenarioOptions& options) {
  AFIELD_ASSIGN_OR_RETURN(ScenarioParts parts, PrepareScenarioParts(games, options));
  for (std::unique_ptr<Source>& source : parts.sources) parts.prepared.run.Add(std::move(source));
  return std::move(parts.prepared);
}

absl::StatusOr<ScenarioParts> PrepareScenarioParts(const GameCatalog& games,
                                                   const ScenarioOptions& options) {
  AFIELD_ASSIGN_OR_RETURN(Scenario scenario, games.FindScenario(options.scenario));
  RunOptions common = options.run;
  if (!common.level.empty() || !scenario.level) {
    AFIELD_ASSIGN_OR_RETURN(scenario.level, games.FindLevel(common.level));
  }
  if (!common.rig.empty()) {
    AFIELD_ASSIGN_OR_RETURN(scenario.rig, LoadRig(common.rig));
  }
  if (!options.sensors.empty()) scenario.sensors = options.sensors;
  if (options.duration_s) scenario.duration = Seconds(*options.duration_s);
  if (common.faults.empty()) common.faults = scenario.faults;

  AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared, PrepareRun(games, *std::move(scenario.level),
                                                           std::move(scenario.rig), common.seed));
  const std::optional<Geodetic> origin = prepared.run.simulation().world().level().anchor.origin;
  AFIELD_ASSIGN_OR_RETURN(auto sources, MakeSources(scenario, *prepared.game, origin, common.seed,
                                                    games.program().sources));
  AFIELD_RETURN_IF_ERROR(LayBotAndFaults(common, prepared, sources));
  // A scenario's own faults may well lie beyond the end of a shortened run.
  if (options.duration_s && options.run.faults.empty()) prepared.faults.clear();
  prepared.run.SetLength(TicksIn(scenario.duration, prepared.run.rate()));
  prepared.input_paths.insert(prepared.input_paths.end(),
                              {scenario.document.path, scenario.sensors});
  return ScenarioParts{std::move(prepared), std::move(sources), scenario.duration};
}

absl::Status CheckFaultsApplied(const PreparedRun& prepared) {
  const World& world = prepared.run.simulation().world();
  return CheckFaultsApplied(prepared.faults, world.roles(), world.now());
}

}  // namespace afield
