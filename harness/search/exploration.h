// The search behind `explore`. It plays every seed's own run and, between rounds of those, short
// branches from the places that the Guide picks. What a round finds is taken in a fixed order, so
// the number of jobs changes nothing. README.md describes it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "harness/search/trial.h"
#include "harness/search/variations.h"

namespace afield {

struct ExplorationOptions {
  // The seeds are `first_seed`, and each `seed_step` after it.
  uint64_t first_seed = 1;
  uint64_t seed_step = 1;
  uint64_t seeds = 1;
  // Ticks for branches, as a share of those that the seeds' own runs have taken. So a failure that
  // only a new seed finds costs at most this much more than with no branches.
  double guide = 0.5;
  Standards standards{};
  JobLimits limits{};
  // Plays a seed's run in some other way, such as over a network. There are then no branches.
  std::function<TrialResult(const Plan&, Pulse&)> play{};
};

struct Explored {
  int64_t runs = 0;
  Tick ticks = 0;
  int64_t branches = 0;
  Tick branch_ticks = 0;  // With those stepped again, to come to a place or to confirm a failure.
  size_t features = 0;
  MatchCounts match{};
  std::string refusal{};        // Why a seed's run could not be judged, if so.
  bool unlisted_state = false;  // A run went on differently from its own checkpoint.
};

struct Discovery {
  Plan plan{};
  Failure failure{};
  int64_t branch = 0;  // Its number, from 1. Zero for a seed's own run.
};

// Told of each run and branch, with its failure if there is one to report: that of every seed, and
// a branch's if it is the first of its kind and name. Returning false ends the search.
using ExplorationListener = std::function<bool(const Explored& so_far, const Discovery* found)>;

absl::StatusOr<Explored> Explore(const Variations& variations, const ExplorationOptions& options,
                                 const ExplorationListener& listener);

}  // namespace afield
