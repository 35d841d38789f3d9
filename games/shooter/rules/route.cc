#include "route.h"

namespace afield::shooter {
namespace {

bool WalksStraightTo(const Pathfinder& pathfinder, Vec3 feet_m, Vec3 to_m, double within_m) {
  if (Distance(feet_m, to_m) > within_m) return false;
  const auto stood = pathfinder.terrain().Walk(feet_m, to_m, pathfinder.walker());
  return stood && std::abs(stood->z - to_m.z) <= pathfinder.walker().step_m;
}

}  // namespace

bool Route::Stale(Vec3 goal_m, Time now) const {
  return now >= keep_until_ && (blocked_ || Distance(goal_m, goal_m_) > 1.5);
}

bool Route::Plan(Pathfinder& pathfinder, Vec3 feet_m, Vec3 goal_m, Time now) {
  corners_m_.clear();
  const bool reaches = WalksStraightTo(pathfinder, feet_m, goal_m, 40) ||
                       pathfinder.Find(feet_m, goal_m, corners_m_);
  goal_m_ = goal_m;
  blocked_ = false;
  // A search that fails is the dearest, and the least likely to go better soon.
  keep_until_ = now + Seconds(reaches ? 1 : 5);
  return reaches;
}

Vec3 Route::Next(const Pathfinder& pathfinder, Vec3 feet_m, Vec3 goal_m) {
  if (!corners_m_.empty()) {
    const Vec3 after_m = corners_m_.size() > 1 ? corners_m_[corners_m_.size() - 2] : goal_m;
    const bool there = Length(Horizontal(corners_m_.back() - feet_m)) < 0.01;
    if (there || WalksStraightTo(pathfinder, feet_m, after_m, 4)) corners_m_.pop_back();
  }
  return corners_m_.empty() ? goal_m : corners_m_.back();
}

void Route::Visit(StateVisitor& state) {
  state.Field("corners_m", corners_m_);
  state.Field("goal_m", goal_m_);
  state.Field("keep_until", keep_until_);
  state.Field("blocked", blocked_);
}

}  // namespace afield::shooter
