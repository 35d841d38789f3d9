#include "core/physics/dynamics_world.h"

#include <algorithm>

#include "core/physics/face_contacts.h"

namespace afield {
namespace {

// Bullet keeps contact points for up to this distance, so bounds must overlap that far.
constexpr double kBoundsSlackM = 0.02;
constexpr double kLeastContactReachM = 0.002;
// Beyond this many, contacts come from the heap.
constexpr int kPooledContacts = 512;

struct CollisionFilter {
  int group = 0;
  int mask = 0;
};

// Two bodies that are not dynamic are compared only if both have a category and one can move.
CollisionFilter FilterOf(const Body& body) {
  constexpr int kDynamic = 1;
  constexpr int kWatchedKinematic = 2;
  constexpr int kWatchedStatic = 4;
  constexpr int kOther = 8;
  if (body.clip) return {};
  if (body.dynamic()) return {kDynamic, kDynamic | kWatchedKinematic | kWatchedStatic | kOther};
  if (!body.watched()) return {kOther, kDynamic};
  if (body.motion() == Motion::kStatic) return {kWatchedStatic, kDynamic | kWatchedKinematic};
  return {kWatchedKinematic, kDynamic | kWatchedKinematic | kWatchedStatic};
}

struct Bounds {
  btVector3 low;
  btVector3 high;
};

Bounds BoundsAt(const Body& body, const btTransform& world_from_body, double slack_m) {
  Bounds bounds;
  body.collider->root()->getAabb(world_from_body, bounds.low, bounds.high);
  const btVector3 slack(slack_m, slack_m, slack_m);
  return {bounds.low - slack, bounds.high + slack};
}

Bounds BoundsOfPath(const Body& body) {
  // A point that turns strays from the line between its ends by less than half its arc.
  const double slack_m = kBoundsSlackM + Length(body.path.turn_rad) * body.collider->reach_m() / 2;
  Bounds bounds = BoundsAt(body, ToBullet(body.path.start), slack_m);
  const Bounds end = BoundsAt(body, ToBullet(body.path.At(1)), slack_m);
  bounds.low.setMin(end.low);
  bounds.high.setMax(end.high);
  return bounds;
}

class ProxyVisitor final : public btBroadphaseRayCallback {
 public:
  explicit ProxyVisitor(DynamicsWorld::BodyVisitor visit) : visit_(visit) {}

  bool process(const btBroadphaseProxy* proxy) override {
    visit_(Body::Of(static_cast<const btCollisionObject*>(proxy->m_clientObject)));
    return true;
  }

 private:
  DynamicsWorld::BodyVisitor visit_;
};

// Bullet keeps a contact point within 2% of the smaller body's size. For a marble that is less than
// gravity moves it in a step, so it would lose and find its floor for ever.
class Dispatcher final : public btCollisionDispatcher {
 public:
  using btCollisionDispatcher::btCollisionDispatcher;

  btPersistentManifold* getNewManifold(const btCollisionObject* first,
                                       const btCollisionObject* second) override {
    btPersistentManifold* manifold = btCollisionDispatcher::getNewManifold(first, second);
    manifold->setContactBreakingThreshold(
        std::clamp(manifold->getContactBreakingThreshold(), kLeastContactReachM, kBoundsSlackM));
    return manifold;
  }
};

class SolverWorld final : public btDiscreteDynamicsWorld {
 public:
  using btDiscreteDynamicsWorld::btDiscreteDynamicsWorld;

  void Solve(double step_s) {
    calculateSimulationIslands();
    getSolverInfo().m_timeStep = step_s;
    solveConstraints(getSolverInfo());
  }
};

}  // namespace

struct DynamicsWorld::Parts {
  explicit Parts(btCollisionConfiguration* configuration)
      : dispatcher(configuration), world(&dispatcher, &broadphase, &solver, configuration) {
    face_contacts.RegisterWith(dispatcher);
    TuneSolver(world.getSolverInfo());
  }

  // The world would otherwise search all the pairs once for each body.
  ~Parts() {
    struct RemoveAll final : btOverlapCallback {
      bool processOverlap(btBroadphasePair& /*pair*/) override { return true; }
    } remove_all;
    broadphase.getOverlappingPairCache()->processAllOverlappingPairs(&remove_all, &dispatcher);
  }

  void SetBounds(const Body& body, const Bounds& bounds) {
    broadphase.setAabb(body.rigid->getBroadphaseHandle(), bounds.low, bounds.high, &dispatcher);
  }

