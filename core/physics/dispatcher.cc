#include "core/physics/dispatcher.h"

#include <algorithm>
#include <utility>

#include "core/physics/collider.h"
#include "core/physics/lanes.h"

namespace afield {
namespace {

// A mesh may be a body's floor and its wall, and a rough one bears at more points than a flat one.
constexpr size_t kMostManifolds = 2;

class TriangleLister final : public btTriangleCallback {
 public:
  explicit TriangleLister(std::vector<uint32_t>& indices) : indices_(indices) {}
  void processTriangle(btVector3* /*corners*/, int /*part*/, int index) override {
    indices_.push_back(static_cast<uint32_t>(index));
  }

 private:
  std::vector<uint32_t>& indices_;
};

}  // namespace

class Dispatcher::ManifoldAlgorithm : public btCollisionAlgorithm {
 public:
  using btCollisionAlgorithm::btCollisionAlgorithm;
  ~ManifoldAlgorithm() override { Keep(0); }

  btScalar calculateTimeOfImpact(btCollisionObject* /*first*/, btCollisionObject* /*second*/,
                                 const btDispatcherInfo& /*info*/,
                                 btManifoldResult* /*result*/) override {
    return 1;
  }

  void getAllContactManifolds(btManifoldArray& manifolds) override {
    for (size_t i = 0; i < count_; ++i) manifolds.push_back(manifolds_[i]);
  }

 protected:
  Dispatcher& dispatcher() const { return *static_cast<Dispatcher*>(m_dispatcher); }

  // Replaces the manifolds' points with the dispatcher's. Each old point hands its load to the
  // nearest new one, so none is lost when a body slides or rolls.
  void Store(const btCollisionObject* first, const btCollisionObject* second,
             const PairFindings& findings) {
    const std::vector<Gap>& points = dispatcher().new_points;
    if (points.empty()) return Keep(0);
    const btTransform& a = first->getWorldTransform();
    const btTransform& b = second->getWorldTransform();
    const Vec3 centre_m = FromBullet(a.getOrigin());
    std::array<Lanes, kMostManifolds * kMostInManifold> loads{};
    for (size_t i = 0; i < count_; ++i) {
      for (int j = 0; j < manifolds_[i]->getNumContacts(); ++j) {
        const btManifoldPoint& old = manifolds_[i]->getContactPoint(j);
        const size_t heir = points.size() == 1 ? 0 : Nearest(old, centre_m - centre_m_);
        if (Dot(points[heir].normal, FromBullet(old.m_normalWorldOnB)) < 0.8) continue;
        loads[heir] += Packed(FrictionOf(old), old.m_appliedImpulse);
      }
    }
    centre_m_ = centre_m;

    const size_t needed = (points.size() + kMostInManifold - 1) / kMostInManifold;
    Keep(needed);
    for (; count_ < needed; ++count_) {
      manifolds_[count_] = m_dispatcher->getNewManifold(first, second);
      manifolds_[count_]->setContactBreakingThreshold(2 * findings.reach_m);
    }
    for (size_t i = 0; i < points.size(); ++i) {
      btPersistentManifold& manifold = *manifolds_[i / kMostInManifold];
      const auto index = static_cast<int>(i % kMostInManifold);
      if (index == 0) dispatcher().step_manifolds.push_back(&manifold);
      manifold.setNumContacts(index + 1);
      btManifoldPoint& point = manifold.getContactPoint(index);
      const Gap& gap = points[i];
      point.m_positionWorldOnA = ToBullet(gap.point_m + gap.normal * gap.distance_m);
      point.m_positionWorldOnB = ToBullet(gap.point_m);
      if (!findings.rolling) {
        point.m_localPointA = (point.m_positionWorldOnA - a.getOrigin()) * a.getBasis();
        point.m_localPointB = (point.m_positionWorldOnB - b.getOrigin()) * b.getBasis();
      }
      point.m_normalWorldOnB = ToBullet(gap.normal);
      point.m_distance1 = gap.distance_m;
      SetImpulses(point, loads[i][3], Unpacked(loads[i]));
    }
  }

 private:
  size_t Nearest(const btManifoldPoint& old, Vec3 moved_m) const {
    const Vec3 at_m = FromBullet(old.m_positionWorldOnB) + moved_m;
    size_t nearest = 0;
    size_t index = 0;
    double least_m2 = BT_LARGE_FLOAT;
    for (const Gap& point : dispatcher().new_points) {
      const double apart_m2 = Dot(point.point_m - at_m, point.point_m - at_m);
      nearest = apart_m2 < least_m2 ? index : nearest;
      least_m2 = std::min(least_m2, apart_m2);
      ++index;
    }
    return nearest;
  }

