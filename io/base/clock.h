// Real time for live runs and matches, behind an interface so that tests can simulate it.
#pragma once

#include "afield/time.h"

namespace afield {

// Real time, from any epoch. Only live runs have a clock, and it never reaches the core.
class Clock {
 public:
  Clock() = default;
  Clock(const Clock&) = delete;
  Clock& operator=(const Clock&) = delete;
  virtual ~Clock() = default;

  // Never goes back.
  virtual Time Now() = 0;
  // May return early.
  virtual void SleepUntil(Time time) = 0;
};

// The machine's monotonic clock. A signal ends its sleep.
class SystemClock final : public Clock {
 public:
  Time Now() override;
  void SleepUntil(Time time) override;
};

}  // namespace afield
