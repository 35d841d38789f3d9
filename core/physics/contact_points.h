// All the points at which two solids touch, found at once. Bullet's own algorithms find one in each
// step and remember the last few. Those are lost while a body slides and when the caches are
// rebuilt, and a body on one point rocks and sinks.
#pragma once

#include <span>
#include <vector>

#include "core/physics/separation.h"

namespace afield {

inline constexpr size_t kMostInManifold = MANIFOLD_CACHE_SIZE;

// Appends the points that are within `reach_m`, and returns no more than the solids' distance.
double FindContactPoints(const Solid& first, const Solid& second, double reach_m,
                         std::vector<Gap>& points);

// The middle of where two solids touch, given how they were found to be separated.
Gap MiddleOfContact(const Solid& first, const Solid& second, const Separation& separation);

// Finds a solid's contacts with the triangles of one mesh, without those at the seams of a flat
// stretch, which would catch a body that slides over them.
class MeshContacts {
 public:
  void Add(const Solid& solid, const btTransform& world_from_mesh, Vec3 a_m, Vec3 b_m, Vec3 c_m,
           double reach_m);
  // Appends what has been found, and starts afresh.
  void MoveTo(std::vector<Gap>& points);

 private:
  std::vector<Gap> on_faces_;
  std::vector<Gap> on_edges_;
};

// Keeps at most that many: the deepest, and those that add most to the ones kept before.
void KeepBest(std::vector<Gap>& points, size_t most, double size_m);

}  // namespace afield
