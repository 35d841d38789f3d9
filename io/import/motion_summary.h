// What one pass learns of how a device moved, in constant memory and in the file's own axes and
// units. plausibility.h judges by it whether the file was read rightly.
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <optional>

#include "afield/sample.h"

namespace afield {

struct Spread {
  double mean = 0;
  double deviation = 0;
};

class Mean {
 public:
  void Add(double value) {
    sum_ += value;
    squares_ += value * value;
    ++count_;
  }
  int64_t count() const { return count_; }
  bool empty() const { return count_ == 0; }
  double value() const { return empty() ? 0 : sum_ / static_cast<double>(count_); }
  double deviation() const {
    return empty()
               ? 0
               : std::sqrt(std::abs(squares_ / static_cast<double>(count_) - value() * value()));
  }

 private:
  int64_t count_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

// Rotations, from which the mean of any vector that they turn follows.
class Rotations {
 public:
  void Add(const Quat& q);
  bool empty() const { return length_.empty(); }
  const Mean& length() const { return length_; }

  // The mean of a vector of the body, in the world, and of a vector of the world, in the body. The
  // more it turns, the shorter it is.
  Vec3 InWorld(Vec3 of_body) const { return Turn(of_body, 1); }
  Vec3 InBody(Vec3 of_world) const { return Turn(of_world, -1); }
  // As they would be had the four numbers been read from `first` on, round the end.
  Rotations Reordered(size_t first) const;

 private:
  Vec3 Turn(Vec3 v, double sense) const;

  std::array<std::array<double, 4>, 4> products_{};  // Sums over unit quaternions, x first.
  Mean length_;
};

class MotionSummary {
 public:
  // Of the positions along a unit vector.
  Spread Along(Vec3 direction) const;
  // The mean direction of up in the device's own axes, by gravity, or zero.
  Vec3 GravityUp() const { return Normalized(up_sum_); }
  // How far gravity turns in the device's axes for each radian that the gyroscope reports. Missing
  // if the two agree too little to tell.
  std::optional<double> TurnPerGyroRadian() const;

  void Add(const Payload& payload, Time time);

  int64_t positions = 0;
  PoseSample first_pose{};
  Rotations rotations;
  Mean gyro_radps, accel_mps2, mag_ut;  // Their lengths.
  // The shares of readings that are beyond any gyroscope's range, and of steps that are faster than
  // anything that carries a player.
  Mean too_fast_turning, too_fast_moving;

 private:
  void AddPose(const PoseSample& pose, Time time);
  void AddImu(const ImuSample& imu, Time time);
  void AddStep(Vec3 place, Time time, double fastest);

  Vec3 offset_sum_;  // Positions are taken from the first, so that large ones keep their spread.
  std::array<Vec3, 3> offset_products_{};
  std::optional<Time> step_time_;
  Vec3 step_place_;

  Vec3 up_sum_;
  Time imu_time_;
  Time window_time_;
  Vec3 window_up_;
  Vec3 predicted_;  // The change of up since the window began, by the gyroscope.
  Mean predicted_squared_, observed_squared_, agreement_;
};

}  // namespace afield
