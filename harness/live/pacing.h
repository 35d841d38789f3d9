#pragma once

#include <functional>

#include "harness/run/run.h"
#include "io/base/clock.h"

namespace afield {

// After a stall, no more than this much of the run is stepped at once. The rest is given up, and
// the run goes on that much later than the clock.
inline constexpr Duration kMaxCatchUp = Seconds(1);

// Steps each tick once the clock has passed its end. Between steps it calls `frame` with the run's
// present time; when that returns false, the run ends with one more tick. Returns the time that
// stalls lost.
absl::StatusOr<Duration> PlayInRealTime(Run& run, const std::vector<Sink*>& sinks, Clock& clock,
                                        const std::function<bool(Time now)>& frame);

}  // namespace afield
