#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/sample.h"
#include "afield/time.h"
#include "core/tracking/inertial/accelerometer.h"
#include "core/tracking/inertial/gyroscope.h"
#include "core/tracking/inertial/inertial_errors.h"
#include "core/tracking/inertial/magnetometer.h"

namespace afield {

// Orientation from a raw IMU of six or nine axes. Every output is finite, whatever the input.
//
// The gyroscope is integrated at each sample. Ten times a second, a Kalman filter corrects the
// orientation and the sensors' calibration. core/tracking/README.md has the method and its
// accuracy.
class OrientationFilter {
 public:
  OrientationFilter();

  // Any of the three sensors may be missing, and rates may be uneven. A reading is ignored if no
  // such sensor could give it, or if it is not later than the one before. A clock that goes back by
  // more than a second has been reset, and is followed.
  void Update(Time measured, const ImuSample& sample);

  // False until gravity has been measured, and the outputs mean nothing.
  bool has_orientation() const { return levelled_; }
  // From the sensor's own axes to east, north and up, at the time of the newest sample.
  Quat world_from_sensor() const;
  // In the sensor's axes, less the gyroscope's estimated bias.
  Vec3 angular_velocity_radps() const;
  // True if north is magnetic north. Otherwise heading starts anywhere, and drifts.
  bool has_absolute_heading() const { return headed_; }
  // By how much the last Update corrected the heading, which is no turn that the sensor made.
  double heading_correction_rad() const { return corrected_rad_; }

  void Visit(StateVisitor& state);

 private:
  // While the orientation may be far out, it comes straight from the means of force and field.
  struct Alignment {
    double seconds = 0;
    Vec3 force{};
    Vec3 field{};

    void Visit(StateVisitor& state);
  };

  void Turn(Vec3 reading_radps, double step_s);
  void Align(Vec3 force, Vec3 field, double step_s);
  void EndSpan();
  void ReviewAlignment();
  bool has_gyro() const;
  // At `after_s` past the gyroscope's newest reading.
  Quat Extrapolate(double after_s) const;

  Time newest_;
  std::optional<Time> gyro_time_;
  std::optional<Time> accel_time_;
  std::optional<Time> mag_time_;
  Quat world_from_sensor_;  // At `gyro_time_`.
  bool levelled_ = false;
  bool headed_ = false;
  double corrected_rad_ = 0;  // Only for the caller of Update, so not part of the state.
  std::optional<Alignment> alignment_;
  Gyroscope gyroscope_;
  Accelerometer accelerometer_;
  Magnetometer magnetometer_;
  InertialErrors errors_;
};

}  // namespace afield
