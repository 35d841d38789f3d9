#pragma once

#include "afield/time.h"
#include "afield/value.h"
#include "core/physics/step_report.h"

namespace afield {

// A level's "events" object. docs/physics.md describes each.
struct Thresholds {
  double hit_momentum_ns = 1;
  double tilted_deg = 30;
  double levelled_deg = 20;
  double approached_m = 0.15;
  double parted_m = 0.2;
  double settle_s = 0.1;
  double jump_m = 0.75;
  Tolerances tolerances{};
};

Thresholds ReadThresholds(const ValueReader& events);

}  // namespace afield
