#include "core/tracking/inertial/orientation_filter.h"

#include <array>

#include "afield/state.h"

namespace afield {
namespace {

// Beyond the range of any sensor that is worn or carried.
constexpr double kLargestRateRadps = 100;
constexpr double kLargestForceMps2 = 500;
constexpr double kLargestFieldUt = 1e5;

constexpr double kSpanS = 0.1;
// A sensor that is silent for longer has stopped.
constexpr double kLongestSampleGapS = 0.5;
constexpr double kClockResetS = 1;
// The weight of a reading that has none before it.
constexpr double kFirstStepS = 0.01;

// A MEMS gyroscope's own low-pass filter delays it by a few milliseconds.
constexpr double kGyroDelayS = 0.002;

constexpr double kAlignmentS = 2;
constexpr double kSmoothingWithoutGyroS = 0.25;
// Small corrections cannot mend an error of more than this.
constexpr double kLostRad = Radians(20);

bool IsWithin(const std::optional<Vec3>& reading, double limit) {
  return reading && Dot(*reading, *reading) < limit * limit;
}

// Loggers write zeros for a sensor that is not fitted.
bool IsPresent(const std::optional<Vec3>& reading, double limit) {
  return IsWithin(reading, limit) && Dot(*reading, *reading) > 1e-12;
}

// Moves a sensor's clock on. Gives nothing for a late reading, and infinity for one that does not
// follow from the last.
std::optional<double> StepTo(Time time, std::optional<Time>& previous) {
  const double step_s = previous ? (time - *previous).seconds() : HUGE_VAL;
  if (step_s <= 0 && step_s > -kClockResetS) return std::nullopt;
  previous = time;
  return step_s > 0 && step_s <= kLongestSampleGapS ? step_s : HUGE_VAL;
}

// The time that a reading stands for. Zero if it is to be ignored.
double WeightOf(const std::optional<Vec3>& reading, double limit, Time time,
                std::optional<Time>& previous) {
  if (!IsPresent(reading, limit)) return 0;
  const double step_s = StepTo(time, previous).value_or(0);
  return std::isfinite(step_s) ? step_s : kFirstStepS;
}

}  // namespace

OrientationFilter::OrientationFilter() : alignment_(Alignment{}) {
  gyroscope_.DoubtCalibration(errors_);
  Magnetometer::SetPriors(errors_);
}

void OrientationFilter::Update(Time measured, const ImuSample& sample) {
  corrected_rad_ = 0;
  if (measured > newest_ || (newest_ - measured).seconds() >= kClockResetS) newest_ = measured;
  if (IsWithin(sample.gyro_radps, kLargestRateRadps)) {
    if (const auto step_s = StepTo(measured, gyro_time_))
      Turn(sample.gyro_radps.value_or(Vec3{}), *step_s);
  }
  const double force_s = WeightOf(sample.accel_mps2, kLargestForceMps2, measured, accel_time_);
  const double field_s = WeightOf(sample.mag_ut, kLargestFieldUt, measured, mag_time_);
  const Vec3 force_mps2 = force_s > 0 ? sample.accel_mps2.value_or(Vec3{}) : Vec3{};
  const Vec3 field_ut = field_s > 0 ? sample.mag_ut.value_or(Vec3{}) : Vec3{};
  const Quat then =
      Extrapolate((measured - gyro_time_.value_or(measured)).seconds() - gyroscope_.period_s() / 2);
  if (!has_gyro() && !alignment_) alignment_ = Alignment{};
  if (alignment_ && force_s + field_s > 0) {
    Align(then * force_mps2 * force_s, then * magnetometer_.WithoutHardIron(field_ut) * field_s,
          force_s);
  } else {
    if (force_s > 0) accelerometer_.Add(then * force_mps2, force_s);
    if (field_s > 0) magnetometer_.Add(field_ut, field_s, then, gyroscope_.rate_radps());
  }
  if (gyroscope_.span_s() >= kSpanS) EndSpan();
}

Quat OrientationFilter::world_from_sensor() const {
  return Extrapolate((newest_ - gyro_time_.value_or(newest_)).seconds() + kGyroDelayS);
}

Vec3 OrientationFilter::angular_velocity_radps() const {
  return has_gyro() ? gyroscope_.rate_radps() : Vec3{};
}

void OrientationFilter::Turn(Vec3 reading_radps, double step_s) {
  if (!std::isfinite(step_s)) {
    gyroscope_.Restart(reading_radps);
    alignment_ = Alignment{};
  } else if (gyroscope_.Integrate(reading_radps, step_s, world_from_sensor_) > kLostRad) {
    alignment_ = Alignment{};
  }
}

void OrientationFilter::Align(Vec3 force, Vec3 field, double step_s) {
  Alignment mean = alignment_.value_or(Alignment{});
  const double kept = has_gyro() ? 1 : kSmoothingWithoutGyroS / (kSmoothingWithoutGyroS + step_s);
  mean = {.seconds = mean.seconds * kept + step_s,
          .force = mean.force * kept + force,
          .field = mean.field * kept + field};
  Quat turn;
  if (mean.force != Vec3{}) {
    levelled_ = true;
    turn = Quat::Between(mean.force, kUp);
    if (const Vec3 north = Horizontal(turn * mean.field); north != Vec3{}) {
      headed_ = true;
      const double yaw_rad = Atan2(north.x, north.y);
      if (has_gyro()) corrected_rad_ += yaw_rad;
      turn = Quat::FromAxisAngle(kUp, yaw_rad) * turn;
    }
  }
  world_from_sensor_ = Normalized(turn * world_from_sensor_);
  alignment_ = {.seconds = mean.seconds, .force = turn * mean.force, .field = turn * mean.field};
}

void OrientationFilter::EndSpan() {
  std::array<InertialErrors::Row, InertialErrors::kMoving> growth{};
  gyroscope_.DescribeGrowth(growth);
  accelerometer_.DescribeGrowth(growth);
  errors_.Propagate(growth);
  gyroscope_.EndSpan(errors_);
  if (!alignment_) {
    accelerometer_.EndSpan(Inverse(world_from_sensor_) * kUp, errors_);
    magnetometer_.EndSpan(gyroscope_.resting(), errors_);
    headed_ = headed_ || magnetometer_.knows_field();
  }

  const InertialErrors::Row correction = errors_.TakeCorrection();
  gyroscope_.Correct(correction);
  accelerometer_.Correct(correction);
  magnetometer_.Correct(correction);
  const Vec3 tilt_rad{correction[InertialErrors::kTiltEast], correction[InertialErrors::kTiltNorth],
                      0};
  world_from_sensor_ = Quat::FromAxisAngle(kUp, correction[InertialErrors::kHeading]) *
                       Quat::FromRotationVector(tilt_rad) * world_from_sensor_;
  corrected_rad_ += correction[InertialErrors::kHeading];

  ReviewAlignment();
}

void OrientationFilter::ReviewAlignment() {
  if (alignment_) {
    if (alignment_->seconds < kAlignmentS) return;
    alignment_.reset();
    accelerometer_.Restart(errors_);
    magnetometer_.Restart(errors_);
  } else if (accelerometer_.lost() || accelerometer_.doubtful()) {
    // The corrections so far have blamed the calibration for what the gyroscope missed.
    gyroscope_.DoubtCalibration(errors_);
    errors_.Reset(InertialErrors::kHeading, 1, kLostRad);
    if (accelerometer_.lost()) alignment_ = Alignment{};
    accelerometer_.Restart(errors_);
  }
}

bool OrientationFilter::has_gyro() const {
  return gyro_time_ && std::abs((newest_ - *gyro_time_).seconds()) <= kLongestSampleGapS;
}

Quat OrientationFilter::Extrapolate(double after_s) const {
  return world_from_sensor_ * Quat::FromRotationVector(angular_velocity_radps() * after_s);
}

void OrientationFilter::Alignment::Visit(StateVisitor& state) {
  state.Field("seconds", seconds);
  state.Field("force", force);
  state.Field("field", field);
}

void OrientationFilter::Visit(StateVisitor& state) {
  state.Field("newest", newest_);
  state.Field("gyro_time", gyro_time_);
  state.Field("accel_time", accel_time_);
  state.Field("mag_time", mag_time_);
  state.Field("world_from_sensor", world_from_sensor_);
  state.Field("levelled", levelled_);
  state.Field("headed", headed_);
  state.Field("alignment", alignment_);
  state.Field("gyroscope", gyroscope_);
  state.Field("accelerometer", accelerometer_);
  state.Field("magnetometer", magnetometer_);
  state.Field("errors", errors_);
}

}  // namespace afield
