#include "core/physics/face_contacts.h"

#include <algorithm>
#include <optional>

#include "core/physics/face.h"
#include "core/physics/gap.h"

namespace afield {
namespace {

// Points whose depths differ by less are level with each other.
constexpr double kLevelM = 0.0002;
// A shape that is no deeper than this in a triangle's plane meets only its face. Its edges would
// catch a body that slides from one triangle to the next.
constexpr double kSkimM = 0.0015;
// The cosine within which a face is taken to be what the other shape rests on.
constexpr double kFacing = 0.999;

// Where a convex shape meets a flat face of another.
struct Footprint {
  Vec3 origin_m;  // On the flat face.
  Vec3 normal;    // Out of it.
  Face corners;   // Of the convex shape.
  std::optional<Vec3> deepest_m;

  double DistanceOf(Vec3 point_m) const { return Dot(point_m - origin_m, normal); }
};

const btConvexShape& ConvexOf(const btCollisionObjectWrapper& object) {
  return static_cast<const btConvexShape&>(*object.getCollisionShape());
}

Face FaceOf(const btCollisionObjectWrapper& object, Vec3 direction) {
  return Face::Towards(ConvexOf(object), object.getWorldTransform(), direction);
}

Vec3 FurthestOf(const btCollisionObjectWrapper& object, Vec3 direction) {
  const btTransform& world_from_shape = object.getWorldTransform();
  return FromBullet(world_from_shape(ConvexOf(object).localGetSupportingVertex(
      ToBullet(direction) * world_from_shape.getBasis())));
}

// Bullet keeps four points. These include the deepest, and span as much as they can.
void ReduceToFour(Footprint& print) {
  if (print.corners.size() <= 4) return;
  const auto best = [&print](auto score) {
    const Vec3* found = print.corners.begin();
    for (const Vec3& corner_m : print.corners) {
      if (score(corner_m) > score(*found) + kLevelM) found = &corner_m;
    }
    return *found;
  };
  const Vec3 deepest_m = best([&](Vec3 at_m) { return -print.DistanceOf(at_m); });
  const Vec3 opposite_m = best([&](Vec3 at_m) { return Distance(at_m, deepest_m); });
  const Vec3 across = Normalized(Cross(print.normal, opposite_m - deepest_m));
  const Vec3 left_m = best([&](Vec3 at_m) { return Dot(at_m - deepest_m, across); });
  const Vec3 right_m = best([&](Vec3 at_m) { return Dot(deepest_m - at_m, across); });
  print.corners.KeepIf([&](Vec3 at_m) {
    return at_m == deepest_m || at_m == opposite_m || at_m == left_m || at_m == right_m;
  });
}

// Bullet wants each point on the second shape, with the normal out of that.
void Report(Footprint print, bool flat_is_second, btManifoldResult& result) {
  const double threshold_m = result.getPersistentManifold()->getContactBreakingThreshold();
  print.corners.KeepIf([&](Vec3 corner_m) { return print.DistanceOf(corner_m) <= threshold_m; });
  ReduceToFour(print);
  const auto add = [&](Vec3 point_m) {
    const double distance_m = print.DistanceOf(point_m);
    result.addContactPoint(ToBullet(flat_is_second ? print.normal : -print.normal),
                           ToBullet(flat_is_second ? point_m - print.normal * distance_m : point_m),
                           distance_m);
  };
  for (const Vec3& corner_m : print.corners) {
    add(corner_m);
    if (print.deepest_m &&
        print.DistanceOf(corner_m) < print.DistanceOf(*print.deepest_m) + kLevelM) {
      print.deepest_m.reset();
    }
  }
  if (print.deepest_m) add(*print.deepest_m);
}

Footprint OnGround(const btCollisionObjectWrapper& body, const btCollisionObjectWrapper& ground) {
  return {FromBullet(ground.getWorldTransform().getOrigin()), kUp, FaceOf(body, -kUp),
          FurthestOf(body, -kUp)};
}

// Missing if the body reaches through the triangle's plane.
std::optional<Footprint> Skimming(const btCollisionObjectWrapper& body,
                                  const btCollisionObjectWrapper& triangle) {
  const btVector3& corner = static_cast<const btTriangleShape&>(ConvexOf(triangle)).m_vertices1[0];
  const Vec3 corner_m = FromBullet(triangle.getWorldTransform()(corner));
  const Face flat = FaceOf(triangle, FromBullet(body.getWorldTransform().getOrigin()) - corner_m);
  if (flat.normal() == Vec3{}) return Footprint{};
  const Vec3 deepest_m = FurthestOf(body, -flat.normal());
  if (Dot(deepest_m - corner_m, flat.normal()) < -kSkimM) return std::nullopt;
  Footprint print{corner_m, flat.normal(), FaceOf(body, -flat.normal()).Within(flat)};
  if (Face::Point(deepest_m).Within(flat).size() > 0) print.deepest_m = deepest_m;
  return print;
}

void FindConvexContacts(const btCollisionObjectWrapper& first,
                        const btCollisionObjectWrapper& second, btManifoldResult& result) {
  const Gap gap = GapBetween(ConvexOf(first), first.getWorldTransform(), ConvexOf(second),
                             second.getWorldTransform());
  if (gap.distance_m > result.getPersistentManifold()->getContactBreakingThreshold()) return;
  const Face of_first = FaceOf(first, -gap.normal);
  const Face of_second = FaceOf(second, gap.normal);
  const Vec3 on_first_m = gap.Reversed().point_m;
  if (Dot(of_second.normal(), gap.normal) > kFacing) {
    Report({*of_second.begin(), of_second.normal(), of_first.Within(of_second), on_first_m}, true,
           result);
  } else if (Dot(of_first.normal(), -gap.normal) > kFacing) {
    Report({*of_first.begin(), of_first.normal(), of_second.Within(of_first), gap.point_m}, false,
           result);
  } else {
    result.addContactPoint(ToBullet(gap.normal), ToBullet(gap.point_m), gap.distance_m);
  }
}

void FindContactPoints(const btCollisionObjectWrapper& first,
                       const btCollisionObjectWrapper& second, btManifoldResult& result) {
  const int second_type = second.getCollisionShape()->getShapeType();
  if (second_type == STATIC_PLANE_PROXYTYPE) return Report(OnGround(first, second), true, result);
  if (first.getCollisionShape()->getShapeType() == STATIC_PLANE_PROXYTYPE) {
    return Report(OnGround(second, first), false, result);
  }
  if (second_type == TRIANGLE_SHAPE_PROXYTYPE) {
    if (const auto print = Skimming(first, second)) return Report(*print, true, result);
  }
  FindConvexContacts(first, second, result);
}

class FaceAlgorithm final : public btCollisionAlgorithm {
 public:
  // All the triangles of a mesh share one manifold, which is the mesh's to refresh.
  FaceAlgorithm(const btCollisionAlgorithmConstructionInfo& info, const btCollisionObject* first,
                const btCollisionObject* second)
      : btCollisionAlgorithm(info),
        shared_(info.m_manifold != nullptr),
        manifold_(shared_ ? info.m_manifold : m_dispatcher->getNewManifold(first, second)) {}

