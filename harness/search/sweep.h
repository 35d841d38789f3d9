// What a tuning does to a corpus: every trace is played under every setting, and its events are
// added up. Results are kept as `sweep --json` prints them, so that those of shards can be merged.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <vector>

#include "harness/run/jobs.h"
#include "harness/run/trace_run.h"

namespace afield {

inline constexpr size_t kMaxSweepSettings = 10'000;

struct SweepOptions {
  std::vector<std::vector<Setting>> axes{};  // The values of each key. All combinations are played.
  bool bot_guns = false;
  JobLimits limits{};
  std::function<void(size_t done, size_t count)> on_progress{};
};

// Refuses a setting that a game refuses, and a trace that cannot be played whole.
absl::StatusOr<Value> Sweep(const GameCatalog& games, std::span<const std::string> paths,
                            const SweepOptions& options);
// Of sweeps of other traces, over the same settings.
absl::StatusOr<Value> MergeSweeps(std::span<const Value> sweeps);

// With a column for each setting.
std::string SweepTable(const Value& sweep);
// With a row for each setting.
std::string SweepCsv(const Value& sweep);

}  // namespace afield
