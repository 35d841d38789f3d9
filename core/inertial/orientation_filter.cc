#include "core/inertial/orientation_filter.h"

#include <algorithm>

#include "afield/state.h"

namespace afield {
namespace {

constexpr double kTiltTimeS = 3;
constexpr double kHeadingTimeS = 10;
constexpr double kLongestStepS = 0.1;

bool IsUsable(const std::optional<Vec3>& reading) { return reading && Length(*reading) < 1e4; }

}  // namespace

void OrientationFilter::Update(Time measured, const ImuSample& sample) {
  if (newest_ && measured < *newest_) return;
  const double step_s = std::min((measured - newest_.value_or(measured)).seconds(), kLongestStepS);
  newest_ = measured;
  Quat& q = world_from_sensor_;
  if (IsUsable(sample.gyro_radps)) rate_radps_ = *sample.gyro_radps;
  q = Normalized(q * Quat::FromRotationVector(rate_radps_ * step_s));
  if (IsUsable(sample.accel_mps2) && Length(*sample.accel_mps2) > 1) {
    const Quat level = Quat::Between(q * *sample.accel_mps2, kUp);
    q = Slerp(q, level * q, levelled_ ? step_s / kTiltTimeS : 1);
    levelled_ = true;
  }
  if (levelled_ && IsUsable(sample.mag_ut)) {
    const Vec3 field_ut = q * *sample.mag_ut;
    const double share = headed_ ? step_s / kHeadingTimeS : 1;
    q = Quat::FromAxisAngle(kUp, Atan2(field_ut.x, field_ut.y) * share) * q;
    headed_ = true;
  }
}

void OrientationFilter::Visit(StateVisitor& state) {
  state.Field("newest", newest_);
  state.Field("world_from_sensor", world_from_sensor_);
  state.Field("rate_radps", rate_radps_);
  state.Field("levelled", levelled_);
  state.Field("headed", headed_);
}

}  // namespace afield
