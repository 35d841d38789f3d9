#pragma once

#include <deque>

#include "afield/time.h"

namespace afield {

// Keeps a solenoid from overheating, whatever a game asks of it.
class DutyLimiter {
 public:
  // In no stretch of this length is the coil on for more than its share.
  static constexpr Duration kWindow = Seconds(2);
  // Between pulses, for the plunger to return.
  static constexpr Duration kRest = Milliseconds(15);
  // Too short to move it.
  static constexpr Duration kShortest = Milliseconds(10);

  DutyLimiter(double duty, Duration longest_pulse)
      : budget_(Seconds(kWindow.seconds() * duty)), longest_pulse_(longest_pulse) {}

  // For how long a pulse that starts now may last, which then counts as spent. Zero if it is to be
  // left out.
  Duration Grant(Time now, Duration wanted);

 private:
  struct OnTime {
    Time from;
    Time to;
  };

  Duration budget_;
  Duration longest_pulse_;
  std::deque<OnTime> recent_;
};

}  // namespace afield
