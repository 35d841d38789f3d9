// The poses of a figure and its limbs, as pure functions of time.
#pragma once

#include <optional>
#include <string_view>

#include "io/frontend/models/figure.h"

namespace afield::frontend {

struct Moment {
  // "walk", "attack", "flinch", "die" or "fire". Anything else stands.
  std::string_view animation{};
  double age_s = 0;    // Since the animation began.
  double clock_s = 0;  // For what never stops.
  bool held = false;
};

// Of the whole figure, from where the scene puts it.
Pose SwayOf(Bearing bearing, const Moment& moment);
// Of a limb, from its rest. Missing if it is not to be drawn.
std::optional<Pose> SwingOf(const Limb& limb, Bearing bearing, const Moment& moment);

}  // namespace afield::frontend
