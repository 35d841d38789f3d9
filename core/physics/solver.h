// The constraint solver, in place of Bullet's own. It is called once a step with every manifold of
// the bodies that are awake, and contacts and joints share its iterations.
#pragma once

#include <span>

#include "core/physics/contact_rows.h"
#include "core/physics/joint_rows.h"

namespace afield {

class Solver final : public btConstraintSolver {
 public:
  static btContactSolverInfo SettingsFor(double step_s);

  // For the next solve, which marks those that break.
  void SetJoints(std::span<Joint* const> joints) { joints_ = joints; }

  // The manifolds and joints lead to the bodies, whose twists and pushes it sets.
  btScalar solveGroup(btCollisionObject** bodies, int body_count, btPersistentManifold** manifolds,
                      int manifold_count, btTypedConstraint** constraints, int constraint_count,
                      const btContactSolverInfo& info, btIDebugDraw* drawer,
                      btDispatcher* dispatcher) override;
  // It remembers nothing between steps.
  void reset() override {}
  btConstraintSolverType getSolverType() const override { return BT_SEQUENTIAL_IMPULSE_SOLVER; }

 private:
  std::span<Joint* const> joints_;
  SolverBodies bodies_;
  ContactRows contact_rows_{bodies_};
  JointRows joint_rows_{bodies_};
};

}  // namespace afield
