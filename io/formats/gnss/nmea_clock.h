// The NMEA decoder's calendar: from times of day to dates.
#pragma once

#include <optional>

#include "afield/time.h"

namespace afield {

// Gives a date to each fix's time of day. Only some sentences carry one, and it may be wrong.
class NmeaClock {
 public:
  struct Moment {
    Time time{};  // The same as `utc`, unless the clock began with no date.
    std::optional<Time> utc{};
    bool rolled_over = false;  // The receiver's date was a multiple of 1,024 weeks early.
  };

  // `start` dates the fixes that come before the first date, and is within 12 hours of them.
  explicit NmeaClock(std::optional<Time> start) : last_(start), dated_(start.has_value()) {}

  // A date that came apart from a fix. Receivers guess until they have one, so it counts only for
  // fixes within a few seconds of it.
  void Hint(Time utc) { hint_ = utc; }

  // For each valid fix, in order. `midnight` is the date that came with it.
  Moment Stamp(Duration time_of_day, std::optional<Time> midnight);

 private:
  std::optional<Time> Stated(Duration time_of_day, std::optional<Time> midnight) const;

  std::optional<Time> last_;  // UTC if `dated_`.
  bool dated_;
  std::optional<Time> hint_;
  Duration utc_ahead_{};  // Of the times given out, which do not leap when a date is first learnt.
};

}  // namespace afield
