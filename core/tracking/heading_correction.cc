#include "core/tracking/heading_correction.h"

#include <algorithm>

namespace afield {
namespace {

constexpr int kHeadingsAveraged = 10;
// A head looks about as it walks, and points along the course only on average.
constexpr double kCourseAveragedM = 30;
// The first few steps are as likely to be sideways or back.
constexpr double kConvincingCourseM = 6;
constexpr double kMarkerHeadingLastsS = 60;
constexpr double kHeadingEaseS = 0.3;
constexpr double kFastestCorrectionRadps = Radians(60);

double Toward(double from_rad, double to_rad, double fraction) {
  return WrapAngle(from_rad + WrapAngle(to_rad - from_rad) * fraction);
}

}  // namespace

double TwistAboutUp(const Quat& q) { return WrapAngle(2 * Atan2(q.z, q.w)); }

double EasedToZero(double error_rad, double elapsed_s) {
  if (std::abs(error_rad) < 1e-6) return 0;
  const double most_rad = kFastestCorrectionRadps * elapsed_s;
  return error_rad -
         std::clamp(error_rad * elapsed_s / (kHeadingEaseS + elapsed_s), -most_rad, most_rad);
}

bool HeadingCorrection::SightedWithin(Time now, double seconds) const {
  return sighted_ && (now - *sighted_).seconds() < seconds;
}

void HeadingCorrection::FromMarker(Time now, double yaw_rad) {
  sightings_ = SightedWithin(now, 2) ? std::min(sightings_ + 1, kHeadingsAveraged) : 1;
  sighted_ = now;
  by_course_ = false;
  target_rad_ = Toward(target_rad_, yaw_rad, 1.0 / sightings_);
  Confirm();
}

void HeadingCorrection::Confirm() {
  course_m_ = Quat::FromYawPitchRoll(target_rad_) * kForward * kCourseAveragedM;
  walked_ = true;
}

void HeadingCorrection::FromCourse(Time now, double yaw_rad, double walked_m) {
  if (SightedWithin(now, kMarkerHeadingLastsS)) return;
  course_m_ = course_m_ * (kCourseAveragedM / (kCourseAveragedM + walked_m)) +
              Vec3{Cos(yaw_rad), Sin(yaw_rad), 0} * walked_m;
  if (Length(course_m_) < kConvincingCourseM) return;
  walked_ = by_course_ = true;
  target_rad_ = Atan2(course_m_.y, course_m_.x);
}

void HeadingCorrection::Seed(double yaw_rad) {
  target_rad_ = applied_rad_ = WrapAngle(applied_rad_ + yaw_rad);
  by_course_ = true;
  rotation_ = Quat::FromYawPitchRoll(applied_rad_);
}

void HeadingCorrection::FindNorth() {
  if (by_course_) *this = {};
}

void HeadingCorrection::TurnBy(double yaw_rad) {
  Seed(yaw_rad);
  settled_rad_ = target_rad_;
  by_course_ = false;
  Confirm();
}

void HeadingCorrection::Advance(Time now, double tick_s, bool knows_north) {
  if (knows_north && target_rad_ != settled_rad_ && !SightedWithin(now, 2)) {
    target_rad_ = Toward(target_rad_, settled_rad_, tick_s / kMarkerHeadingLastsS);
    if (std::abs(target_rad_ - settled_rad_) < 1e-6) target_rad_ = settled_rad_;
  }
  if (applied_rad_ == target_rad_) return;
  const double left_rad = EasedToZero(WrapAngle(applied_rad_ - target_rad_), tick_s);
  applied_rad_ = left_rad == 0 ? target_rad_ : WrapAngle(target_rad_ + left_rad);
  rotation_ = Quat::FromYawPitchRoll(applied_rad_);
}

void HeadingCorrection::Visit(StateVisitor& state) {
  state.Field("settled_rad", settled_rad_);
  state.Field("target_rad", target_rad_);
  state.Field("applied_rad", applied_rad_);
  state.Field("rotation", rotation_);
  state.Field("sighted", sighted_);
  state.Field("sightings", sightings_);
  state.Field("course_m", course_m_);
  state.Field("walked", walked_);
  state.Field("by_course", by_course_);
}

}  // namespace afield
