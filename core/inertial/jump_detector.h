#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/time.h"

namespace afield {

class StateVisitor;

// Finds jumps, as they begin, in the motion of a head.
class JumpDetector {
 public:
  // Takes each measured pose, unsmoothed, in real metres with z up. The floor may be at any height.
  // Returns the upward speed at take-off, in m/s, once for each jump. A pose that is not finite, or
  // no later than the newest, is ignored.
  std::optional<double> Update(Time measured, const Pose& head);

  void Visit(StateVisitor& state);

 private:
  std::optional<Time> newest_;
  double height_m_ = 0;
  bool airborne_ = false;
};

}  // namespace afield
