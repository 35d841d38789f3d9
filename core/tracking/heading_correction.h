#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// The part of a rotation that is about the vertical.
double TwistAboutUp(const Quat& q);
// What is left of an error of heading that is being eased away, after some time.
double EasedToZero(double error_rad, double elapsed_s);

// What must be added to the yaw of a compass or an IMU. It changes smoothly, except when set.
class HeadingCorrection {
 public:
  // Each gives the whole correction that its evidence asks for.
  void FromMarker(Time now, double yaw_rad);
  void FromCourse(Time now, double yaw_rad, double walked_m);
  // A guess for a sensor whose north is arbitrary. It takes effect at once, until there is
  // evidence.
  void Seed(double yaw_rad);
  // The sensor has found north for itself, so the guess and the course have no more to say.
  void FindNorth();
  // By the player's own word, which takes effect at once and lasts.
  void TurnBy(double yaw_rad);

  // Away from markers, a sensor that knows north gradually gets its own way again.
  void Advance(Time now, double tick_s, bool knows_north);

  const Quat& rotation() const { return rotation_; }
  // What the rotation is on its way to.
  Quat target() const { return Quat::FromYawPitchRoll(target_rad_); }
  // Whether anything has ever said where north is.
  bool informed() const { return sighted_.has_value() || walked_; }
  bool seeded() const { return by_course_; }

  void Visit(StateVisitor& state);

 private:
  bool SightedWithin(Time now, double seconds) const;
  // The target is as sure as a long walk would make it.
  void Confirm();

  double settled_rad_ = 0;
  double target_rad_ = 0;
  double applied_rad_ = 0;
  Quat rotation_;
  std::optional<Time> sighted_;
  int sightings_ = 0;  // In the present run of them.
  Vec3 course_m_;      // The way walked of late, as seen from the sensor.
  bool walked_ = false;
  bool by_course_ = false;
};

}  // namespace afield
