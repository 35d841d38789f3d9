// A circle on the map that a player enters and leaves, without flickering at its edge as the
// position wanders. Keep one flag for each player and fence, and list it in Visit:
//
//   const bool was_inside = inside_;
//   inside_ = fence.Holds(world.PoseAt({1, "head"}, world.now()), was_inside);
//   if (inside_ && !was_inside) world.Raise(Event("arrived", world.EntityOf(1)));
#pragma once

#include "afield/math.h"
#include "afield/tracking.h"

namespace afield {

struct Geofence {
  Vec3 centre_m{};  // Height is ignored.
  double radius_m = 10;

  // A player enters at the radius. They leave only beyond it by three times the tracker's stated
  // error, or by a tenth of the radius if that is more. While their position is not tracked, they
  // stay as they were.
  bool Holds(const TrackedPose& player, bool was_inside) const;
};

}  // namespace afield
