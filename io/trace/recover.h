// Makes a good trace from a cut or damaged one, for `afield recover`. It needs no game.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/base/output_file.h"
#include "io/trace/trace_loss.h"

namespace afield {

struct RecoveryReport {
  std::vector<TraceLoss> losses{};  // The original's. Empty if it was good, and has been copied.
  // What the new trace holds.
  Tick ticks = 0;
  Tick hashed_ticks = 0;  // Replay verifies these, and simulates the rest.
  int64_t samples = 0;    // Those that are data.
  int64_t events = 0;
  int64_t checkpoints = 0;
};

// Writes a good trace from what is left of any game's trace. It keeps every sample that can be
// trusted, and the events, hashes and checkpoints from before the first loss, since no replay could
// make the later ones again. A run that has lost its end is given one. The new header lists the
// losses. Fails if no tick is left.
absl::StatusOr<RecoveryReport> RecoverTrace(const std::string& in_path, const Output& output);

}  // namespace afield
