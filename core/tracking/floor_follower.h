#pragma once

#include <optional>

#include "afield/state.h"
#include "core/tracking/tracker.h"

namespace afield {

// The floor under someone whose height is not measured. They go up slopes and steps, but not onto
// the roof of a building that they stray into. The world is asked only now and then.
class FloorFollower {
 public:
  // `feet_m` is in the world; its height matters only the first time.
  double HeightUnder(Vec3 feet_m, Time now, const Tracker::FloorQuery& floor_below) {
    constexpr double kStrideM = 0.25;
    constexpr double kStepUpM = 0.6;
    constexpr double kSkyM = 1e4;
    if (!floor_m_) {
      floor_m_ = feet_m;
    } else if (const Vec3 moved_m = Horizontal(feet_m - *floor_m_);
               Dot(moved_m, moved_m) < kStrideM * kStrideM && now - asked_ < Seconds(1)) {
      return floor_m_->z;
    }
    const double last_m = floor_m_->z;
    std::optional<double> found_m = floor_below({feet_m.x, feet_m.y, last_m + kStepUpM});
    if (!found_m) found_m = floor_below({feet_m.x, feet_m.y, last_m + kSkyM});
    asked_ = now;
    floor_m_ = {feet_m.x, feet_m.y, found_m.value_or(last_m)};
    return floor_m_->z;
  }

  void Visit(StateVisitor& state) {
    state.Field("floor_m", floor_m_);
    state.Field("asked", asked_);
  }

 private:
  std::optional<Vec3> floor_m_;
  Time asked_;
};

}  // namespace afield
