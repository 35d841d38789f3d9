#include "core/tracking/inertial/gyroscope.h"

#include <algorithm>

namespace afield {
namespace {

// One sigma each, for a consumer's MEMS gyroscope. Noises are per root second.
constexpr double kBiasRadps = Radians(0.5);
constexpr double kBiasWalkRadps = Radians(0.012);
constexpr double kScaleError = 0.005;
constexpr double kMisalignment = 0.003;
constexpr double kGainWalk = 1e-5;
constexpr double kAngleNoiseRad = Radians(0.03);
constexpr double kNoisePerRate = 0.0005;
constexpr double kRestNoiseRadps = Radians(0.03);

// The first rest may show this much. Only a rest can, since motion seems to when there is none.
constexpr double kUncalibratedBiasRadps = Radians(6);
constexpr double kLargestBiasRadps = Radians(20);
constexpr double kLargestGainError = 0.1;
// A steady reading that is further than this from the bias, beyond doubt, is a slow turn.
constexpr double kSlowestTurnRadps = Radians(0.5);

// How fast a body's rate of turn swings to and fro, and a rate that it may reach unseen in a gap.
constexpr double kSwingRadps = 2 * kPi * 2.5;
constexpr double kUnseenRateRadps = 0.3;

Vec3 AtMost(Vec3 v, double length) { return Length(v) > length ? Normalized(v) * length : v; }

}  // namespace

void Gyroscope::DoubtCalibration(InertialErrors& errors) const {
  const double learnt =
      std::max({Length(gain_error_.x), Length(gain_error_.y), Length(gain_error_.z)});
  errors.Reset(InertialErrors::kGyroBias, 3, kBiasRadps);
  errors.Reset(InertialErrors::kGyroGain, 9, kMisalignment + learnt);
  for (size_t axis = 0; axis < 3; ++axis) {
    errors.Reset(InertialErrors::kGyroGain + 4 * axis, 1, kScaleError + learnt);
  }
}

double Gyroscope::Integrate(Vec3 reading_radps, double step_s, Quat& world_from_sensor) {
  const Vec3 before_radps = rate_radps_;
  Restart(reading_radps);
  const Vec3 bend_radps = rate_radps_ - before_radps - change_radps_;
  change_radps_ = rate_radps_ - before_radps;
  period_s_ =
      period_s_ == 0 ? step_s : period_s_ + (std::min(step_s, 2 * period_s_) - period_s_) / 16;
  // Where readings are missing, the rate is taken to have changed evenly.
  const Vec3 mean_radps =
      Lerp(before_radps, rate_radps_, std::min(0.5 + period_s_ / step_s / 2, 1.0));
  // An axis that moves during the step turns the body about a third one: coning.
  const Vec3 turn_rad = (mean_radps + Cross(before_radps, rate_radps_) * (step_s / 12)) * step_s;
  const Quat half = Quat::FromRotationVector(turn_rad / 2);
  const Quat midway = world_from_sensor * half;
  world_from_sensor = Normalized(midway * half);

  // The midpoint rule's error, from the bend that the readings show, as at a knock, and from one
  // that they are too far apart to show.
  const double swing_rad = kSwingRadps * step_s;
  const double reach_radps = kUnseenRateRadps + Length(before_radps) + Length(rate_radps_);
  const double unseen_rad =
      (Length(bend_radps) + reach_radps * swing_rad * swing_rad) * step_s / 24;
  const Matrix3 axes = Matrix3::Of(midway) * step_s;
  span_.seconds += step_s;
  span_.reading += reading_radps * step_s;
  span_.variance += unseen_rad * unseen_rad + kAngleNoiseRad * kAngleNoiseRad * step_s +
                    kNoisePerRate * kNoisePerRate * Dot(mean_radps, mean_radps) * step_s;
  span_.axes += axes;
  span_.axes_by_rate[0] += axes * mean_radps.x;
  span_.axes_by_rate[1] += axes * mean_radps.y;
  span_.axes_by_rate[2] += axes * mean_radps.z;
  return unseen_rad;
}

void Gyroscope::Restart(Vec3 reading_radps) {
  const Vec3 unbiased_radps = reading_radps - bias_radps_;
  rate_radps_ = unbiased_radps + gain_error_ * unbiased_radps;
}

void Gyroscope::DescribeGrowth(
    std::array<InertialErrors::Row, InertialErrors::kMoving>& growth) const {
  const auto describe = [&](size_t first, const Matrix3& effect) {
    const Matrix3 rows = Transposed(effect);
    growth[InertialErrors::kTiltEast].SetThree(first, rows.x);
    growth[InertialErrors::kTiltNorth].SetThree(first, rows.y);
    growth[InertialErrors::kHeading].SetThree(first, rows.z);
  };
  describe(InertialErrors::kGyroBias, span_.axes * -1);
  for (size_t axis = 0; axis < 3; ++axis) {
    describe(InertialErrors::kGyroGain + 3 * axis, span_.axes_by_rate[axis]);
  }
}

void Gyroscope::EndSpan(InertialErrors& errors) {
  errors.AddVariance(InertialErrors::kTiltEast, 2, span_.variance);
  errors.AddVariance(InertialErrors::kHeading, 1, span_.variance);
  errors.AddVariance(InertialErrors::kGyroBias, 3, kBiasWalkRadps * kBiasWalkRadps * span_.seconds);
  errors.AddVariance(InertialErrors::kGyroGain, 9, kGainWalk * kGainWalk * span_.seconds);
  const Vec3 mean_radps = span_.reading / span_.seconds;
  if (Distance(mean_radps, bias_radps_) > kSlowestTurnRadps) resting_ = false;
  if (const auto rest = rest_detector_.Add(mean_radps, span_.seconds)) ObserveRest(*rest, errors);
  span_ = {};
}

void Gyroscope::ObserveRest(const RestDetector::Rest& rest, InertialErrors& errors) {
  constexpr size_t kBias = InertialErrors::kGyroBias;
  const Vec3 residual_radps = rest.mean_radps - bias_radps_;
  const double sigma_radps =
      std::sqrt(errors.Variance(kBias) + errors.Variance(kBias + 1) + errors.Variance(kBias + 2));
  if (!has_rested_ && Length(residual_radps) < kUncalibratedBiasRadps) {
    errors.AddVariance(kBias, 3, Dot(residual_radps, residual_radps));
  } else if (Length(residual_radps) > kSlowestTurnRadps + 3 * sigma_radps) {
    if (Length(rest.mean_radps) > Length(bias_radps_) / 2) return;
    // This is much nearer to no turning at all, so it was the bias that was learnt in a slow turn.
    errors.Reset(kBias, 3, Length(residual_radps));
  }
  resting_ = has_rested_ = true;
  for (const Vec3 axis : {kForward, kLeft, kUp}) {
    InertialErrors::Row combination;
    combination.SetThree(kBias, axis);
    errors.Observe(combination, Dot(residual_radps, axis),
                   kRestNoiseRadps * kRestNoiseRadps + rest.variance);
  }
}

void Gyroscope::Correct(const InertialErrors::Row& correction) {
  bias_radps_ =
      AtMost(bias_radps_ + correction.Three(InertialErrors::kGyroBias), kLargestBiasRadps);
  size_t index = InertialErrors::kGyroGain;
  for (Vec3* column : {&gain_error_.x, &gain_error_.y, &gain_error_.z}) {
    *column = AtMost(*column + correction.Three(index), kLargestGainError);
    index += 3;
  }
}

void Gyroscope::Span::Visit(StateVisitor& state) {
  state.Field("seconds", seconds);
  state.Field("reading", reading);
  state.Field("variance", variance);
  state.Field("axes", axes);
  state.Field("axes_by_rate", axes_by_rate);
}

void Gyroscope::Visit(StateVisitor& state) {
  state.Field("bias_radps", bias_radps_);
  state.Field("gain_error", gain_error_);
  state.Field("rate_radps", rate_radps_);
  state.Field("change_radps", change_radps_);
  state.Field("period_s", period_s_);
  state.Field("span", span_);
  state.Field("rest_detector", rest_detector_);
  state.Field("has_rested", has_rested_);
  state.Field("resting", resting_);
}

}  // namespace afield
