#pragma once

#include <array>

#include "afield/math.h"
#include "core/tracking/inertial/inertial_errors.h"

namespace afield {

// The orientation filter's sense of which way is down. A person accelerates hard but never gets
// fast, whereas an error of tilt leaks gravity into the horizontal for as long as it lasts. So the
// acceleration is integrated, and the velocity that builds up measures the tilt.
class Accelerometer {
 public:
  // For a tilt that is known only roughly.
  void Restart(InertialErrors& errors);

  // `force_mps2` is in the world as it is estimated.
  void Add(Vec3 force_mps2, double step_s);

  void DescribeGrowth(std::array<InertialErrors::Row, InertialErrors::kMoving>& growth) const;
  // Measures the tilt, and begins another span.
  void EndSpan(Vec3 up_in_sensor, InertialErrors& errors);
  void Correct(const InertialErrors::Row& correction);
  // The tilt has been out for longer than motion explains.
  bool doubtful() const;
  // The tilt is so far out that small corrections will not mend it.
  bool lost() const;

  void Visit(StateVisitor& state);

 private:
  void WatchMeanForce();

  double span_s_ = 0;
  Vec3 span_mps_;  // The integral of the force.
  Vec3 velocity_mps_;
  double speed_squared_ = 0;  // Of late.
  Vec3 mean_force_mps2_;
  Vec3 slow_force_mps2_;  // The mean, smoothed again.
  Vec3 mean_up_;
  double tipped_s_ = 0;
};

}  // namespace afield
