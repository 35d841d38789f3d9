#include "core/physics/pair_contacts.h"

#include <algorithm>

#include "core/physics/lanes.h"

namespace afield {
namespace {

class TriangleLister final : public btTriangleCallback {
 public:
  explicit TriangleLister(std::vector<uint32_t>& indices) : indices_(indices) {}
  void processTriangle(btVector3* /*corners*/, int /*part*/, int index) override {
    indices_.push_back(static_cast<uint32_t>(index));
  }

 private:
  std::vector<uint32_t>& indices_;
};

// Meshes and the ground never meet each other.
bool CanMeet(const btCollisionShape& a, const btCollisionShape& b) {
  return !a.isConcave() || !b.isConcave();
}

size_t NearestOf(std::span<const Gap> points, Vec3 at_m) {
  size_t nearest = 0;
  size_t index = 0;
  double least_m2 = BT_LARGE_FLOAT;
  for (const Gap& point : points) {
    const double apart_m2 = Dot(point.point_m - at_m, point.point_m - at_m);
    nearest = apart_m2 < least_m2 ? index : nearest;
    least_m2 = std::min(least_m2, apart_m2);
    ++index;
  }
  return nearest;
}

}  // namespace

double PairContacts::Find(const PlacedShape& first, const PlacedShape& second,
                          ContactSearch& search) {
  if (first.shape.isCompound() || second.shape.isCompound()) {
    return FindInParts(first, second, search);
  }
  if (!CanMeet(first.shape, second.shape)) return 0;
  search.points.clear();
  double clearance_m = 0;
  if (first.shape.getShapeType() == TRIANGLE_MESH_SHAPE_PROXYTYPE) {
    clearance_m = FindWithMesh(second, first, search);
    for (Gap& point : search.points) point = point.Reversed();
  } else if (second.shape.getShapeType() == TRIANGLE_MESH_SHAPE_PROXYTYPE) {
    clearance_m = FindWithMesh(first, second, search);
  } else {
    clearance_m =
        FindContactPoints(Solid(first.shape, first.transform),
                          Solid(second.shape, second.transform), search.reach_m, search.points);
    KeepBest(search.points, kMostInManifold, search.size_m);
  }
  Store(search);
  return clearance_m;
}

void PairContacts::List(ManifoldList& manifolds) const {
  for (const std::unique_ptr<btPersistentManifold>& manifold : manifolds_) {
    if (manifold) manifolds.push_back(manifold.get());
  }
  for (const std::unique_ptr<PairContacts>& part : parts_) {
    if (part) part->List(manifolds);
  }
}

// Lists the triangles around the shape, and asks the mesh's tree again only when it has left them.
double PairContacts::FindWithMesh(const PlacedShape& convex, const PlacedShape& concave,
                                  ContactSearch& search) {
  const auto& mesh = static_cast<const MeshShape&>(concave.shape);
  const Solid solid(convex.shape, convex.transform);
  const Axes axes = Axes::Of(concave.transform);
  const auto extent = [&](Vec3 axis) { return Dot(solid.Furthest(axis) - axes.origin_m, axis); };
  const Aabb bounds = Aabb{
      -Vec3{extent(-axes.x), extent(-axes.y), extent(-axes.z)},
      {extent(axes.x), extent(axes.y),
       extent(axes.z)}}.Grown(solid.radius_m + search.reach_m);
  if (!listed_.Holds(bounds)) {
    listed_ = bounds.Grown(search.size_m / 4);
    triangles_.clear();
    TriangleLister lister(triangles_);
    mesh.processAllTriangles(&lister, ToBullet(listed_.low_m), ToBullet(listed_.high_m));
  }

  double clearance_m = search.reach_m + listed_.RoomAround(bounds);
  for (const uint32_t index : triangles_) {
    const auto [a_m, b_m, c_m] = mesh.CornersOf(index);
    const double apart_m = bounds.GapTo({Least(Least(a_m, b_m), c_m), Most(Most(a_m, b_m), c_m)});
    clearance_m = std::min(clearance_m, search.reach_m + apart_m);
    if (apart_m > 0) continue;
    search.mesh_contacts.Add(solid, concave.transform, a_m, b_m, c_m, search.reach_m);
  }
  search.mesh_contacts.MoveTo(search.points);
  KeepBest(search.points, kMostManifolds * kMostInManifold, search.size_m);
  return clearance_m;
}

// Splits the first shape if it is a compound, and else the second.
double PairContacts::FindInParts(const PlacedShape& first, const PlacedShape& second,
                                 ContactSearch& search) {
  const bool split_first = first.shape.isCompound();
  const PlacedShape& whole = split_first ? first : second;
  const PlacedShape& other = split_first ? second : first;
  const auto& compound = static_cast<const btCompoundShape&>(whole.shape);
  const Aabb other_bounds = Aabb::Of(other.shape, other.transform);
  parts_.resize(static_cast<size_t>(compound.getNumChildShapes()));
  double least_m = BT_LARGE_FLOAT;
  for (int i = 0; i < compound.getNumChildShapes(); ++i) {
    std::unique_ptr<PairContacts>& contacts = parts_[static_cast<size_t>(i)];
    const btTransform world_from_part = whole.transform * compound.getChildTransform(i);
    const PlacedShape part{*compound.getChildShape(i), world_from_part};
    double clearance_m = Aabb::Of(part.shape, part.transform).GapTo(other_bounds);
    if (clearance_m > search.reach_m) {
      contacts.reset();
    } else if (CanMeet(part.shape, other.shape)) {
      if (!contacts) contacts = std::make_unique<PairContacts>();
      clearance_m = contacts->Find(split_first ? part : first, split_first ? second : part, search);
    }
    least_m = std::min(least_m, clearance_m);
  }
  return least_m;
}

// Replaces the manifolds' points with the search's. Each old point hands its load to the nearest
// new one, so none is lost when a body slides or rolls.
void PairContacts::Store(ContactSearch& search) {
  const std::vector<Gap>& points = search.points;
  if (points.empty()) {
    manifolds_ = {};
    return;
  }
  const auto [first, second] = search.bodies;
  const btTransform& a = first->getWorldTransform();
  const btTransform& b = second->getWorldTransform();
  const Vec3 centre_m = FromBullet(a.getOrigin());
  std::array<Lanes, kMostManifolds * kMostInManifold> loads{};
  for (const std::unique_ptr<btPersistentManifold>& manifold : manifolds_) {
    for (int j = 0; manifold && j < manifold->getNumContacts(); ++j) {
      const btManifoldPoint& old = manifold->getContactPoint(j);
      const size_t heir =
          points.size() == 1
              ? 0
              : NearestOf(points, FromBullet(old.m_positionWorldOnB) + (centre_m - centre_m_));
      if (Dot(points[heir].normal, FromBullet(old.m_normalWorldOnB)) < 0.8) continue;
      loads[heir] += Packed(FrictionOf(old), old.m_appliedImpulse);
    }
  }
  centre_m_ = centre_m;

  for (size_t i = 0; i < kMostManifolds; ++i) {
    if (i * kMostInManifold >= points.size()) {
      manifolds_[i].reset();
    } else if (!manifolds_[i]) {
      manifolds_[i] = std::make_unique<btPersistentManifold>(
          first, second, 0, /*contactBreakingThreshold=*/2 * search.reach_m, BT_LARGE_FLOAT);
    }
  }
  for (size_t i = 0; i < points.size(); ++i) {
    btPersistentManifold& manifold = *manifolds_[i / kMostInManifold];
    const auto index = static_cast<int>(i % kMostInManifold);
    if (index == 0) search.manifolds.push_back(&manifold);
    manifold.setNumContacts(index + 1);
    btManifoldPoint& point = manifold.getContactPoint(index);
    const Gap& gap = points[i];
    point.m_positionWorldOnA = ToBullet(gap.point_m + gap.normal * gap.distance_m);
    point.m_positionWorldOnB = ToBullet(gap.point_m);
    if (!search.rolling) {
      point.m_localPointA = (point.m_positionWorldOnA - a.getOrigin()) * a.getBasis();
      point.m_localPointB = (point.m_positionWorldOnB - b.getOrigin()) * b.getBasis();
    }
    point.m_normalWorldOnB = ToBullet(gap.normal);
    point.m_distance1 = gap.distance_m;
    SetImpulses(point, loads[i][3], Unpacked(loads[i]));
  }
}

}  // namespace afield
