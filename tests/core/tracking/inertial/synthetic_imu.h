#pragma once

#include <functional>
#include <vector>

#include "afield/math.h"
#include "tests/core/tracking/inertial/recordings.h"

namespace afield {

// A sensor's true pose at a time in seconds.
using ImuMotion = std::function<Pose(double)>;

// Lies still, askew.
Pose LyingStill(double t_s);
// Lies still for 5 s, then is turned every way and waved about.
Pose WavedAbout(double t_s);

// What an IMU with a consumer part's noise would read.
struct SyntheticImu {
  double rate_hz = 100;
  double duration_s = 60;
  double scored_from_s = 10;
  Vec3 gyro_bias_radps{0.004, -0.003, 0.005};
  double gyro_scale = 1;
  double mag_lag_s = 0;
  // At a time in seconds. The first is in the world, beside the Earth's field, and the second is in
  // the sensor's axes.
  std::function<Vec3(double)> stray_field_ut = [](double) { return Vec3{}; };
  std::function<Vec3(double)> hard_iron_ut = [](double) { return Vec3{}; };

  std::vector<ImuRow> Read(const ImuMotion& motion) const;
};

}  // namespace afield
