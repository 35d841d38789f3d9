// Makes a new run of a window of a trace's samples. The game starts afresh in it, so the window is
// first tried, and refused if it no longer plays as it did.
#pragma once

#include <optional>

#include "harness/run/run_options.h"
#include "io/trace/trace_reader.h"

namespace afield {

struct CutOptions {
  double from_s = 0;
  std::optional<double> to_s{};
  std::optional<Geodetic> move_to{};  // Where the window's first fix is to lie.
  bool fresh = false;                 // The window may play differently.
};

// The new run, ready to play.
absl::StatusOr<PreparedRun> PrepareCut(const GameCatalog& games, const TraceReader& trace,
                                       const CutOptions& options, const Warn& warn);

}  // namespace afield
