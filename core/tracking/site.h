#pragma once

#include <optional>

#include "afield/geodesy.h"
#include "afield/level.h"
#include "afield/state.h"
#include "core/tracking/rig.h"

namespace afield {

// How the level lies on the real world.
//
// Sensors report in the real frame: east, north and up from where play begins, or a tracked room's
// own axes. A level is flat, so the Earth is laid on it like a map: a place's height is no part of
// its position, and the ground never curves away.
class Site {
 public:
  explicit Site(const Anchor& anchor);

  // The first place asked about becomes the start of a level that has no place on Earth.
  Vec3 Locate(const Geodetic& place);
  // The horizontal unit vector of a course there, once the place has been located.
  Vec3 DirectionAt(const Geodetic& place, double course_rad) const;
  // Missing if the marker has a place on Earth and the level has none yet.
  std::optional<Pose> RealFromMarker(const SurveyedMarker& marker);
  std::optional<Geodetic> ToGeodetic(Vec3 level_m) const;

  // Whether the level is still to be turned to the first known heading.
  bool awaits_heading() const { return anchor_.start_yaw_rad && !turned_; }
  // `outdoors_m` is where the head is, if it is located on Earth and not in a room.
  void TurnTo(double heading_rad, std::optional<Vec3> outdoors_m);
  // To the level's axes, from its start.
  const Pose& start_from_real() const { return start_from_real_; }

  void Visit(StateVisitor& state);

 private:
  // The real frame's origin, in `frame_`.
  Vec3 StartInFrame() const { return anchor_.origin ? Horizontal(anchor_.start_m) : Vec3{}; }
  Vec3 OnMap(const Geodetic& place) const;

  Anchor anchor_;
  std::optional<LocalFrame> frame_;
  bool turned_ = false;
  Pose start_from_real_;
};

}  // namespace afield
