#include "core/events/thresholds.h"

#include <string_view>

#include "afield/text.h"

namespace afield {

Thresholds ReadThresholds(const ValueReader& events) {
  const auto read = [&events](std::string_view key, double& value, Range range) {
    value = events[key].NumberOr(value, range);
  };
  const Thresholds defaults;
  Thresholds limits;
  read("hit_momentum_ns", limits.hit_momentum_ns, {0, 1e9});
  // The threshold that ends a state keeps its proportion to the one that begins it, unless given.
  read("tilted_deg", limits.tilted_deg, {1, 179});
  limits.levelled_deg = limits.tilted_deg * defaults.levelled_deg / defaults.tilted_deg;
  read("levelled_deg", limits.levelled_deg, {0, 179});
  read("approached_m", limits.approached_m, {0.001, 1e5});
  limits.parted_m = limits.approached_m * defaults.parted_m / defaults.approached_m;
  read("parted_m", limits.parted_m, {0.001, 1e6});
  read("settle_s", limits.settle_s, {0, 10});
  read("jump_m", limits.jump_m, {0.01, 1e5});
  read("fell_m", limits.tolerances.fall_m, {0.001, 1e5});
  read("separated_m", limits.tolerances.release_m, {0.002, 1});
  read("tracked_separated_m", limits.tolerances.tracked_release_m, {0.002, 100});
  limits.tolerances.tracked_release_s = limits.settle_s;

  constexpr std::string_view kWhy =
      ", or a marker between the two would raise both events in turn.";
  if (limits.levelled_deg >= limits.tilted_deg) {
    events["levelled_deg"].Fail(
        Cat("must be less than tilted_deg (", limits.tilted_deg, ")", kWhy));
  }
  if (limits.parted_m <= limits.approached_m) {
    events["parted_m"].Fail(
        Cat("must be more than approached_m (", limits.approached_m, ")", kWhy));
  }
  return limits;
}

}  // namespace afield
