#pragma once

#include "afield/simulation.h"
#include "harness/checks/findings.h"
#include "io/base/sink.h"

namespace afield {

// Listens to a run, and adds what it finds to the Findings that it was made with.
class Check : public Sink {
 public:
  // After the last tick. An error is a mistake in what was asked for, not a failure of the run.
  virtual absl::Status Finish(const Simulation& /*simulation*/) { return absl::OkStatus(); }
};

}  // namespace afield
