// The starts of the traces in traces/, as material for the targets that need a game.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "io/trace/trace_records.h"
#include "tests/fuzz/fuzz_target.h"

namespace afield {

struct GoldenRun {
  TraceHeader header;
  std::vector<Sample> samples{};  // Of its first tenth of a second.
  std::optional<Checkpoint> checkpoint{};
  std::vector<Sample> samples_after_checkpoint{};
  Value expectations{};
};

const std::vector<GoldenRun>& GoldenRuns();
// For each of them, an input whose first choice is that run.
FuzzInputs GoldenRunSeeds();

// Null if the setup is refused.
std::unique_ptr<Simulation> SimulationOf(const RunSetup& setup);
// Steps through the samples and a few ticks more, then asks all that a frontend or a check would.
void PlayBriefly(Simulation& simulation, std::span<const Sample> samples);

}  // namespace afield
