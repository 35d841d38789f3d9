// Distances between shapes, which casts, sweeps and touches are all built on.
#pragma once

#include <optional>

#include "core/physics/body.h"

namespace afield {

// Between a first shape and a second.
struct Gap {
  double distance_m = 0;  // Negative where they overlap.
  Vec3 point_m{};         // On the second.
  Vec3 normal{};          // Out of the second.

  Gap Reversed() const { return {distance_m, point_m + normal * distance_m, -normal}; }
};

// The second shape is convex, or the ground's plane.
Gap GapBetween(const btConvexShape& first, const btTransform& world_from_first,
               const btCollisionShape& second, const btTransform& world_from_second);

// Whether the bodies, where they are now, come within that distance of each other.
bool AreWithin(const Body& first, const Body& second, double distance_m);

struct Meeting {
  double fraction = 0;  // Of both paths.
  Gap gap{};
};

enum class SweptShape : uint8_t {
  kWhole,
  // Only the balls inside the parts, and only while they move further in. Bodies that already touch
  // can then slide and tumble, but not pass through each other.
  kCore,
};

// When two bodies first overlap, by a little, as both follow their paths.
std::optional<Meeting> FirstMeeting(const Body& first, const Body& second, SweptShape swept);

// Calls `visit` with each triangle of a mesh that it is given to.
template <typename Visitor>
class TriangleVisitor final : public btTriangleCallback {
 public:
  explicit TriangleVisitor(Visitor visit) : visit_(visit) {}

  void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
    btTriangleShape triangle(corners[0], corners[1], corners[2]);
    triangle.setMargin(0);
    visit_(triangle);
  }

 private:
  Visitor visit_;
};

}  // namespace afield