  ~FaceAlgorithm() override {
    if (!shared_) m_dispatcher->releaseManifold(manifold_);
  }

  void processCollision(const btCollisionObjectWrapper* first,
                        const btCollisionObjectWrapper* second, const btDispatcherInfo& /*info*/,
                        btManifoldResult* result) override {
    result->setPersistentManifold(manifold_);
    // Stale points go first, so that they do not crowd out the new ones.
    if (!shared_) result->refreshContactPoints();
    FindContactPoints(*first, *second, *result);
  }

  btScalar calculateTimeOfImpact(btCollisionObject* /*first*/, btCollisionObject* /*second*/,
                                 const btDispatcherInfo& /*info*/,
                                 btManifoldResult* /*result*/) override {
    return 1;
  }

  void getAllContactManifolds(btManifoldArray& manifolds) override {
    if (!shared_) manifolds.push_back(manifold_);
  }

 private:
  bool shared_;
  btPersistentManifold* manifold_;
};

}  // namespace

void FaceContacts::RegisterWith(btCollisionDispatcher& dispatcher) {
  constexpr std::array kShapes = {BOX_SHAPE_PROXYTYPE, CONVEX_HULL_SHAPE_PROXYTYPE,
                                  CYLINDER_SHAPE_PROXYTYPE, CAPSULE_SHAPE_PROXYTYPE,
                                  SPHERE_SHAPE_PROXYTYPE};
  for (const int first : kShapes) {
    dispatcher.registerCollisionCreateFunc(first, TRIANGLE_SHAPE_PROXYTYPE, this);
    dispatcher.registerCollisionCreateFunc(first, STATIC_PLANE_PROXYTYPE, this);
    dispatcher.registerCollisionCreateFunc(STATIC_PLANE_PROXYTYPE, first, this);
    for (const int second : kShapes) {
      // A sphere has only one point to find, and Bullet does find all those of two boxes.
      const bool spherical = first == SPHERE_SHAPE_PROXYTYPE || second == SPHERE_SHAPE_PROXYTYPE;
      const bool boxes = first == BOX_SHAPE_PROXYTYPE && second == BOX_SHAPE_PROXYTYPE;
      if (!spherical && !boxes) dispatcher.registerCollisionCreateFunc(first, second, this);
    }
  }
}

btCollisionAlgorithm* FaceContacts::CreateCollisionAlgorithm(
    btCollisionAlgorithmConstructionInfo& info, const btCollisionObjectWrapper* first,
    const btCollisionObjectWrapper* second) {
  void* memory = info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(FaceAlgorithm));
  return new (memory)
      FaceAlgorithm(info, first->getCollisionObject(), second->getCollisionObject());
}

}  // namespace afield
