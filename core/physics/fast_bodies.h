// Keeps fast bodies from passing through things. Bullet's own continuous detection ignores
// compounds and kinematic bodies, and loses the rebound.
//
// A dynamic body's path is cut short where it first meets something. It keeps its velocity, and the
// next step's solver responds in full. A kinematic body cannot wait, so it strikes at once.
#pragma once

#include <span>
#include <vector>

#include "core/physics/dynamics_world.h"
#include "core/physics/gap.h"
#include "core/physics/touches.h"

namespace afield {

class FastBodies {
 public:
  // Between the solver and the move. Appends the sleepers that it wakes to `moving`.
  void Sweep(DynamicsWorld& world, Touches& touches, double step_s, std::vector<Body*>& moving);

 private:
  struct Collision {
    Body* first;  // Dynamic, if either is.
    Body* second;
    Meeting meeting;
  };
  using Pair = std::pair<uint64_t, uint64_t>;  // Of ranks.

  void FindCollisions(const Touches& touches);
  void Resolve(const Collision& collision, Touches& touches, double step_s);

  // Used within a step.
  std::vector<Body*> unswept_;  // In order of rank.
  std::vector<Body*> redirected_;
  std::vector<Collision> collisions_;
  std::vector<Pair> resolved_;
};

}  // namespace afield
