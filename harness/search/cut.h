#pragma once

#include <optional>

#include "harness/run/run_options.h"
#include "io/trace/trace_reader.h"

namespace afield {

struct CutOptions {
  double from_s = 0;
  std::optional<double> to_s{};
  std::optional<Geodetic> move_to{};  // Where the window's first fix is to lie.
};

// A new run, ready to play, whose samples are those of a window of the trace. The game starts
// afresh in it.
absl::StatusOr<PreparedRun> PrepareCut(const GameCatalog& games, const TraceReader& trace,
                                       const CutOptions& options, const Warn& warn);

}  // namespace afield
