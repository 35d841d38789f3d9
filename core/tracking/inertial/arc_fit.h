#pragma once

#include <optional>
#include <span>

#include "afield/state.h"
#include "afield/time.h"

namespace afield {

struct HeightAt {
  Time time{};
  double height_m = 0;

  void Visit(StateVisitor& state) {
    state.Field("time", time);
    state.Field("height_m", height_m);
  }
};

// Vertical motion at constant acceleration.
struct Arc {
  double first_speed_mps = 0;  // Upward.
  double last_speed_mps = 0;
  double acceleration_mps2 = 0;
  double top_m = 0;     // The highest that it has been so far.
  double misfit_m = 0;  // Root mean square.
};

// The least-squares arc through heights at different times, newest first, leaving out the one that
// fits worst. It needs five.
std::optional<Arc> FitArc(std::span<const HeightAt> heights);

}  // namespace afield
