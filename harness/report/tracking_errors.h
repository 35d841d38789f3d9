#pragma once

#include <cstdint>
#include <map>

#include "harness/report/shot_judge.h"
#include "sim/sensors/sensor_profile.h"

namespace afield {

// The errors of everyone's sensors over one imagined run. They drift, so that shots which are close
// in time tend to fail together.
class TrackingErrors {
 public:
  // The profile must outlive this.
  TrackingErrors(const SensorProfile& profile, uint64_t seed) : profile_(&profile), seed_(seed) {}

  ShotError For(const PlayerShot& shot);

 private:
  Vec3 PositionError(Role role, Time time);
  Quat OrientationError(const Role& role, Time time);

  const SensorProfile* profile_;
  uint64_t seed_;
  std::map<Role, SensorError> positions_;
  std::map<Role, SensorError> orientations_;
};

}  // namespace afield
