#include "tests/fuzz/golden_runs.h"

#include "afield/scene.h"
#include "harness/checks/expectations.h"
#include "harness/commands/program.h"
#include "io/base/json.h"
#include "io/trace/trace_reader.h"
#include "tests/support/built_in_games.h"
#include "tests/support/files.h"

namespace afield {
namespace {

std::vector<Sample> SamplesFrom(const TraceReader& trace, Tick tick) {
  const Time end = trace.header().rate.StartOf(tick) + Milliseconds(100);
  std::vector<Sample> samples;
  TraceCursor cursor = trace.Read({.samples = true, .from_tick = tick});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& sample = std::get<Sample>(*record);
    if (sample.arrival > end || std::holds_alternative<EndOfRun>(sample.payload)) break;
    samples.push_back(sample);
  }
  return samples;
}

GoldenRun ReadGoldenRun(const std::string& path) {
  const TraceReader trace = TraceReader::Open(path).value();
  GoldenRun run{.header = trace.header(),
                .samples = SamplesFrom(trace, 0),
                .checkpoint = trace.CheckpointAtOrBefore(2400),
                .expectations = ReadJsonFile(ExpectationsPathOf(path)).value_or(Value{})};
  if (run.checkpoint) run.samples_after_checkpoint = SamplesFrom(trace, run.checkpoint->tick + 1);
  return run;
}

}  // namespace

const std::vector<GoldenRun>& GoldenRuns() {
  static const std::vector<GoldenRun> kRuns = [] {
    std::vector<GoldenRun> runs;
    for (const std::string& path : FilesIn(InSourceTree("traces"), ".mcap")) {
      runs.push_back(ReadGoldenRun(path));
    }
    return runs;
  }();
  return kRuns;
}

FuzzInputs GoldenRunSeeds() {
  FuzzInputs seeds;
  for (size_t i = 0; i < GoldenRuns().size(); ++i) {
    seeds.push_back({'\0', static_cast<char>(i)});
    seeds.push_back(seeds.back() + "a few edits of it");
  }
  return seeds;
}

std::unique_ptr<Simulation> SimulationOf(const RunSetup& setup) {
  static const GameCatalog kGames = BuiltInGames();
  const absl::StatusOr<const GameDefinition*> game = kGames.Find(setup.game, "input");
  if (!game.ok()) return nullptr;
  absl::StatusOr<std::unique_ptr<Simulation>> made = Simulation::Create(**game, setup);
  return made.ok() ? *std::move(made) : nullptr;
}

void PlayBriefly(Simulation& simulation, std::span<const Sample> samples) {
  constexpr int kTicks = 16;
  const TickRate rate = simulation.world().level().rate;
  for (int tick = 0; tick < kTicks; ++tick) {
    size_t count = 0;
    while (count < samples.size() && samples[count].arrival < rate.EndOf(simulation.ticks()))
      ++count;
    simulation.Step(samples.first(count));
    samples = samples.subspan(count);
  }
  Scene scene;
  simulation.Present({}, scene);
  simulation.CheckInvariants();
}

}  // namespace afield
