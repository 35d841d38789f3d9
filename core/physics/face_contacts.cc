#include "core/physics/ground_contacts.h"

namespace afield {
namespace {

// Leaning the search for the lowest point by this much finds the far ends of a flat or straight
// underside, and hardly moves it on a round one.
constexpr double kLean = 0.02;
// The very lowest point of a level underside wanders with every tremor, and would keep it going.
constexpr double kLevelM = 0.0002;

bool IsGround(const btCollisionObjectWrapper* object) {
  return object->getCollisionShape()->getShapeType() == STATIC_PLANE_PROXYTYPE;
}

// Calls `visit` with the points of the surface that may bear the shape's weight.
template <typename Visitor>
void ForFeetOf(const btConvexShape& shape, const btVector3& down, Visitor visit) {
  if (shape.isPolyhedral()) {
    const auto& polyhedron = static_cast<const btPolyhedralConvexShape&>(shape);
    for (int i = 0; i < polyhedron.getNumVertices(); ++i) {
      btVector3 corner;
      polyhedron.getVertex(i, corner);
      visit(corner);
    }
    return;
  }
  const btVector3 lowest = shape.localGetSupportingVertex(down);
  bool covered = false;
  const auto visit_towards = [&](const btVector3& direction) {
    const btVector3 foot = shape.localGetSupportingVertex(direction);
    covered = covered || (lowest - foot).dot(down) < kLevelM;
    visit(foot);
  };
  const bool on_end = std::abs(down.z()) > 0.7;
  if (shape.getShapeType() == CYLINDER_SHAPE_PROXYTYPE && on_end) {
    for (const Vec3 rim : {kForward, kLeft, -kForward, -kLeft}) {
      visit_towards(ToBullet(rim + kUp * down.z()));
    }
  } else if (shape.getShapeType() != SPHERE_SHAPE_PROXYTYPE && !on_end) {
    visit_towards(down + ToBullet(kUp * kLean));
    visit_towards(down - ToBullet(kUp * kLean));
  }
  if (!covered) visit(lowest);
}

class GroundAlgorithm final : public btCollisionAlgorithm {
 public:
  GroundAlgorithm(const btCollisionAlgorithmConstructionInfo& info, const btCollisionObject* body,
                  const btCollisionObject* ground)
      : btCollisionAlgorithm(info), manifold_(m_dispatcher->getNewManifold(body, ground)) {}
  ~GroundAlgorithm() override { m_dispatcher->releaseManifold(manifold_); }

  void processCollision(const btCollisionObjectWrapper* first,
                        const btCollisionObjectWrapper* second, const btDispatcherInfo& /*info*/,
                        btManifoldResult* result) override {
    const btCollisionObjectWrapper& body = IsGround(first) ? *second : *first;
    const double ground_m = (IsGround(first) ? first : second)->getWorldTransform().getOrigin().z();
    const btTransform& world_from_body = body.getWorldTransform();
    result->setPersistentManifold(manifold_);
    // Stale points go first, so that they do not crowd out the new ones.
    result->refreshContactPoints();
    const auto& shape = static_cast<const btConvexShape&>(*body.getCollisionShape());
    ForFeetOf(shape, -world_from_body.getBasis()[2], [&](const btVector3& foot) {
      const btVector3 point_m = world_from_body(foot);
      result->addContactPoint(ToBullet(kUp), {point_m.x(), point_m.y(), ground_m},
                              point_m.z() - ground_m);
    });
  }

  btScalar calculateTimeOfImpact(btCollisionObject* /*first*/, btCollisionObject* /*second*/,
                                 const btDispatcherInfo& /*info*/,
                                 btManifoldResult* /*result*/) override {
    return 1;
  }

  void getAllContactManifolds(btManifoldArray& manifolds) override {
    manifolds.push_back(manifold_);
  }

 private:
  btPersistentManifold* manifold_;
};

}  // namespace

void GroundContacts::RegisterWith(btCollisionDispatcher& dispatcher) {
  for (int convex = 0; btBroadphaseProxy::isConvex(convex); ++convex) {
    dispatcher.registerCollisionCreateFunc(convex, STATIC_PLANE_PROXYTYPE, this);
    dispatcher.registerCollisionCreateFunc(STATIC_PLANE_PROXYTYPE, convex, this);
  }
}

btCollisionAlgorithm* GroundContacts::CreateCollisionAlgorithm(
    btCollisionAlgorithmConstructionInfo& info, const btCollisionObjectWrapper* first,
    const btCollisionObjectWrapper* second) {
  if (IsGround(first)) std::swap(first, second);
  void* memory = info.m_dispatcher1->allocateCollisionAlgorithm(sizeof(GroundAlgorithm));
  return new (memory)
      GroundAlgorithm(info, first->getCollisionObject(), second->getCollisionObject());
}

}  // namespace afield