  void Keep(size_t count) {
    while (count_ > count) m_dispatcher->releaseManifold(manifolds_[--count_]);
  }

  std::array<btPersistentManifold*, kMostManifolds> manifolds_{};
  size_t count_ = 0;
  Vec3 centre_m_;  // Of the first body, when the points were stored.
};

// Two convex shapes, or one and the ground.
class Dispatcher::ConvexAlgorithm final : public ManifoldAlgorithm {
 public:
  using ManifoldAlgorithm::ManifoldAlgorithm;

  void processCollision(const btCollisionObjectWrapper* first,
                        const btCollisionObjectWrapper* second, const btDispatcherInfo& /*info*/,
                        btManifoldResult* result) override {
    auto& findings = static_cast<PairFindings&>(*result);
    std::vector<Gap>& found = dispatcher().new_points;
    found.clear();
    findings.clearance_m = FindContactPoints(
        Solid(*first->getCollisionShape(), first->getWorldTransform()),
        Solid(*second->getCollisionShape(), second->getWorldTransform()), findings.reach_m, found);
    KeepBest(found, kMostInManifold, findings.size_m);
    Store(first->getCollisionObject(), second->getCollisionObject(), findings);
  }
};

// A convex shape and a mesh, in either order. It lists the triangles around the shape, and asks the
// mesh's tree again only when the shape has left them.
class Dispatcher::MeshAlgorithm final : public ManifoldAlgorithm {
 public:
  using ManifoldAlgorithm::ManifoldAlgorithm;

  void processCollision(const btCollisionObjectWrapper* first,
                        const btCollisionObjectWrapper* second, const btDispatcherInfo& /*info*/,
                        btManifoldResult* result) override {
    auto& findings = static_cast<PairFindings&>(*result);
    const bool mesh_is_first = first->getCollisionShape()->isConcave();
    const btCollisionObjectWrapper& convex = mesh_is_first ? *second : *first;
    const btCollisionObjectWrapper& concave = mesh_is_first ? *first : *second;
    const auto& mesh = static_cast<const MeshShape&>(*concave.getCollisionShape());
    const btTransform& world_from_mesh = concave.getWorldTransform();
    const Solid solid(*convex.getCollisionShape(), convex.getWorldTransform());
    const Axes axes = Axes::Of(world_from_mesh);
    const auto extent = [&](Vec3 axis) { return Dot(solid.Furthest(axis) - axes.origin_m, axis); };
    const Aabb bounds = Aabb{
        -Vec3{extent(-axes.x), extent(-axes.y), extent(-axes.z)},
        {extent(axes.x), extent(axes.y),
         extent(axes.z)}}.Grown(solid.radius_m + findings.reach_m);
    if (!listed_.Holds(bounds)) {
      listed_ = bounds.Grown(findings.size_m / 4);
      triangles_.clear();
      TriangleLister lister(triangles_);
      mesh.processAllTriangles(&lister, ToBullet(listed_.low_m), ToBullet(listed_.high_m));
    }

    findings.clearance_m = findings.reach_m + listed_.RoomAround(bounds);
    for (const uint32_t index : triangles_) {
      const auto [a_m, b_m, c_m] = mesh.CornersOf(index);
      const double apart_m = bounds.GapTo({Least(Least(a_m, b_m), c_m), Most(Most(a_m, b_m), c_m)});
      findings.clearance_m = std::min(findings.clearance_m, findings.reach_m + apart_m);
      if (apart_m > 0) continue;
      dispatcher().mesh_contacts.Add(solid, world_from_mesh, a_m, b_m, c_m, findings.reach_m);
    }
    std::vector<Gap>& found = dispatcher().new_points;
    found.clear();
    dispatcher().mesh_contacts.MoveTo(found);
    KeepBest(found, kMostManifolds * kMostInManifold, findings.size_m);
    if (mesh_is_first) {
      for (Gap& point : found) point = point.Reversed();
    }
    Store(first->getCollisionObject(), second->getCollisionObject(), findings);
  }

