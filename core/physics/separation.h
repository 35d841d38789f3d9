// How far apart two convex solids are. Spheres, capsules, boxes, small hulls and triangles have
// closed forms. Cylinders, large hulls and capsules that are run through go to Bullet's GJK and
// EPA.
#pragma once

#include "core/physics/solid.h"

namespace afield {

// Between a first shape and a second.
struct Gap {
  double distance_m = 0;  // Negative where they overlap.
  Vec3 point_m{};         // On the second.
  Vec3 normal{};          // Out of the second.

  Gap Reversed() const { return {distance_m, point_m + normal * distance_m, -normal}; }
};

// The gap along a direction that parts the two, or along which they overlap least.
struct Separation : Gap {
  // If not, the solids may be further apart than this, and the point may lie beside the second.
  bool exact = true;
};

// It stops at the first direction that shows them more than `enough_m` apart.
Separation Separate(const Solid& first, const Solid& second, double enough_m);
// Always exact, and slower for two polytopes.
Gap ExactGap(const Solid& first, const Solid& second);

// The point of each segment that is nearest to the other.
struct NearestPoints {
  Vec3 first_m;
  Vec3 second_m;
};
NearestPoints BetweenSegments(Vec3 first_m, Vec3 first_along_m, Vec3 second_m, Vec3 second_along_m);

}  // namespace afield