  FaceContacts face_contacts;
  Dispatcher dispatcher;
  btDbvtBroadphase broadphase;
  btSequentialImpulseConstraintSolver solver;
  SolverWorld world;
};

DynamicsWorld::DynamicsWorld() {
  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize = kPooledContacts;
  pools.m_defaultMaxCollisionAlgorithmPoolSize = kPooledContacts;
  configuration_ = std::make_unique<btDefaultCollisionConfiguration>(pools);
  Clear();
}

DynamicsWorld::~DynamicsWorld() = default;

void DynamicsWorld::Clear() {
  parts_.reset();
  parts_ = std::make_unique<Parts>(configuration_.get());
}

void DynamicsWorld::Insert(Body& body) {
  const double mass_kg = body.dynamic() ? body.def.mass_kg : 0;
  btRigidBody::btRigidBodyConstructionInfo info(mass_kg, nullptr, body.collider->root());
  if (body.dynamic()) info.m_localInertia = body.collider->Inertia(mass_kg);
  info.m_startWorldTransform = ToBullet(body.pose);
  info.m_friction = body.def.friction;
  info.m_restitution = body.def.restitution;
  body.rigid = std::make_unique<btRigidBody>(info);
  body.rigid->setUserPointer(&body);
  if (body.motion() == Motion::kKinematic) {
    body.rigid->setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
  }
  body.rigid->forceActivationState(ISLAND_SLEEPING);
  const CollisionFilter filter = FilterOf(body);
  parts_->world.addCollisionObject(body.rigid.get(), filter.group, filter.mask);
  if (body.id) UpdatePose(body);
}

void DynamicsWorld::Erase(Body& body) {
  parts_->world.btCollisionWorld::removeCollisionObject(body.rigid.get());
  body.rigid.reset();
}

void DynamicsWorld::UpdatePose(Body& body) {
  body.rigid->setCenterOfMassTransform(ToBullet(body.pose));
  if (body.fast()) return CoverPath(body);
  parts_->SetBounds(body, BoundsAt(body, body.rigid->getWorldTransform(), kBoundsSlackM));
}

void DynamicsWorld::CoverPath(const Body& body) { parts_->SetBounds(body, BoundsOfPath(body)); }

void DynamicsWorld::FindPairs() { parts_->world.computeOverlappingPairs(); }

bool DynamicsWorld::AnyIsPaired(std::span<Body* const> bodies) const {
  const btBroadphasePairArray& pairs =
      parts_->broadphase.getOverlappingPairCache()->getOverlappingPairArray();
  for (const Body* body : bodies) {
    if (!body->rigid) continue;
    const btBroadphaseProxy* proxy = body->rigid->getBroadphaseHandle();
    for (int i = 0; i < pairs.size(); ++i) {
      if (pairs[i].m_pProxy0 == proxy || pairs[i].m_pProxy1 == proxy) return true;
    }
  }
  return false;
}

void DynamicsWorld::FindContacts() {
  parts_->dispatcher.dispatchAllCollisionPairs(parts_->broadphase.getOverlappingPairCache(),
                                               parts_->world.getDispatchInfo(),
                                               &parts_->dispatcher);
}

void DynamicsWorld::Solve(double step_s) { parts_->world.Solve(step_s); }

std::span<btPersistentManifold* const> DynamicsWorld::manifolds() const {
  btCollisionDispatcher& dispatcher = parts_->dispatcher;
  return {dispatcher.getInternalManifoldPointer(),
          static_cast<size_t>(dispatcher.getNumManifolds())};
}

void DynamicsWorld::ForBodiesNear(const Body& body, BodyVisitor visit) const {
  const Bounds bounds = BoundsOfPath(body);
  ProxyVisitor visitor(visit);
  parts_->broadphase.aabbTest(bounds.low, bounds.high, visitor);
}

void DynamicsWorld::ForBodiesAlong(Vec3 from_m, Vec3 direction, double length_m, Vec3 half_size_m,
                                   BodyVisitor visit) const {
  ProxyVisitor visitor(visit);
  const btVector3 along = ToBullet(direction);
  for (int axis = 0; axis < 3; ++axis) {
    visitor.m_rayDirectionInverse[axis] = along[axis] == 0 ? BT_LARGE_FLOAT : 1 / along[axis];
    visitor.m_signs[axis] = along[axis] < 0;
  }
  visitor.m_lambda_max = length_m;
  // A flat chunk's bounds have no thickness, and a line along their edge would miss them.
  const btVector3 half = ToBullet(half_size_m) + btVector3(1e-6, 1e-6, 1e-6);
  parts_->broadphase.rayTest(ToBullet(from_m), ToBullet(from_m + direction * length_m), visitor,
                             -half, half);
}

bool CanTouch(const Body& first, const Body& second) {
  return &first != &second && (FilterOf(first).group & FilterOf(second).mask) != 0;
}

void TuneSolver(btContactSolverInfo& solver) {
  // With one direction, a box creeps across a slope.
  solver.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
  // An overlap is undone without giving the bodies a velocity, which would be a false bounce.
  solver.m_splitImpulsePenetrationThreshold = 0;
  // A stack of ten stands and falls asleep only if each step starts from the whole of the last
  // one's impulses, and its contacts are left to overlap a little.
  solver.m_warmstartingFactor = 1;
  solver.m_linearSlop = 0.0003;
}

}  // namespace afield
