// The contacts of one step, as projected Gauss-Seidel solves them: four manifolds at a time. The
// manifolds are coloured so that no dynamic body is in two of one colour, and any four of a colour
// can then be solved at once.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/physics/solver_bodies.h"

namespace afield {

class ContactRows {
 public:
  explicit ContactRows(SolverBodies& bodies) : bodies_(bodies) {}

  // Also applies the impulses of the last step, which the iterations then correct.
  void Build(std::span<btPersistentManifold* const> manifolds, double step_s);
  // One iteration each.
  void SolveTwists();
  void SolvePushes();
  bool any_overlap() const { return any_overlap_; }
  void StoreImpulses() const;

 private:
  static constexpr size_t kColours = 64;

  struct Entry {
    btPersistentManifold* manifold;
    uint32_t a;
    uint32_t b;
  };
  // An impulse along one direction, at one point of each manifold.
  struct Row {
    Vec3Lanes direction;
    Vec3Lanes arm_a;  // The offset crossed with the direction.
    Vec3Lanes arm_b;
    Vec3Lanes spin_a;  // What one newton second does.
    Vec3Lanes spin_b;
    Lanes impulse;
  };
  struct Normal : Row {
    Lanes mass;
    Lanes target;  // The least speed at which the bodies may part.
    Lanes push_target;
    Lanes push;
  };
  struct Friction {
    std::array<Row, 2> rows;
    Lanes mass;
  };
  struct Batch {
    std::array<uint32_t, 4> a;
    std::array<uint32_t, 4> b;
    // As those, but a body that cannot change is stored to the spare slot. No batch then waits for
    // the one before because both touch the ground.
    std::array<uint32_t, 4> to_a;
    std::array<uint32_t, 4> to_b;
    Lanes inverse_mass_a;
    Lanes inverse_mass_b;
    Lanes friction;
    std::array<btPersistentManifold*, 4> manifolds;
    uint32_t first;  // Of its points.
    uint32_t count;
    bool slippery;
    bool pressed;  // Some point has borne a load. Until then there is nothing to rub or store.
  };
  class Quad;

  void AddBatch(std::span<const Entry> entries, double step_s);

  SolverBodies& bodies_;
  std::vector<Batch> batches_;
  // These only grow, so that a step does not clear them.
  std::vector<Normal> normals_;
  std::vector<Friction> frictions_;
  uint32_t points_ = 0;
  bool any_overlap_ = false;

  // By colour and then by count of points, and last those that found no colour.
  std::vector<std::pair<uint32_t, Entry>> keyed_;
  std::vector<Entry> sorted_;
  std::vector<uint32_t> ends_;
};

}  // namespace afield
