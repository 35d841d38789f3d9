// Distances to capsules, for explaining misses and for targets that move during a tick.
#pragma once

#include <optional>

#include "afield/cast.h"

namespace afield::shooter {

inline HitCapsule Placed(const Pose& pose, const HitCapsule& capsule) {
  return {pose * capsule.from_m, pose * capsule.to_m, capsule.radius_m};
}

inline Vec3 CentreOf(const HitCapsule& capsule) { return Lerp(capsule.from_m, capsule.to_m, 0.5); }

struct Approach {
  double gap_m = 0;  // To the capsule's surface. Negative inside it.
  double share = 0;  // How far along the segment, from 0 to 1.
};

// Where the segment comes nearest to the capsule.
Approach NearestApproach(Vec3 from_m, Vec3 to_m, const HitCapsule& capsule);

// A ball goes from `from_m` to `to_m` while a capsule changes steadily from `before` to `after`.
// Returns the share of that time at which they first touch, to a millimetre of travel.
std::optional<double> FirstTouch(Vec3 from_m, Vec3 to_m, double radius_m, const HitCapsule& before,
                                 const HitCapsule& after);

}  // namespace afield::shooter
