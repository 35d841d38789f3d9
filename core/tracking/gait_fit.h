// What the fixes have shown of how an IMU's account of a walk maps onto the ground: the player's
// stride, the way that the sensor is mounted, and where its north is. The Reckoner applies it.
#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// Turns and scales a horizontal vector as `factor` differs from kForward: a complex product.
constexpr Vec3 Turned(Vec3 v, Vec3 factor) {
  return {v.x * factor.x - v.y * factor.y, v.x * factor.y + v.y * factor.x, 0};
}

// One stretch of a walk, of a second or so, between two fixes.
struct Stretch {
  double seconds = 0;
  Vec3 fixed_m;     // By the fixes, in the real frame.
  Vec3 stepped_m;   // By the steps, in the IMU's frame.
  Vec3 inertial_m;  // By the twice integrated acceleration, in the IMU's frame.
  double sigma_m = 0;
  double scatter_m = 0;
  bool knows_north = false;
};

class GaitFit {
 public:
  void Learn(const Stretch& stretch);
  // The next stretch does not follow on from the last.
  void Interrupt() { last_.reset(); }

  // Whether the steps have been seen to explain the fixes, and still do. They do not on wheels.
  bool explains_fixes() const { return confirmed_ && !contradicted_; }
  // These two are factors for Turned.
  Vec3 ground_from_steps() const { return ground_from_steps_; }
  Vec3 ground_from_imu() const { return Normalized(bends_together_); }
  // From 0 to 1: how well the acceleration foretells the fixes. Only precise ones can show that.
  double inertial_trust() const { return inertial_trust_; }

  void Visit(StateVisitor& state);

 private:
  // Sums over the distance walked, which fade as it grows.
  struct Evidence {
    Vec3 fixed_m;  // Along and across the steps.
    double stepped_m = 0;

    void Add(Vec3 fixed, double stepped, double memory_m);
    Vec3 Blend(Vec3 prior, double prior_m) const;
    void Visit(StateVisitor& state);
  };

  struct Velocities {
    Vec3 fixed_mps;
    Vec3 inertial_mps;

    void Visit(StateVisitor& state);
  };

  void LearnSteps(const Stretch& stretch);
  void LearnBends(const Stretch& stretch);

  Evidence lasting_;
  Evidence recent_;
  Vec3 ground_from_steps_ = kForward;
  bool confirmed_ = false;
  Vec3 unexplained_m_;
  bool contradicted_ = false;

  // A bend is the change of mean velocity from one stretch to the next. These are sums of products.
  std::optional<Velocities> last_;
  Vec3 bends_together_;
  double fixed_bends_ = 0;
  double inertial_bends_ = 0;
  double inertial_trust_ = 0;
};

}  // namespace afield