 private:
  Aabb listed_{{1, 1, 1}, {}};  // In the mesh's frame. At first it holds nothing.
  std::vector<uint32_t> triangles_;
};

// Splits the first shape if it is a compound, and else the second. Unlike Bullet's own, it keeps
// the contacts of parts that are near but apart.
class Dispatcher::CompoundAlgorithm final : public ManifoldAlgorithm {
 public:
  using ManifoldAlgorithm::ManifoldAlgorithm;
  ~CompoundAlgorithm() override {
    for (btCollisionAlgorithm*& child : children_) dispatcher().Destroy(child);
  }

  void processCollision(const btCollisionObjectWrapper* first,
                        const btCollisionObjectWrapper* second, const btDispatcherInfo& info,
                        btManifoldResult* result) override {
    auto& findings = static_cast<PairFindings&>(*result);
    const bool split_first = first->getCollisionShape()->isCompound();
    const btCollisionObjectWrapper& whole = split_first ? *first : *second;
    const btCollisionObjectWrapper& other = split_first ? *second : *first;
    const auto& compound = static_cast<const btCompoundShape&>(*whole.getCollisionShape());
    const Aabb other_bounds = Aabb::Of(*other.getCollisionShape(), other.getWorldTransform());
    children_.resize(static_cast<size_t>(compound.getNumChildShapes()));
    double clearance_m = BT_LARGE_FLOAT;
    for (int i = 0; i < compound.getNumChildShapes(); ++i) {
      btCollisionAlgorithm*& child = children_[static_cast<size_t>(i)];
      const btTransform world_from_part = whole.getWorldTransform() * compound.getChildTransform(i);
      const btCollisionShape* shape = compound.getChildShape(i);
      findings.clearance_m = Aabb::Of(*shape, world_from_part).GapTo(other_bounds);
      if (findings.clearance_m > findings.reach_m) {
        dispatcher().Destroy(child);
      } else {
        const btCollisionObjectWrapper part(&whole, shape, whole.getCollisionObject(),
                                            world_from_part, -1, i);
        const btCollisionObjectWrapper* a = split_first ? &part : first;
        const btCollisionObjectWrapper* b = split_first ? second : &part;
        if (!child) child = m_dispatcher->findAlgorithm(a, b, nullptr, BT_CONTACT_POINT_ALGORITHMS);
        child->processCollision(a, b, info, result);
      }
      clearance_m = std::min(clearance_m, findings.clearance_m);
    }
    findings.clearance_m = clearance_m;
  }

  void getAllContactManifolds(btManifoldArray& manifolds) override {
    for (btCollisionAlgorithm* child : children_) {
      if (child) child->getAllContactManifolds(manifolds);
    }
  }

 private:
  std::vector<btCollisionAlgorithm*> children_;
};

// Meshes and the ground never meet each other, for which Bullet has an algorithm that does nothing.
Dispatcher::Dispatcher(btCollisionConfiguration* configuration)
    : btCollisionDispatcher(configuration),
      factories_{std::make_unique<Factory<ConvexAlgorithm>>(),
                 std::make_unique<Factory<MeshAlgorithm>>(),
                 std::make_unique<Factory<CompoundAlgorithm>>()} {
  static_assert(std::max(sizeof(MeshAlgorithm), sizeof(CompoundAlgorithm)) <= kAlgorithmBytes);
  setDispatcherFlags(0);
  const auto both_ways = [this](int first, int second, size_t factory) {
    registerCollisionCreateFunc(first, second, factories_[factory].get());
    registerCollisionCreateFunc(second, first, factories_[factory].get());
  };
  constexpr std::array kConvex = {BOX_SHAPE_PROXYTYPE, CONVEX_HULL_SHAPE_PROXYTYPE,
                                  CYLINDER_SHAPE_PROXYTYPE, CAPSULE_SHAPE_PROXYTYPE,
                                  SPHERE_SHAPE_PROXYTYPE};
  for (const int first : kConvex) {
    for (const int second : kConvex) both_ways(first, second, 0);
    both_ways(first, STATIC_PLANE_PROXYTYPE, 0);
    both_ways(first, TRIANGLE_MESH_SHAPE_PROXYTYPE, 1);
  }
  for (int type = 0; type < MAX_BROADPHASE_COLLISION_TYPES; ++type) {
    both_ways(COMPOUND_SHAPE_PROXYTYPE, type, 2);
  }
}

void Dispatcher::Destroy(btCollisionAlgorithm*& algorithm) {
  if (algorithm == nullptr) return;
  algorithm->~btCollisionAlgorithm();
  freeCollisionAlgorithm(std::exchange(algorithm, nullptr));
}

}  // namespace afield
