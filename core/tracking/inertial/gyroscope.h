#pragma once

#include <array>

#include "afield/math.h"
#include "core/tracking/inertial/inertial_errors.h"
#include "core/tracking/inertial/matrix3.h"
#include "core/tracking/inertial/rest_detector.h"

namespace afield {

// The orientation filter's gyroscope: its calibration, and how the errors in that add up.
class Gyroscope {
 public:
  // Keeps its calibration as the best guess, but allows that all that it has learnt may be wrong.
  void DoubtCalibration(InertialErrors& errors) const;

  // Turns `world_from_sensor` through the `step_s` that ends with this reading. Returns the sigma
  // of what the readings cannot have shown of that turn, which is large after a gap.
  double Integrate(Vec3 reading_radps, double step_s, Quat& world_from_sensor);
  // Takes a reading with none shortly before it.
  void Restart(Vec3 reading_radps);

  // Calibrated.
  Vec3 rate_radps() const { return rate_radps_; }
  // A reading is the mean over one period, so it belongs to half a period before its stamp.
  double period_s() const { return period_s_; }
  // The time integrated since the last EndSpan.
  double span_s() const { return span_.seconds; }

  // How the span's turning has fed errors of calibration into the orientation.
  void DescribeGrowth(std::array<InertialErrors::Row, InertialErrors::kMoving>& growth) const;
  // Adds the span's noise, measures the bias if the sensor is at rest, and begins another span.
  void EndSpan(InertialErrors& errors);
  void Correct(const InertialErrors::Row& correction);
  bool resting() const { return resting_; }

  void Visit(StateVisitor& state);

 private:
  // Integrals over time.
  struct Span {
    double seconds = 0;
    Vec3 reading{};
    double variance = 0;
    Matrix3 axes{};                         // The sensor's, in the world.
    std::array<Matrix3, 3> axes_by_rate{};  // Weighted by the rate about x, y and z.

    void Visit(StateVisitor& state);
  };

  void ObserveRest(const RestDetector::Rest& rest, InertialErrors& errors);

  Vec3 bias_radps_;
  Matrix3 gain_error_;  // Scale on the diagonal, and misalignment off it.
  Vec3 rate_radps_;
  Vec3 change_radps_;  // Of the rate, over the last step.
  double period_s_ = 0;
  Span span_;
  RestDetector rest_detector_;
  bool has_rested_ = false;
  bool resting_ = false;
};

}  // namespace afield
