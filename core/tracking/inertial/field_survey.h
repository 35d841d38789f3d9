#pragma once

#include "afield/math.h"
#include "core/tracking/inertial/matrix3.h"

namespace afield {

// Means over a short time, in the world.
struct FieldReading {
  Vec3 raw_ut{};
  Matrix3 axes{};     // The sensor's.
  Vec3 sweep_utps{};  // How fast the sensor's turning sweeps the field along.

  Vec3 Without(Vec3 hard_iron_ut) const { return raw_ut - axes * hard_iron_ut; }
  void Visit(StateVisitor& state);
};

// Splits what a turning magnetometer reads, by least squares, into a field that stays put in the
// world and an offset that turns with the sensor.
class FieldSurvey {
 public:
  struct Fit {
    Vec3 field_ut{};      // In the world.
    Vec3 hard_iron_ut{};  // In the sensor's axes.
    double misfit_ut = 0;
    double sweep_utps = 0;  // The root mean square.
    double spread_rad = 0;  // About the sigma of the angle that the sensor has turned through.
  };

  void Add(const FieldReading& reading, double span_s);
  double seconds() const { return seconds_; }
  // Needs something added. What the turning has not revealed of the offset stays as it is expected.
  Fit Solve(Vec3 expected_hard_iron_ut) const;

  void Visit(StateVisitor& state);

 private:
  // Integrals over time.
  double seconds_ = 0;
  Vec3 reading_;
  double reading_squared_ = 0;
  Matrix3 axes_;
  Matrix3 axes_squared_;
  Vec3 reading_on_axes_;
  double sweep_squared_ = 0;
};

}  // namespace afield
