#pragma once

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// Horizontal position and velocity of someone who is either standing or moving: two Kalman filters,
// mixed by how well each has been explaining the measurements (an interacting multiple model).
// Variances are per axis, and the same for both.
class WalkFilter {
 public:
  WalkFilter() = default;
  WalkFilter(Vec3 position_m, double variance_m2);

  // Agility is how fast velocity diffuses, and wander how fast the measured position of someone who
  // stands still does.
  void Predict(double elapsed_s, double agility_m2ps3, double wander_m2ps);
  void MeasurePosition(Vec3 position_m, double variance_m2);
  // The velocity at the end of the `elapsed_s` that was last predicted over.
  void MeasureVelocity(Vec3 velocity_mps, double variance_m2ps2, double elapsed_s);
  // Admits an error in position that has nothing to do with velocity.
  void Loosen(double variance_m2);

  Vec3 position_m() const { return Blend(chance_still_).position_m; }
  Vec3 velocity_mps() const { return Blend(chance_still_).velocity_mps; }
  double variance_m2() const { return Blend(chance_still_).pp; }
  double chance_still() const { return chance_still_; }
  // The least, over both models, of a position's squared distance in standard deviations.
  double Surprise(Vec3 position_m, double variance_m2) const;

  void Visit(StateVisitor& state);

 private:
  struct Model {
    Vec3 position_m;
    Vec3 velocity_mps;
    // The covariance of position and velocity.
    double pp = 0;
    double pv = 0;
    double vv = 0;

    // Each returns the logarithm of the measurement's likelihood.
    double MeasurePosition(Vec3 measured_m, double variance);
    double MeasureVelocity(Vec3 measured_mps, double variance);
    void Visit(StateVisitor& state);
  };

  static Model Mix(const Model& a, const Model& b, double share_of_b);
  Model Blend(double share_still) const { return Mix(moving_, still_, share_still); }
  void Weigh(double log_odds_of_still);

  Model moving_;
  Model still_;
  double chance_still_ = 0.5;
};

}  // namespace afield
