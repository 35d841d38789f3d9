// Pedestrian dead reckoning: carries a position on from the last fix by what an IMU feels. The
// Locator gives it the fixes that are believed, and follows it whenever it is usable.
#pragma once

#include <optional>

#include "afield/sample.h"
#include "core/tracking/fix_noise.h"
#include "core/tracking/gait_fit.h"
#include "core/tracking/inertial/pedometer.h"

namespace afield {

// One accelerometer reading, in a level frame whose north is the IMU's own.
struct BodyMotion {
  StreamId stream = 0;
  Time time;
  Vec3 acceleration_mps2;  // Without gravity.
  Quat orientation;        // Of the body.
  bool knows_north = false;
};

// A Kalman filter of position and velocity, with the same variances on both axes. Velocity changes
// as the steps' does or, where precise fixes have shown that it can be trusted, as the acceleration
// says. Either way it is drawn back towards the steps', so that it cannot drift.
class Reckoner {
 public:
  void Add(const BodyMotion& motion);
  // Unless it `follows_on`, the distance from the last fix is not one that the player has walked.
  void Add(const PlaceFix& fix, const FixTrust& trust, bool follows_on);

  bool IsUsable(Time now) const;
  Vec3 PositionAt(Time when) const;
  Vec3 velocity_mps() const { return velocity_mps_; }
  bool standing() const { return pedometer_.speed_mps() == 0; }
  // One sigma of the error that has built up since the last fix.
  double drift_m() const;

  void Visit(StateVisitor& state);

 private:
  // Where each account of the walk stood at one fix.
  struct Mark {
    Time time;
    Vec3 fixed_m;
    Vec3 stepped_m;
    Vec3 inertial_m;

    void Visit(StateVisitor& state);
  };

  bool Feels(Time now) const;
  Vec3 Facing(const Quat& orientation);
  void Predict(Vec3 gained_mps, Vec3 pace_mps, double elapsed_s);
  // Of `of_position` times the position, plus `of_velocity` times the velocity.
  void Measure(double of_position, double of_velocity, Vec3 measured, double variance);
  void LearnFrom(const PlaceFix& fix, const FixTrust& trust);

  StreamId stream_ = 0;
  std::optional<Time> time_;  // Of the newest motion, and of the estimate.
  bool knows_north_ = false;
  bool upside_down_ = false;
  Pedometer pedometer_;
  // In the IMU's frame.
  Vec3 pace_mps_;
  Vec3 stepped_m_;
  Vec3 inertial_mps_;
  Vec3 inertial_m_;
  std::optional<Mark> mark_;
  GaitFit gait_;

  bool placed_ = false;
  Vec3 position_m_;
  Vec3 velocity_mps_;
  double pp_ = 0;
  double pv_ = 0;
  double vv_ = 0;
  double unfixed_s_ = 0;
  double unfixed_m_ = 0;
};

}  // namespace afield
