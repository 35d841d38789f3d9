// The scenes of the physics benchmark, and the ways of running them.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "afield/bodies.h"
#include "afield/level.h"
#include "afield/time.h"

namespace afield {

// Bodies between walls, which a tracked paddle stirs for a while.
struct Pen {
  enum class Kind : uint8_t {
    kHeap,     // Boxes and spheres lie three deep: many contacts, which last.
    kGas,      // They bounce about weightless: few contacts, each with its events.
    kAsleep,   // They lie apart on the floor, and the paddle turns above them.
    kRoom,     // Capsules, hulls and compounds lie on the rough floor of a synthetic scan.
    kChains,   // Chains of ten capsules hang in the paddle's way, each with a weight.
    kBarrels,  // Cylinders, planks and pebbles of many sizes lie three deep.
    kSnakes,   // Chains of ten boxes, with hinges that have limits, lie on the floor.
  };
  struct Item {
    BodyDef def;
    Vec3 position_m;
  };
  // Joins an item to the one before it, or to the world.
  struct Link {
    size_t item;
    bool to_world;
    Vec3 anchor_m;
    std::optional<Vec3> hinge_axis{};  // Otherwise it is a ball joint.
  };
  static constexpr double kHingeLimitRad = 0.8;
  static constexpr Duration kStirring = Milliseconds(11'000);

  Pen(Kind kind, int bodies);
  Pose PaddleAt(Time time) const;

  double gravity_mps2 = 0;
  double side_m = 0;
  double paddle_height_m = 0.06;
  BodyDef paddle;
  std::vector<Item> items;  // The walls, then the actors.
  std::vector<Link> links;
  GeometryChunk scan;
};

class PenRun {
 public:
  virtual ~PenRun() = default;
  virtual void Step() = 0;
  // Of each item.
  virtual std::vector<BodyState> States() const = 0;
  virtual size_t CountEvents() const { return 0; }
  virtual uint64_t hash() const { return 0; }
};

// dWorldQuickStep, with as many iterations and the same sleep thresholds.
std::unique_ptr<PenRun> RunOnOde(const Pen& pen);
// Simulation::Step: tracking, physics, events, the tick's hash and the checkpoints.
std::unique_ptr<PenRun> RunOnSimulation(const Pen& pen);

// Among the items and the scan, by Bullet's stock collision detection, which neither run uses.
double DeepestOverlap(const Pen& pen, std::span<const BodyState> states);

}  // namespace afield
