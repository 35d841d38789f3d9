// Bullet's dispatcher, with our own algorithms registered for every pair of shapes. They keep
// Bullet's manifolds, but make one only while there is contact, and fill it afresh from
// contact_points.h.
#pragma once

#include <array>
#include <memory>
#include <vector>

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

// What an algorithm is told, and what it finds. It adds its manifolds to the dispatcher's list.
struct PairFindings final : btManifoldResult {
  double reach_m = 0;
  bool rolling = false;    // The points will not be refreshed, so they need no local positions.
  double size_m = 0;       // Of the smaller body.
  double clearance_m = 0;  // The shapes are at least this far apart.
};

class Dispatcher final : public btCollisionDispatcher {
 public:
  explicit Dispatcher(btCollisionConfiguration* configuration);

  // Takes the algorithm that findAlgorithm gave, or null.
  void Destroy(btCollisionAlgorithm*& algorithm);

  // The manifolds that have been found or refreshed since this was last cleared.
  btManifoldArray step_manifolds;
  // For the algorithms, within one call.
  std::vector<Gap> new_points;
  MeshContacts mesh_contacts;

 private:
  template <typename Algorithm>
  struct Factory final : btCollisionAlgorithmCreateFunc {
    btCollisionAlgorithm* CreateCollisionAlgorithm(
        btCollisionAlgorithmConstructionInfo& info, const btCollisionObjectWrapper* /*first*/,
        const btCollisionObjectWrapper* /*second*/) override {
      return new (info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(Algorithm)))
          Algorithm(info);
    }
  };
  class ManifoldAlgorithm;
  class ConvexAlgorithm;
  class MeshAlgorithm;
  class CompoundAlgorithm;

  std::array<std::unique_ptr<btCollisionAlgorithmCreateFunc>, 3> factories_;
};

// The room that Bullet's pool must give each algorithm.
inline constexpr int kAlgorithmBytes = 160;

}  // namespace afield
