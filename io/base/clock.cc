#include "io/base/clock.h"

#include <ctime>

namespace afield {

Time SystemClock::Now() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return {now.tv_sec * kNanosecondsPerSecond + now.tv_nsec};
}

void SystemClock::SleepUntil(Time time) {
  const timespec until{time.ns / kNanosecondsPerSecond, time.ns % kNanosecondsPerSecond};
  clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, nullptr);
}

}  // namespace afield
