#pragma once

#include <functional>
#include <vector>

#include "harness/search/trial.h"
#include "io/trace/trace_reader.h"

namespace afield {

// All the inputs of a run, in memory.
struct Case {
  RunSetup setup{};
  std::vector<Sample> samples{};  // Without the end of the run.
  Tick ticks = 0;

  // Of a trace's sound part, with today's tuning as `replay` has it.
  static absl::StatusOr<Case> Of(const GameDefinition& game, const TraceReader& trace);
  // This and the game must outlive the result.
  RunMaker Maker(const GameDefinition& game) const;
  int64_t data_samples() const;
  int64_t entities() const;
};

struct ShrinkOptions {
  Standards standards{};
  JobLimits limits{};
  double budget_s = 50;
  // Another build, which must pass every case that is kept. If the case meets its standards, the
  // failure is that the two builds raise different events.
  std::string against{};
  std::function<void(const Case& smaller)> on_progress{};
};

struct Shrunk {
  Case smallest{};
  std::optional<Failure> failure{};  // Missing if the case does not fail.
  int64_t trials = 0;
  bool out_of_time = false;
};

// Cuts time, streams, samples and the level's entities and geometry, for as long as the case's
// first failure remains. Refuses an expectation that fails without the samples' help.
absl::StatusOr<Shrunk> Shrink(const GameDefinition& game, TickRate rate, Case original,
                              const ShrinkOptions& options);

}  // namespace afield
