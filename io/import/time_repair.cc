#include "io/import/time_repair.h"

#include <algorithm>
#include <utility>

#include "afield/text.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

constexpr size_t kLookAhead = 32;
// Disorder up to this is jitter, and beyond it a wrong time or a step of the clock.
constexpr Duration kJitter = Seconds(1);
// A receiver has no jitter, but its times may have been rounded.
constexpr Duration kRounding = Milliseconds(10);

}  // namespace

Duration TimeRepair::tolerance() const {
  return rules_.order == TimeOrder::kAsReceived ? kRounding : kJitter;
}

void TimeRepair::Push(Reading&& reading) {
  // One row may give several readings.
  if (std::exchange(last_place_, reading.place) != reading.place) ++rows_;
  if (IsVoidFix(reading.payload)) return;
  if (rules_.rate_hz) {
    reading.time = Time{} + Seconds(static_cast<double>(rows_ - 1) / *rules_.rate_hz);
  }
  if (!reading.time) {
    // A heading that has no time came with no fix.
    if (std::holds_alternative<OrientationSample>(reading.payload) &&
        rules_.order == TimeOrder::kAsReceived) {
      return;
    }
    ++untimed_;
    report_.Skip(reading.place, "it has no time");
    return;
  }
  const Time time = *reading.time;
  auto place = held_.end();
  while (rules_.order != TimeOrder::kAsReceived && place != held_.begin() &&
         time < (place - 1)->time && (place - 1)->time - time <= kJitter) {
    --place;
  }
  held_.emplace(place, time, std::move(reading));
}

// Whether the times on either side of it agree with each other, and not with it.
bool TimeRepair::IsStray(Time time) const {
  if (held_.size() > 2 && time >= latest_ && time < held_[1].time && held_[1].time < held_[2].time)
    return false;
  const auto next = std::find_if(held_.begin(), held_.end(),
                                 [time](const Held& held) { return held.time != time; });
  // The last of a table is far more likely a row cut short than a clock that was reset.
  if (next == held_.end()) {
    return rules_.order == TimeOrder::kSorted && latest_ && *latest_ - time > kJitter;
  }
  if (latest_ && next->time <= *latest_) return false;
  if (latest_ && time < *latest_) return *latest_ - time > tolerance();
  const auto after =
      std::find_if(next, held_.end(), [next](const Held& held) { return held.time != next->time; });
  return after != held_.end() && next->time < after->time && time - after->time > kJitter;
}

Reading* TimeRepair::Pop() {
  if (std::exchange(has_given_, false)) held_.pop_front();
  for (; held_.size() > (finished_ ? 0 : kLookAhead); held_.pop_front()) {
    Held& held = held_.front();
    if (!IsStray(held.time)) {
      held.reading.time = Mend(held.time, held.reading);
      has_given_ = true;
      return &held.reading;
    }
    report_.Skip(held.reading.place, "its time is far from those before and after it");
  }
  return nullptr;
}

Time TimeRepair::Mend(Time time, Reading& reading) {
  const Time latest = latest_.value_or(time);
  const Duration back = latest - time;
  if (back > Duration{} && back <= tolerance()) {
    reading.age = reading.age + back;
    return latest + shift_;
  }
  if (back > Duration{}) {
    const std::string step =
        Cat(report_.Where(reading.place), ": time goes back by ", back.seconds(), " s.");
    if (rules_.order == TimeOrder::kSorted) {
      status_.Update(BadInput(
          step, " If the clock was reset, split the file there. If not, sort it by time."));
    } else if (report_.warnings.size() < DecodeReport::kMaxMessages) {
      report_.warnings.push_back(Cat(step,
                                     " What follows is played straight on. If it is another "
                                     "recording, split the file there."));
    }
    shift_ = shift_ + back + period_;
  } else if (time > latest) {
    period_ = std::min(time - latest, Seconds(1));
  }
  latest_ = time;
  return time + shift_;
}

}  // namespace afield
