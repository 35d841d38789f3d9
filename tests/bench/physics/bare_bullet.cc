#include <algorithm>
#include <deque>

#include "core/physics/dynamics_world.h"
#include "tests/bench/physics/pen.h"

namespace afield {
namespace {

class BareBulletRun final : public PenRun {
 public:
  explicit BareBulletRun(const Pen& pen)
      : pen_(pen),
        dispatcher_(&configuration_),
        world_(&dispatcher_, &broadphase_, &solver_, &configuration_) {
    world_.setGravity(ToBullet(kUp * -pen.gravity_mps2));
    TuneSolver(world_.getSolverInfo());
    Add({.shape = pen.paddle.shape, .motion = Motion::kKinematic, .restitution = 1},
        pen.PaddleAt({}));
    for (const Pen::Item& item : pen.items) Add(item.def, {item.position_m});
  }

  void Step() override {
    bodies_.front().setWorldTransform(ToBullet(pen_.PaddleAt(TickRate{}.EndOf(tick_++))));
    world_.stepSimulation(TickRate{}.period_s(), 0);
  }

  size_t CountAwake() const override {
    return static_cast<size_t>(std::count_if(bodies_.begin(), bodies_.end(), [](const auto& body) {
      return !body.isStaticOrKinematicObject() && body.isActive();
    }));
  }

 private:
  void Add(const BodyDef& def, const Pose& pose) {
    const Collider& collider = colliders_.emplace_back(def.shape);
    const double mass_kg = def.motion == Motion::kDynamic ? def.mass_kg : 0;
    btRigidBody::btRigidBodyConstructionInfo info(mass_kg, nullptr, collider.root(),
                                                  collider.Inertia(mass_kg));
    info.m_startWorldTransform = ToBullet(pose);
    info.m_friction = def.friction;
    info.m_restitution = def.restitution;
    info.m_linearSleepingThreshold = 0.02;
    info.m_angularSleepingThreshold = 0.1;
    btRigidBody& body = bodies_.emplace_back(info);
    body.setLinearVelocity(ToBullet(def.velocity_mps));
    if (def.motion == Motion::kKinematic) {
      body.setCollisionFlags(btCollisionObject::CF_KINEMATIC_OBJECT);
      body.setActivationState(DISABLE_DEACTIVATION);
    }
    world_.addRigidBody(&body);
  }

  const Pen& pen_;
  std::deque<Collider> colliders_;
  std::deque<btRigidBody> bodies_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_;
  btDbvtBroadphase broadphase_;
  btSequentialImpulseConstraintSolver solver_;
  btDiscreteDynamicsWorld world_;
  Tick tick_ = 0;
};

}  // namespace

std::unique_ptr<PenRun> RunOnBareBullet(const Pen& pen) {
  return std::make_unique<BareBulletRun>(pen);
}

}  // namespace afield
