#include "io/import/motion_summary.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

constexpr double kFastestPoseMps = 60;
constexpr double kFastestFixMps = 400;
// The widest range of common gyroscopes is 2,000 degrees a second on each axis.
constexpr double kFastestTurnRadps = 61;
constexpr Duration kShortestStep = Milliseconds(250);

}  // namespace

void Rotations::Add(const Quat& q) {
  const double squared = Dot(q, q);
  if (!(squared > 0 && squared < 1e100)) return;
  length_.Add(std::sqrt(squared));
  const std::array<double, 4> parts{q.x, q.y, q.z, q.w};
  const double weight = 1 / squared;
  for (size_t i = 0; i < 4; ++i) {
    for (size_t j = 0; j < 4; ++j) products_[i][j] += parts[i] * weight * parts[j];
  }
}

Rotations Rotations::Reordered(size_t first) const {
  Rotations other = *this;
  for (size_t i = 0; i < 4; ++i) {
    for (size_t j = 0; j < 4; ++j)
      other.products_[i][j] = products_[(i + first) % 4][(j + first) % 4];
  }
  return other;
}

// With u as a quaternion's x, y and z, it turns v into (w² - u·u) v + 2 u (u·v) + 2 w u×v.
Vec3 Rotations::Turn(Vec3 v, double sense) const {
  if (empty()) return {};
  const auto& p = products_;
  const auto row = [&p](size_t i) { return Vec3{p[i][0], p[i][1], p[i][2]}; };
  const Vec3 sum = v * (p[3][3] - p[0][0] - p[1][1] - p[2][2]) +
                   2 * Vec3{Dot(row(0), v), Dot(row(1), v), Dot(row(2), v)} +
                   2 * sense * Cross(row(3), v);
  return sum / static_cast<double>(length_.count());
}

Spread MotionSummary::Along(Vec3 direction) const {
  const auto count = static_cast<double>(std::max<int64_t>(positions, 1));
  const double offset = Dot(offset_sum_, direction) / count;
  const Vec3 products{Dot(offset_products_[0], direction), Dot(offset_products_[1], direction),
                      Dot(offset_products_[2], direction)};
  return {Dot(first_pose.position_m, direction) + offset,
          std::sqrt(std::max(0.0, Dot(products, direction) / count - offset * offset))};
}

std::optional<double> MotionSummary::TurnPerGyroRadian() const {
  if (agreement_.count() < 12) return std::nullopt;
  // Even if the two disagree, gravity has to turn when the gyroscope says that it turns far.
  if (predicted_squared_.value() > 0.01) {
    const double most = std::sqrt(observed_squared_.value() / predicted_squared_.value());
    if (most < 0.05) return most;
  }
  const double correlation =
      agreement_.value() / std::sqrt(predicted_squared_.value() * observed_squared_.value());
  if (!(correlation > 0.6)) return std::nullopt;
  return agreement_.value() / predicted_squared_.value();
}

void MotionSummary::Add(const Payload& payload, Time time) {
  if (const auto* pose = std::get_if<PoseSample>(&payload)) {
    AddPose(*pose, time);
  } else if (const auto* imu = std::get_if<ImuSample>(&payload)) {
    AddImu(*imu, time);
  } else if (const auto* turn = std::get_if<OrientationSample>(&payload)) {
    rotations.Add(turn->orientation);
  } else if (const auto* fix = std::get_if<GnssFix>(&payload)) {
    constexpr double kMetresPerDegree = 111e3;
    const Vec3 degrees{fix->lon_deg * Cos(Radians(fix->lat_deg)), fix->lat_deg, 0};
    if (positions == 0) AddStep(degrees * kMetresPerDegree, time, kFastestFixMps);
  }
}

void MotionSummary::AddPose(const PoseSample& pose, Time time) {
  if (!IsFinite(pose.position_m)) return;
  if (positions++ == 0) first_pose = pose;
  const Vec3 offset = pose.position_m - first_pose.position_m;
  offset_sum_ += offset;
  offset_products_[0] += offset * offset.x;
  offset_products_[1] += offset * offset.y;
  offset_products_[2] += offset * offset.z;
  if (pose.orientation) rotations.Add(*pose.orientation);
  AddStep(pose.position_m, time, kFastestPoseMps);
}

void MotionSummary::AddStep(Vec3 place, Time time, double fastest) {
  if (step_time_ && time - *step_time_ < kShortestStep) return;
  if (step_time_) {
    too_fast_moving.Add(
        Distance(place, step_place_) > fastest * (time - *step_time_).seconds() ? 1 : 0);
  }
  step_time_ = time;
  step_place_ = place;
}

void MotionSummary::AddImu(const ImuSample& imu, Time time) {
  if (imu.mag_ut && imu.mag_ut != Vec3{}) mag_ut.Add(Length(*imu.mag_ut));
  if (imu.gyro_radps) {
    gyro_radps.Add(Length(*imu.gyro_radps));
    too_fast_turning.Add(Length(*imu.gyro_radps) > kFastestTurnRadps ? 1 : 0);
  }
  if (!imu.accel_mps2) return;
  accel_mps2.Add(Length(*imu.accel_mps2));
  const Vec3 up = Normalized(*imu.accel_mps2);
  up_sum_ += up;
  if (!imu.gyro_radps) return;
  predicted_ += Cross(up, *imu.gyro_radps) * (time - std::exchange(imu_time_, time)).seconds();
  if (window_up_ != Vec3{}) {
    if (time - window_time_ < kShortestStep) return;
    const Vec3 observed = up - window_up_;
    predicted_squared_.Add(Dot(predicted_, predicted_));
    observed_squared_.Add(Dot(observed, observed));
    agreement_.Add(Dot(predicted_, observed));
  }
  window_time_ = time;
  window_up_ = up;
  predicted_ = {};
}

}  // namespace afield
