#include "io/devices/guns/duty_limiter.h"

#include <algorithm>

namespace afield {

Duration DutyLimiter::Grant(Time now, Duration wanted) {
  if (!recent_.empty() && now < recent_.back().to + kRest) return {};
  const Time since = now - kWindow;
  while (!recent_.empty() && recent_.front().to <= since) recent_.pop_front();
  Duration left = budget_;
  for (const OnTime& on : recent_) left = left - (on.to - std::max(on.from, since));
  const Duration length = std::min({std::max(wanted, kShortest), longest_pulse_, left});
  if (length < kShortest) return {};
  recent_.push_back({now, now + length});
  return length;
}

}  // namespace afield
