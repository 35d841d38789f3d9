#include "io/net/playout_clock.h"

#include <algorithm>

namespace afield {
namespace {

// A late tick moves the wanted lag this many times less than its lateness, and an early one far
// less again, so the lag settles near the top of the jitter.
constexpr int64_t kLateWeight = 4;
constexpr int64_t kEarlyWeight = 100;
// One long stall must not leave a long lag behind it.
constexpr Duration kLongestRise = Milliseconds(5);
// Beyond this the clock jumps ahead or stands still. Within it, it runs at most 3% fast or slow.
constexpr Duration kLargeError = Milliseconds(100);
constexpr int64_t kSlewDivisor = 33;

}  // namespace

void PlayoutClock::Hear(Time run_time, Time local) {
  const Duration lag = local - run_time;
  if (!lag_) {
    local_ = local;
    lag_ = wanted_lag_ = lag;
  } else if (lag > wanted_lag_) {
    wanted_lag_ =
        wanted_lag_ + std::min(Duration{(lag - wanted_lag_).ns / kLateWeight}, kLongestRise);
  } else if (wanted_lag_ - lag > kLargeError + kLargeError) {
    wanted_lag_ = lag;
  } else {
    wanted_lag_ = wanted_lag_ - Duration{(wanted_lag_ - lag).ns / kEarlyWeight};
  }
}

void PlayoutClock::AdvanceTo(Time local) {
  const Duration elapsed = local - local_;
  local_ = local;
  if (!lag_) return;
  const Duration error = wanted_lag_ - *lag_;
  if (error > kLargeError) {
    lag_ = *lag_ + std::min(error, elapsed);
  } else if (error < Duration{-kLargeError.ns}) {
    lag_ = wanted_lag_;
  } else {
    const int64_t slew_ns = elapsed.ns / kSlewDivisor;
    lag_ = *lag_ + Duration{std::clamp(error.ns, -slew_ns, slew_ns)};
  }
}

}  // namespace afield
