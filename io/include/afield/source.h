// The one way into a run. Whatever makes samples is a Source, and the run loop merges them.
#pragma once

#include <vector>

#include "absl/status/status.h"
#include "afield/sample.h"
#include "afield/time.h"

namespace afield {

class Simulation;

// Where samples come from: a device, a log, a generator, a bot or a trace. The run loop treats all
// alike.
class Source {
 public:
  Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;
  virtual ~Source() = default;

  // Called before each tick. Appends, in order, the samples that arrive before `until`, the tick's
  // end. A source numbers its own streams, and declares each before using it. `seen` is the state
  // after the previous tick. An error stops the run.
  virtual absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) = 0;

  // The run ends with the first tick after whose Poll no source has more. One that would go on for
  // ever beside the others, such as a bot, always says false.
  virtual bool has_more() const = 0;
};

}  // namespace afield
