#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// The part of a rotation that is about the vertical.
double TwistAboutUp(const Quat& q);

// What must be added to the yaw of a compass or an IMU. It changes smoothly, except when set.
class HeadingCorrection {
 public:
  // Each gives the whole correction that its evidence asks for.
  void FromMarker(Time now, double yaw_rad);
  void FromCourse(Time now, double yaw_rad, double tick_s);
  // By the player's own word, which takes effect at once and lasts.
  void TurnBy(double yaw_rad);

  // Away from markers, a sensor that knows north gradually gets its own way again.
  void Advance(Time now, double tick_s, bool knows_north);

  const Quat& rotation() const { return rotation_; }
  // What the rotation is on its way to.
  Quat target() const { return Quat::FromYawPitchRoll(target_rad_); }
  // Whether anything has ever said where north is.
  bool informed() const { return sighted_.has_value() || walked_s_ > 0; }

  void Visit(StateVisitor& state);

 private:
  bool SightedWithin(Time now, double seconds) const;

  double settled_rad_ = 0;
  double target_rad_ = 0;
  double applied_rad_ = 0;
  Quat rotation_;
  std::optional<Time> sighted_;
  int sightings_ = 0;  // In the present run of them.
  double walked_s_ = 0;
  bool by_course_ = false;
};

}  // namespace afield
