#include "core/tracking/inertial/accelerometer.h"

#include <algorithm>

#include "afield/state.h"

namespace afield {
namespace {

// One sigma each. Noises are per root second.
constexpr double kFirstTiltRad = Radians(10);
constexpr double kFirstVelocityMps = 1;
constexpr double kVelocityWalkMps = 0.05;
constexpr double kStillNoiseMps = 0.05;

// Real velocity is the noise of this measurement. It is as large as the speed has lately been, and
// counts as white once averaged over about a stroke of the hand.
constexpr double kStrokeS = 0.1;
constexpr double kSpeedRiseS = 0.2;
constexpr double kSpeedFallS = 3;
// Without a limit, a large error of tilt would explain itself away as fast motion.
constexpr double kFastestPersonMps = 3;

// The mean of the up direction in the sensor's axes gets shorter the more that it tumbles.
constexpr double kUprightS = 5;
constexpr double kUpright = 0.95;
constexpr double kTumbling = 0.85;

// A sprinter's start tips the mean force by about half as much.
constexpr double kLostTangent = 0.5;
constexpr double kMeanForceS = 2;
// Setting off at a sprint tips the twice-smoothed force by this much for less time. So a lasting
// tip is a turn that the gyroscope got wrong, as when it is knocked or saturates.
constexpr double kDoubtfulTiltRad = Radians(2);
constexpr double kDoubtfulS = 8;
constexpr Vec3 kForceAtRestMps2{0, 0, 9.81};

}  // namespace

void Accelerometer::Restart(InertialErrors& errors) {
  *this = {};
  speed_squared_ = kFirstVelocityMps * kFirstVelocityMps;
  mean_force_mps2_ = slow_force_mps2_ = kForceAtRestMps2;
  errors.Reset(InertialErrors::kTiltEast, 2, kFirstTiltRad);
  errors.Reset(InertialErrors::kVelocityEast, 2, kFirstVelocityMps);
}

void Accelerometer::Add(Vec3 force_mps2, double step_s) {
  span_s_ += step_s;
  span_mps_ += force_mps2 * step_s;
}

void Accelerometer::DescribeGrowth(
    std::array<InertialErrors::Row, InertialErrors::kMoving>& growth) const {
  growth[InertialErrors::kVelocityEast][InertialErrors::kTiltNorth] = span_mps_.z;
  growth[InertialErrors::kVelocityNorth][InertialErrors::kTiltEast] = -span_mps_.z;
}

void Accelerometer::EndSpan(Vec3 up_in_sensor, InertialErrors& errors) {
  if (span_s_ == 0) return;
  velocity_mps_ += Horizontal(span_mps_);
  WatchMeanForce();
  const double squared =
      std::min(Dot(velocity_mps_, velocity_mps_), kFastestPersonMps * kFastestPersonMps);
  const double memory_s = squared > speed_squared_ ? kSpeedRiseS : kSpeedFallS;
  speed_squared_ += (squared - speed_squared_) * span_s_ / (memory_s + span_s_);

  errors.AddVariance(InertialErrors::kVelocityEast, 2,
                     kVelocityWalkMps * kVelocityWalkMps * span_s_);
  const double variance = (kStillNoiseMps * kStillNoiseMps + speed_squared_ * kStrokeS) / span_s_;
  // Gravity cannot show a turn about the vertical. A walker's sway only makes it seem to, and the
  // bias learnt from that spins the heading by degrees a second. A sensor that tumbles shows every
  // axis in turn.
  mean_up_ = mean_up_ == Vec3{} ? up_in_sensor
                                : Lerp(mean_up_, up_in_sensor, span_s_ / (kUprightS + span_s_));
  const double upright =
      std::clamp((Length(mean_up_) - kTumbling) / (kUpright - kTumbling), 0.0, 1.0);
  std::array<InertialErrors::Row, 2> spared{};
  spared[0].SetThree(InertialErrors::kGyroBias, Normalized(mean_up_) * upright);
  spared[1][InertialErrors::kHeading] = upright;
  for (const Vec3 axis : {kForward, kLeft}) {
    InertialErrors::Row combination;
    combination[InertialErrors::kVelocityEast] = axis.x;
    combination[InertialErrors::kVelocityNorth] = axis.y;
    errors.Observe(combination, -Dot(velocity_mps_, axis), variance, spared);
  }
  span_s_ = 0;
  span_mps_ = {};
}

void Accelerometer::WatchMeanForce() {
  const double share = span_s_ / (kMeanForceS + span_s_);
  mean_force_mps2_ = Lerp(mean_force_mps2_, span_mps_ / span_s_, share);
  slow_force_mps2_ = Lerp(slow_force_mps2_, mean_force_mps2_, share);
  const bool tipped = Length(Horizontal(slow_force_mps2_)) > kDoubtfulTiltRad * kForceAtRestMps2.z;
  tipped_s_ = tipped ? tipped_s_ + span_s_ : 0;
}

void Accelerometer::Correct(const InertialErrors::Row& correction) {
  velocity_mps_.x += correction[InertialErrors::kVelocityEast];
  velocity_mps_.y += correction[InertialErrors::kVelocityNorth];
}

bool Accelerometer::doubtful() const { return tipped_s_ > kDoubtfulS; }

bool Accelerometer::lost() const {
  return Length(Horizontal(mean_force_mps2_)) > kLostTangent * mean_force_mps2_.z;
}

void Accelerometer::Visit(StateVisitor& state) {
  state.Field("span_s", span_s_);
  state.Field("span_mps", span_mps_);
  state.Field("velocity_mps", velocity_mps_);
  state.Field("speed_squared", speed_squared_);
  state.Field("mean_force_mps2", mean_force_mps2_);
  state.Field("slow_force_mps2", slow_force_mps2_);
  state.Field("mean_up", mean_up_);
  state.Field("tipped_s", tipped_s_);
}

}  // namespace afield
