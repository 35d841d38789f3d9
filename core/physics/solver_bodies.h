// The solver's copy of the bodies that have a contact or a joint. It is in single precision, which
// is enough since it holds only velocities and offsets from each body's own centre.
#pragma once

#include <cstdint>
#include <vector>

#include "core/physics/body.h"
#include "core/physics/lanes.h"

namespace afield {

// A velocity and spin, or a small shift and turn.
struct SlotMotion {
  Lanes linear{};
  Lanes angular{};
};

struct SolverBodies {
  struct Slot {
    // The inverse inertia in the world frame, as xx, yy, zz with the inverse mass, and xy, xz, yz.
    Lanes diagonal{};
    Lanes mixed{};
    Body* body = nullptr;
    uint64_t colours = 0;  // Of its contacts.

    float inverse_mass() const { return diagonal[3]; }
    Lanes SpinFrom(Lanes v) const {
      return Lanes{diagonal[0], mixed[0], mixed[1], 0} * v[0] +
             Lanes{mixed[0], diagonal[1], mixed[2], 0} * v[1] +
             Lanes{mixed[1], mixed[2], diagonal[2], 0} * v[2];
    }
  };

  static constexpr uint32_t kSpare = 1;  // Written and never read.
  static constexpr uint32_t kFirstBody = 2;

  // Slot 0 stands for everything that is fixed.
  uint32_t SlotOf(Body& body) { return body.slot != 0 || !body.stirred ? body.slot : Add(body); }
  // Forgets what was solved, and keeps the slots.
  void Restart();
  // Gives the bodies their new twists and pushes, and frees the slots.
  void Finish();

  std::vector<Slot> slots{kFirstBody};
  std::vector<SlotMotion> twists{kFirstBody};
  // What undoes overlaps and the drift of joints. It moves a body without giving it a velocity,
  // which would be a false bounce.
  std::vector<SlotMotion> pushes;

 private:
  uint32_t Add(Body& body);
};

}  // namespace afield
