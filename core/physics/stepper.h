// Moves the bodies on by one tick: forces, contacts, the solver, sweeps, the move, then touches.
// Integration and sleep are ours, not Bullet's, so that a BodyRecord holds the whole of a body's
// state. A step starts from the bodies that are awake, and reaches only what they touch.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "afield/level.h"
#include "core/physics/dynamics_world.h"
#include "core/physics/fast_bodies.h"
#include "core/physics/solver.h"
#include "core/physics/touches.h"

namespace afield {

class Stepper {
 public:
  Stepper(const Level& level, DynamicsWorld& world, Touches& touches, Joints& joints)
      : step_s_(level.rate.period_s()),
        gravity_mps2_(level.gravity_mps2),
        world_(world),
        touches_(touches),
        joints_(joints) {}

  // Returns whether the next step has anything to do.
  bool Step(const Tolerances& tolerances, StepReport& report);
  // The bodies that the last step changed, and those woken since.
  std::span<Body* const> moving() const { return moving_; }

  // Has the body take part in the next step.
  void Wake(Body& body);
  void Forget(const Body& body) { std::erase(moving_, &body); }
  // Lists afresh the bodies that are awake, in handle order.
  void Reset(std::span<const std::unique_ptr<Body>> bodies);

 private:
  void Prepare(Body& body) const;
  void Rouse(const Body& by, Body* body);
  void FindContacts();
  void SleepStillIslands();
  void Solve(StepReport& report);
  void PlanPath(Body& body) const;
  void Arrive(Body& body) const;
  bool StartsToFall(Body& body, double fall_m) const;

  double step_s_;
  double gravity_mps2_;
  DynamicsWorld& world_;
  Touches& touches_;
  Joints& joints_;

  Solver solver_;
  FastBodies fast_bodies_;
  std::vector<Body*> moving_;

  // Used within a step.
  std::span<btPersistentManifold*> manifolds_;
  std::vector<btPersistentManifold*> awake_manifolds_;
  std::vector<uint32_t> islands_;
  std::vector<bool> restless_islands_;
};

}  // namespace afield
