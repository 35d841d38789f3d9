// The constraint solver. It is called once a step with every manifold of
// the bodies that are awake, and contacts and joints share its iterations.
#pragma once

#include <span>

#include "core/physics/contact_rows.h"
#include "core/physics/joint_rows.h"

namespace afield {

class Solver {
 public:
  // The manifolds and joints lead to the bodies, whose twists and pushes it sets. It marks the
  // joints that break, and remembers nothing between steps.
  void Solve(std::span<btPersistentManifold* const> manifolds, std::span<Joint* const> joints,
             double step_s);

 private:
  SolverBodies bodies_;
  ContactRows contact_rows_{bodies_};
  JointRows joint_rows_{bodies_};
};

}  // namespace afield
