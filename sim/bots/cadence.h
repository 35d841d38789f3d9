#pragma once

#include <optional>

#include "afield/time.h"

namespace afield {

// The times of a stream that is sampled at a steady rate, from the start of the run.
class Cadence {
 public:
  explicit Cadence(int64_t rate_hz) : rate_{rate_hz} {}

  // Each time in turn, as long as it is before `until`.
  std::optional<Time> NextBefore(Time until) {
    if (next_ >= until) return std::nullopt;
    const Time time = next_;
    next_ = rate_.StartOf(++count_);
    return time;
  }
  // Leaves out the times before `time`.
  void SkipTo(Time time) {
    if (next_ >= time) return;
    count_ = rate_.TickAt(time - Duration{1}) + 1;
    next_ = rate_.StartOf(count_);
  }
  double period_s() const { return rate_.period_s(); }

 private:
  TickRate rate_;
  Tick count_ = 0;
  Time next_{};
};

}  // namespace afield
