// The search behind `shrink`: delta debugging over a run's time, streams, samples and level, with
// work that is linear in the run's size. README.md describes it.
#pragma once

#include <functional>

#include "harness/search/case.h"

namespace afield {

struct ShrinkOptions {
  Standards standards{};
  JobLimits limits{};
  double budget_s = 50;
  // Work is counted in ticks and samples, which take about as long to play. The search may play the
  // case this many times, and as many again each time that it has halved it, so its work is at most
  // twice this many runs of the original.
  double runs_for_each_halving = 24;
  double spare_work = 6e6;  // On top of that, so that it can finish a small case sample by sample.
  // Another build, which must pass every case that is kept. If the case meets its standards, the
  // failure is that the two builds raise different events.
  std::string against{};
  std::function<void(const Case& smaller)> on_progress{};
};

struct Shrunk {
  enum class End : uint8_t {
    kMinimal,  // No cut keeps the failure.
    kStalled,  // Too few did for the work that they took.
    kOutOfTime,
  };

  Case smallest{};
  std::optional<Failure> failure{};  // Missing if the case does not fail.
  int64_t trials = 0;
  Tick ticks_played = 0;
  End end = End::kMinimal;
};

// Cuts time, streams, samples and the level's entities and geometry, for as long as the case's
// first failure remains. Refuses an expectation that fails without the samples' help.
absl::StatusOr<Shrunk> Shrink(const GameDefinition& game, Case original,
                              const ShrinkOptions& options);

}  // namespace afield
