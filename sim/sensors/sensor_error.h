#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/random.h"
#include "afield/time.h"

namespace afield {

// The error of a measurement along one axis is the sum of three normal terms, each given as one
// sigma in the measurement's unit.
struct ErrorTerms {
  double bias = 0;    // Drawn once for a run.
  double wander = 0;  // Its correlation falls to 1/e over `wander_time_s`.
  double wander_time_s = 1;
  double noise = 0;  // Drawn afresh for each measurement.

  // Of the sum.
  double sigma() const { return std::sqrt(bias * bias + wander * wander + noise * noise); }
  bool operator==(const ErrorTerms&) const = default;
};

// Of a position in metres, or of an orientation as a rotation vector in the world, in radians: tilt
// is then the horizontal part and heading the vertical one.
struct ErrorModel {
  ErrorTerms horizontal{};  // Each of x and y.
  ErrorTerms vertical{};

  bool operator==(const ErrorModel&) const = default;
};

// One sensor's errors over one run:
//
//   SensorError error(profile.position_error_m, Random(seed, "player1/gun/position"));
//   const Vec3 measured_m = true_m + error.At(time);
class SensorError {
 public:
  SensorError(const ErrorModel& model, const Random& random);

  // The error of a measurement at `time`. The statistics are the same however often it is called.
  Vec3 At(Time time);
  // What an orientation's sensor reports for `truth`.
  Quat Turn(Time time, const Quat& truth);

 private:
  Vec3 Draw(double horizontal_sigma, double vertical_sigma);

  ErrorModel model_;
  Random random_;
  Vec3 bias_;
  Vec3 wander_;
  std::optional<Time> previous_;
};

}  // namespace afield
