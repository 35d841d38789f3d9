#pragma once

#include <functional>

#include "harness/live/run_clock.h"
#include "io/host/run.h"

namespace afield {

// After a stall, no more than this much of the run is stepped at once. The rest is given up, and
// the run goes on that much later than the real clock.
inline constexpr Duration kMaxCatchUp = Seconds(1);

// Starts the clock, and steps each tick once the clock has passed its end. Between steps it calls
// `frame` with the run's present time; when that returns false, the run ends with one more tick.
absl::Status PlayInRealTime(Run& run, const std::vector<Sink*>& sinks, RunClock& clock,
                            const std::function<bool(Time now)>& frame);

}  // namespace afield
