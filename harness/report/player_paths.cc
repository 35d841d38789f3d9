#include "harness/report/player_paths.h"

#include <algorithm>

#include "afield/simulation.h"
#include "afield/text.h"

namespace afield {
namespace {

constexpr Tick kMostPathPoints = 20'000;
constexpr int kMostTrackingChanges = 2000;
constexpr double kMostHeads = 400;
constexpr int64_t kPathHz = 30;

Tick FinestInterval(TickRate rate) { return std::max<Tick>(1, rate.hz / kPathHz); }

}  // namespace

PlayerPaths::PlayerPaths(Tick ticks, TickRate rate, int roles)
    : rate_(rate),
      ticks_(ticks),
      interval_(std::max(FinestInterval(rate), ticks * roles / kMostPathPoints + 1)),
      head_picker_(kMostHeads, static_cast<double>(ticks) / static_cast<double>(interval_)) {}

absl::Status PlayerPaths::OnTick(const Simulation& simulation) {
  const World& world = simulation.world();
  const bool due = world.tick() % interval_ == 0 || simulation.ticks() == ticks_;
  if (!due && world.tick() % FinestInterval(rate_) != 0 && simulation.events().empty())
    return absl::OkStatus();
  const bool picked = due && head_picker_.Picks();
  for (const Role& role : world.roles()) {
    const TrackedPose pose = world.PoseAt(role, world.now());
    if (!pose.has_position && !pose.has_orientation) continue;
    const int state =
        (pose.tracked() ? 1 : 0) + (pose.has_position ? 2 : 0) + (pose.has_orientation ? 4 : 0);
    Trail& trail = trails_[role];
    if (!due && (state == trail.state || ++changes_ > kMostTrackingChanges)) continue;
    trail.state = state;
    const auto& [at_m, orientation] = pose.world_from_body;
    AppendRounded({world.now().seconds()}, 3, trail.points);
    AppendRounded({at_m.x, at_m.y, at_m.z}, interval_ > FinestInterval(rate_) ? 2 : 3,
                  trail.points);
    const Vec3 ahead = orientation * kForward;
    AppendRounded({Degrees(Yaw(orientation)), Degrees(Asin(std::clamp(ahead.z, -1.0, 1.0)))}, 0,
                  trail.points);
    trail.points.emplace_back(state);
    if (picked && role.part == "head") heads_m_.push_back(at_m);
  }
  return absl::OkStatus();
}

Value PlayerPaths::Finish(std::vector<std::string>& thinned) && {
  if (interval_ > FinestInterval(rate_) && !trails_.empty()) {
    thinned.push_back(
        Cat("Players' paths have a point every ", IntervalText(interval_, rate_), "."));
  }
  Value::Array paths;
  for (auto& [role, trail] : trails_) {
    paths.emplace_back(Value::Object{{"player", role.player},
                                     {"part", ClipText(role.part, 48)},
                                     {"points", std::move(trail.points)}});
  }
  return paths;
}

}  // namespace afield
