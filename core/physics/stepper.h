#pragma once

#include <memory>
#include <span>
#include <vector>

#include "afield/level.h"
#include "core/physics/dynamics_world.h"
#include "core/physics/fast_bodies.h"
#include "core/physics/touches.h"

namespace afield {

// Moves the bodies on by one tick: forces, contacts, the solver, sweeps, the move, then touches.
class Stepper {
 public:
  Stepper(const Level& level, DynamicsWorld& world, Touches& touches)
      : step_s_(level.rate.period_s()),
        gravity_mps2_(level.gravity_mps2),
        world_(world),
        touches_(touches) {}

  // Returns whether the next step has anything to do.
  bool Step(std::span<const std::unique_ptr<Body>> bodies, const Tolerances& tolerances,
            StepReport& report);
  // The bodies that the last step changed.
  std::span<Body* const> changed() const { return moving_; }
  // To be called for any change but another move of a kinematic body that the last step moved.
  void Disturb() { disturbed_ = true; }

 private:
  bool OnlyHandsMove() const;
  void PrepareAll(std::span<const std::unique_ptr<Body>> bodies);
  void SolveAll(std::span<const std::unique_ptr<Body>> bodies);
  void ApplyFlows() const;
  void Prepare(Body& body) const;
  void WakeWhatIsPushed() const;
  void PlanPath(Body& body) const;
  void Arrive(Body& body) const;
  bool StartsToFall(Body& body, double fall_m) const;

  double step_s_;
  double gravity_mps2_;
  DynamicsWorld& world_;
  Touches& touches_;

  FastBodies fast_bodies_;
  // While nothing is disturbed, these two spare a step from looking at the sleepers. That changes
  // no result, so they are no part of the state.
  std::vector<Body*> moving_;
  std::vector<Body*> sensors_;
  bool disturbed_ = true;
};

}  // namespace afield
