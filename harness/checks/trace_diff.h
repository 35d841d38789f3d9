#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/run/game_catalog.h"
#include "io/trace/trace_reader.h"

namespace afield {

struct TraceDiff {
  std::optional<Tick> first_divergent_tick{};
  std::vector<std::string> differences{};  // Empty only if the runs are the same.
};

// Compares what two traces recorded: setup, samples, events, hashes and, where `games` can read
// them, the fields of the first checkpoints that differ. Calls them A and B.
TraceDiff DiffTraces(const GameCatalog& games, const TraceReader& a, const TraceReader& b);

}  // namespace afield
