#include "io/formats/gnss/nmea_clock.h"

#include <cstdlib>

#include "io/formats/calendar.h"

namespace afield {
namespace {

constexpr Duration kHintLasts = Seconds(5);
constexpr Duration kRollover{kDay.ns * 1024 * 7};
// A fix that a rollover would put this close to the one before it is taken to have rolled over.
constexpr Duration kRolloverSlack{kDay.ns * 30};

}  // namespace

std::optional<Time> NmeaClock::Stated(Duration time_of_day, std::optional<Time> midnight) const {
  if (midnight) return *midnight + time_of_day;
  if (!hint_) return std::nullopt;
  const Time utc = NearestAt(time_of_day, *hint_);
  if (std::abs((utc - *hint_).ns) > kHintLasts.ns) return std::nullopt;
  return utc;
}

NmeaClock::Moment NmeaClock::Stamp(Duration time_of_day, std::optional<Time> midnight) {
  Moment moment;
  const Time carried = last_ ? NearestAt(time_of_day, *last_) : Time{} + time_of_day;
  Time now = carried;
  if (const std::optional<Time> stated = Stated(time_of_day, midnight)) {
    now = *stated;
    if (dated_) {
      const int64_t lag_ns = (carried - now + kRolloverSlack).ns;
      moment.rolled_over = lag_ns >= kRollover.ns && lag_ns % kRollover.ns < 2 * kRolloverSlack.ns;
      if (moment.rolled_over) now = now + Duration{lag_ns - lag_ns % kRollover.ns};
    } else if (last_) {
      utc_ahead_ = now - carried;
    }
    dated_ = true;
  }
  last_ = now;
  moment.time = now - utc_ahead_;
  if (dated_) moment.utc = now;
  return moment;
}

}  // namespace afield
