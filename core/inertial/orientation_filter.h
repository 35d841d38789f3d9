#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/sample.h"
#include "afield/time.h"

namespace afield {

class StateVisitor;

// Orientation from a raw IMU of six or nine axes. Every output is finite, whatever the input.
class OrientationFilter {
 public:
  // Any of the three sensors may be missing, and rates may be uneven. A reading that is not finite,
  // or older than the newest of its sensor, is ignored.
  void Update(Time measured, const ImuSample& sample);

  // False until gravity has been measured, and the outputs mean nothing.
  bool has_orientation() const { return levelled_; }
  // From the sensor's own axes to east, north and up, at the time of the newest sample.
  Quat world_from_sensor() const { return world_from_sensor_; }
  // In the sensor's axes, less the gyroscope's estimated bias.
  Vec3 angular_velocity_radps() const { return rate_radps_; }
  // True if north is magnetic north. Otherwise heading starts anywhere, and drifts.
  bool has_absolute_heading() const { return headed_; }

  void Visit(StateVisitor& state);

 private:
  std::optional<Time> newest_;
  Quat world_from_sensor_;
  Vec3 rate_radps_;
  bool levelled_ = false;
  bool headed_ = false;
};

}  // namespace afield
