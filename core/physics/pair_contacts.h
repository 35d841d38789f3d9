// The contacts of one pair of bodies. They are kept in Bullet's manifolds, which exist only while
// there is contact, and are filled afresh from contact_points.h.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include "core/physics/collider.h"
#include "core/physics/contact_points.h"

namespace afield {

// Contact points are kept out to a fiftieth of the smaller body's size, within these limits. The
// least is more than gravity moves a marble in a step, so that it does not lose its floor.
inline constexpr double kLeastContactReachM = 0.002;
inline constexpr double kMostContactReachM = 0.02;

// Bullet's points are large, so the friction impulse is kept in fields beside the normal one.
inline Vec3 FrictionOf(const btManifoldPoint& point) {
  return {point.m_appliedImpulseLateral1, point.m_appliedImpulseLateral2, point.m_prevRHS};
}
inline void SetImpulses(btManifoldPoint& point, double normal_ns, Vec3 friction_ns) {
  point.m_appliedImpulse = normal_ns;
  point.m_appliedImpulseLateral1 = friction_ns.x;
  point.m_appliedImpulseLateral2 = friction_ns.y;
  point.m_prevRHS = friction_ns.z;
}

// A heap's manifolds are far too large for a CPU's nearer caches.
inline void PrefetchContacts(const btPersistentManifold& manifold) {
  const btManifoldPoint& point = manifold.getContactPoint(0);
  __builtin_prefetch(&point + kMostInManifold);  // Its bodies and count.
  __builtin_prefetch(&manifold.m_companionIdA);
  __builtin_prefetch(&point.m_positionWorldOnB);
  __builtin_prefetch(&point.m_normalWorldOnB);
  __builtin_prefetch(&point.m_appliedImpulse);
}

inline void PrefetchAhead(std::span<btPersistentManifold* const> manifolds, size_t at) {
  constexpr size_t kAhead = 8;
  if (at + kAhead < manifolds.size()) PrefetchContacts(*manifolds[at + kAhead]);
}

using ManifoldList = std::vector<btPersistentManifold*>;

// What a search is told, and where it works and adds what it finds. One serves every pair.
struct ContactSearch {
  std::array<const btCollisionObject*, 2> bodies{};
  double reach_m = 0;
  double size_m = 0;     // Of the smaller body.
  bool rolling = false;  // The points will not be refreshed, so they need no local positions.

  ManifoldList manifolds;  // All that have been found or refreshed in this step.
  std::vector<Gap> points;
  MeshContacts mesh_contacts;
};

// A body's shape, or one part of it.
struct PlacedShape {
  const btCollisionShape& shape;
  const btTransform& transform;
};

class PairContacts {
 public:
  // Always takes the same two shapes, and returns no more than their distance.
  double Find(const PlacedShape& first, const PlacedShape& second, ContactSearch& search);
  // Appends the manifolds that were last found.
  void List(ManifoldList& manifolds) const;

 private:
  // A mesh may be a body's floor and its wall, and a rough one bears at more points than a flat
  // one.
  static constexpr size_t kMostManifolds = 2;

  double FindWithMesh(const PlacedShape& convex, const PlacedShape& concave, ContactSearch& search);
  double FindInParts(const PlacedShape& first, const PlacedShape& second, ContactSearch& search);
  void Store(ContactSearch& search);

  std::array<std::unique_ptr<btPersistentManifold>, kMostManifolds> manifolds_;
  Vec3 centre_m_;  // Of the first body, when the points were stored.
  std::vector<std::unique_ptr<PairContacts>> parts_;  // Of a compound. Null for those far apart.
  Aabb listed_{{1, 1, 1}, {}};  // In a mesh's frame. At first it holds nothing.
  std::vector<uint32_t> triangles_;
};

}  // namespace afield
