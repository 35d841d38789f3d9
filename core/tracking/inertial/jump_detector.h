#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>

#include "afield/math.h"
#include "afield/time.h"
#include "core/tracking/inertial/arc_fit.h"

namespace afield {

// Finds jumps, early in their flight, in the motion of a head: it was thrown upward and is now
// falling freely. Needs 20 poses a second or more. core/tracking/README.md has the method and its
// accuracy.
class JumpDetector {
 public:
  // Takes each measured pose, unsmoothed, in real metres with z up. The floor may be at any height.
  // Returns the head's upward speed at take-off, in m/s, once for each jump. Poses that are late,
  // repeated, wild or not finite are ignored.
  std::optional<double> Update(Time measured, const Pose& head);

  void Visit(StateVisitor& state);

 private:
  // False if the height is not worth keeping.
  bool Keep(const HeightAt& now);
  std::span<const HeightAt> Latest(Duration span) const;
  bool IsJump(const Arc& arc) const;

  std::array<HeightAt, 40> history_{};  // Newest first.
  size_t kept_ = 0;
  double last_height_m_ = 0;  // Kept or not.
  double stance_m_ = 0;       // The height of the head when its owner is upright.
  bool airborne_ = false;
};

}  // namespace afield
