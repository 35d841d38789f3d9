#include "core/tracking/heading_correction.h"

#include <algorithm>

namespace afield {
namespace {

constexpr int kHeadingsAveraged = 10;
// A head looks about as it walks, and points along the course only on average.
constexpr double kCourseAveragedS = 20;
constexpr double kMarkerHeadingLastsS = 60;
constexpr double kHeadingEaseS = 0.3;
constexpr double kFastestCorrectionRadps = Radians(60);

double Toward(double from_rad, double to_rad, double fraction) {
  return WrapAngle(from_rad + WrapAngle(to_rad - from_rad) * fraction);
}

}  // namespace

double TwistAboutUp(const Quat& q) { return WrapAngle(2 * Atan2(q.z, q.w)); }

bool HeadingCorrection::SightedWithin(Time now, double seconds) const {
  return sighted_ && (now - *sighted_).seconds() < seconds;
}

void HeadingCorrection::FromMarker(Time now, double yaw_rad) {
  sightings_ = SightedWithin(now, 2) ? std::min(sightings_ + 1, kHeadingsAveraged) : 1;
  sighted_ = now;
  by_course_ = false;
  target_rad_ = Toward(target_rad_, yaw_rad, 1.0 / sightings_);
  walked_s_ = kCourseAveragedS;
}

void HeadingCorrection::FromCourse(Time now, double yaw_rad, double tick_s) {
  if (SightedWithin(now, kMarkerHeadingLastsS)) return;
  by_course_ = true;
  walked_s_ = std::min(walked_s_ + tick_s, kCourseAveragedS);
  target_rad_ = Toward(target_rad_, yaw_rad, tick_s / walked_s_);
}

void HeadingCorrection::TurnBy(double yaw_rad) {
  settled_rad_ = target_rad_ = applied_rad_ = WrapAngle(applied_rad_ + yaw_rad);
  by_course_ = false;
  rotation_ = Quat::FromYawPitchRoll(applied_rad_);
  walked_s_ = kCourseAveragedS;
}

void HeadingCorrection::Advance(Time now, double tick_s, bool knows_north) {
  // The course stood in for a north that the sensor has now found, with a leap of its own.
  if (knows_north && by_course_) *this = {};
  if (knows_north && target_rad_ != settled_rad_ && !SightedWithin(now, 2)) {
    target_rad_ = Toward(target_rad_, settled_rad_, tick_s / kMarkerHeadingLastsS);
    if (std::abs(target_rad_ - settled_rad_) < 1e-6) target_rad_ = settled_rad_;
  }
  if (applied_rad_ == target_rad_) return;
  const double left_rad = WrapAngle(target_rad_ - applied_rad_);
  const double rate_radps =
      std::clamp(left_rad / kHeadingEaseS, -kFastestCorrectionRadps, kFastestCorrectionRadps);
  applied_rad_ =
      std::abs(left_rad) < 1e-6 ? target_rad_ : WrapAngle(applied_rad_ + rate_radps * tick_s);
  rotation_ = Quat::FromYawPitchRoll(applied_rad_);
}

void HeadingCorrection::Visit(StateVisitor& state) {
  state.Field("settled_rad", settled_rad_);
  state.Field("target_rad", target_rad_);
  state.Field("applied_rad", applied_rad_);
  state.Field("rotation", rotation_);
  state.Field("sighted", sighted_);
  state.Field("sightings", sightings_);
  state.Field("walked_s", walked_s_);
  state.Field("by_course", by_course_);
}

}  // namespace afield
