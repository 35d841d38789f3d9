// What people type: JSON, the documents that are made of it, and arguments.
#include "harness/calibrate/point_table.h"
#include "harness/checks/expectations.h"
#include "harness/commands/program.h"
#include "io/base/json.h"
#include "io/devices/device_uri.h"
#include "io/host/run.h"
#include "sim/network/network_spec.h"
#include "sim/scenarios/scenario.h"
#include "sim/sensors/fault.h"
#include "sim/sensors/sensor_profile.h"
#include "tests/fuzz/edits.h"
#include "tests/fuzz/golden_runs.h"
#include "tests/support/files.h"

#ifdef AFIELD_FUZZ_DISPLAYS
#include "harness/checks/corpus.h"
#include "harness/search/sweep.h"
#include "io/frontend/display/display.h"
#include "tests/support/built_in_games.h"
#endif

namespace afield {
namespace {

bool FuzzJson(std::string_view input) {
  const absl::StatusOr<Value> value = ParseJson(input, "input");
  if (!value.ok()) return false;
  const absl::StatusOr<Value> again = ParseJson(ToJson(*value), "output");
  Require(again.ok() && *again == *value, "JSON that was written reads back");
  return true;
}

bool FuzzExpectations(std::string_view input) {
  static const std::unique_ptr<Simulation> kGame = SimulationOf(GoldenRuns().front().header.setup);
  const absl::StatusOr<Value> value = ParseJson(input, "input");
  return value.ok() && ReadExpectations({*value, "input"}, kGame->vocabulary()).ok();
}

FuzzInputs ExpectationSeeds() {
  FuzzInputs seeds;
  for (const GoldenRun& run : GoldenRuns()) seeds.push_back(ToJson(run.expectations));
  return seeds;
}

// The target edits one of the JSON files in a folder of the project.
FuzzTarget EditsOf(std::string name, const std::string& folder,
                   const std::function<bool(const Value&)>& read) {
  std::vector<Value> documents;
  FuzzInputs seeds;
  for (const std::string& path : FilesIn(InSourceTree(folder), ".json")) {
    seeds.push_back({'\0', static_cast<char>(documents.size())});
    documents.push_back(ReadJsonFile(path).value());
  }
  const auto run = [documents, read](std::string_view input) {
    FuzzChoices choices(input);
    const Value& document = documents[choices.Below(documents.size())];
    return read(Edited(document, choices));
  };
  return {std::move(name), run, [seeds] { return seeds; }};
}

bool FuzzArguments(std::string_view input) {
  DeviceUri::Parse(input).IgnoreError();
  Role::Parse(input).IgnoreError();
  ParseSettings(std::string(input)).IgnoreError();
  NetworkSpec::Parse(input, 1).IgnoreError();
  const absl::StatusOr<std::vector<Fault>> faults = ParseFaults(input, 1);
  if (!faults.ok()) return false;
  for (const Fault& fault : *faults) fault.window.OpenFor(Time{} + Seconds(100));
  Require(ParseFaults(FaultSpecOf(*faults), 2).ok(), "faults that were written read back");
  return true;
}

// As `merge` reads them.
bool FuzzResults(std::string_view input) {
  const absl::StatusOr<Value> result = ParseJson(input, "input");
  if (!result.ok()) return false;
  if (const absl::StatusOr<Value> sweep = MergeSweeps(std::vector{*result, *result}); sweep.ok()) {
    SweepTable(*sweep);
    SweepCsv(*sweep);
  }
  const Value::Array* traces = ValueReader(*result, "")["traces"].Peek().array();
  const Value corpus = ResultOfCorpus(traces != nullptr ? *traces : Value::Array{});
  return !DescribeCorpus(corpus).empty() && !ToJunit(corpus, {}).empty();
}

bool FuzzScenario(const Value& document) {
  static const GameCatalog kGames = BuiltInGames();
  const absl::StatusOr<Scenario> scenario = kGames.FindScenario(FileOfInput(ToJson(document)));
  if (!scenario.ok()) return false;
  const Document level = scenario->level.value_or(kGames.FindLevel("empty").value());
  const absl::StatusOr<const GameDefinition*> game = kGames.GameFor(level);
  if (!game.ok()) return false;
  auto sources = MakeSources(*scenario, **game, std::nullopt, 1, kGames.program().sources);
  const absl::StatusOr<RunSetup> setup = MakeSetup(**game, level, scenario->rig, 1);
  if (!sources.ok() || !setup.ok()) return false;
  absl::StatusOr<Run> run = Run::Create(**game, *setup);
  if (!run.ok()) return false;
  for (std::unique_ptr<Source>& source : *sources) run->Add(std::move(source));
  return run->PlayTo(16, {}).ok();
}

}  // namespace

std::vector<FuzzTarget> DocumentTargets() {
  return {
      {"json", FuzzJson, ExpectationSeeds},
      {"expectations", FuzzExpectations, ExpectationSeeds},
      EditsOf("scenario", "games/shooter/scenarios", FuzzScenario),
      EditsOf("sensors", "sim/sensors/profiles",
              [](const Value& document) { return ReadSensorProfile(document, "input").ok(); }),
#ifdef AFIELD_FUZZ_DISPLAYS
      EditsOf("display", "io/frontend/display/builtin",
              [](const Value& document) { return frontend::ReadDisplay(document, "input").ok(); }),
#endif
      {"results", FuzzResults,
       [] {
         const ReplayReport report{.findings = {{Failure{}}, {"note"}},
                                   .event_counts = {{"cut", {2, 1}}}};
         return FuzzInputs{
             ToJson(ResultOfCorpus({ResultOfTrace("a.mcap", report)})),
             R"({"traces": 1, "runs": [{"set": {"a": 1}, "events": {"cut": 2}, "sums": {"cut": {"m": 3}}}]})"};
       }},
      {"arguments", FuzzArguments,
       [] {
         return FuzzInputs{"player2/gun=vrpn://[::1]:3883/Head%200?sensor=0&a=b", "marker/a",
                           "loss=5%,player2/gun:delay=80ms,head:leap=20m@30..35,freeze@10..12/60",
                           "rtt=150ms,jitter=30ms,loss=5%,player2:partition@10..12", "random"};
       }},
      {"points", [](std::string_view input) { return ParsePointTable(input, "input").ok(); },
       [] {
         return FuzzInputs{"x_m,y_m,z_m,tracker_x,tracker_y,tracker_z\n0,0,0,1,2,3\n",
                           "# a\n1,5;0;0\r\n"};
       }},
  };
}

}  // namespace afield
