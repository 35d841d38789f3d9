// The output side of Run, as Source is its input side.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "afield/sample.h"
#include "afield/time.h"

namespace afield {

class Simulation;

// Where a run goes: a trace, a check, an export. An error stops the run.
class Sink {
 public:
  Sink() = default;
  Sink(const Sink&) = delete;
  Sink& operator=(const Sink&) = delete;
  virtual ~Sink() = default;

  // Before the tick is stepped, so that inputs which crash the game are not lost.
  virtual absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> /*samples*/) {
    return absl::OkStatus();
  }
  // After it.
  virtual absl::Status OnTick(const Simulation& /*simulation*/) { return absl::OkStatus(); }
};

}  // namespace afield
