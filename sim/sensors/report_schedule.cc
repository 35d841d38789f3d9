#include "sim/sensors/report_schedule.h"

#include <algorithm>

namespace afield {
namespace {

// Nothing is known of the motion across a longer silence of the source, so the sensor starts again.
constexpr Duration kLongestBridge = Seconds(2);
// A source at the sensor's own rate rounds its times differently.
constexpr Duration kSameInstant{1000};

}  // namespace

ReportSchedule::ReportSchedule(const ReportTiming& timing, const Random& random)
    : timing_(timing), random_(random) {}

void ReportSchedule::Take(const TruePose& truth) {
  const bool follows =
      newest_ && truth.time >= newest_->time && truth.time - newest_->time <= kLongestBridge;
  before_ = follows ? *newest_ : truth;
  newest_ = truth;
  if (!follows) dropout_begins_ = dropout_ends_ = truth.time;
  if (!follows || timing_.rate_hz == 0) {
    first_measurement_ = truth.time;
    measurements_ = 0;
  }
}

std::optional<ReportSchedule::Report> ReportSchedule::Next() {
  while (const std::optional<Time> time = NextMeasurement()) {
    if (!newest_ || InDropout(*time)) continue;
    const Duration latency = Seconds(timing_.latency_s + random_.Uniform() * timing_.jitter_s);
    const Time arrival = newest_->arrival - (newest_->time - *time) + latency;
    last_arrival_ = std::max({arrival, newest_->arrival, last_arrival_});
    Report report{.truth = {.time = *time, .arrival = last_arrival_, .pose = newest_->pose}};
    if (const double span_s = (newest_->time - before_.time).seconds(); span_s > 0) {
      const double share = (*time - before_.time).seconds() / span_s;
      report.truth.pose = Interpolate(before_.pose, newest_->pose, share);
      report.velocity_mps = (newest_->pose.position_m - before_.pose.position_m) / span_s;
    }
    return report;
  }
  return std::nullopt;
}

std::optional<Time> ReportSchedule::NextMeasurement() {
  if (!newest_ || (timing_.rate_hz == 0 && measurements_ > 0)) return std::nullopt;
  const Duration since_first = measurements_ == 0
                                   ? Duration{}
                                   : Seconds(static_cast<double>(measurements_) / timing_.rate_hz);
  if (since_first - kSameInstant > newest_->time - first_measurement_) return std::nullopt;
  ++measurements_;
  return std::min(first_measurement_ + since_first, newest_->time);
}

bool ReportSchedule::InDropout(Time time) {
  if (timing_.dropouts_per_hour == 0) return false;
  // The second test ends the loop where a clock has saturated.
  while (time >= dropout_ends_ && dropout_ends_ + Duration{1} > dropout_ends_) {
    dropout_begins_ = dropout_ends_ + DrawWait(3600 / timing_.dropouts_per_hour);
    dropout_ends_ = dropout_begins_ + DrawWait(timing_.dropout_s);
  }
  return time >= dropout_begins_;
}

Duration ReportSchedule::DrawWait(double mean_s) {
  return Seconds(-mean_s * Log(1 - random_.Uniform()));
}

}  // namespace afield
