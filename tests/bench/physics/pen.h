// The scenes of the physics benchmark, and the ways of running them.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "afield/bodies.h"
#include "afield/time.h"

namespace afield {

// Boxes and spheres between walls, which a tracked paddle keeps stirring.
struct Pen {
  enum class Kind : uint8_t {
    kHeap,    // They lie three deep: many contacts, which last.
    kGas,     // They bounce about weightless: few contacts, each with its events.
    kAsleep,  // They lie apart on the floor, and the paddle turns above them.
  };
  struct Item {
    BodyDef def;
    Vec3 position_m;
  };

  Pen(Kind kind, int bodies);
  Pose PaddleAt(Time time) const;

  double gravity_mps2 = 0;
  double side_m = 0;
  double paddle_height_m = 0.06;
  BodyDef paddle;
  std::vector<Item> items;  // The walls, then the actors.
};

class PenRun {
 public:
  virtual ~PenRun() = default;
  virtual void Step() = 0;
  virtual size_t CountAwake() const = 0;
  virtual size_t CountEvents() const { return 0; }
  virtual uint64_t hash() const { return 0; }
};

// btDiscreteDynamicsWorld::stepSimulation, with our shapes, solver settings and sleep thresholds.
std::unique_ptr<PenRun> RunOnBareBullet(const Pen& pen);
// dWorldQuickStep, with as many iterations and the same sleep thresholds.
std::unique_ptr<PenRun> RunOnOde(const Pen& pen);
// Our physics by itself, with no categories, so with no touches or events.
std::unique_ptr<PenRun> RunOnPhysics(const Pen& pen);
// Simulation::Step: tracking, physics, events, the tick's hash and the checkpoints.
std::unique_ptr<PenRun> RunOnSimulation(const Pen& pen);

}  // namespace afield
