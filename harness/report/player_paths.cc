#include "harness/report/player_paths.h"

#include <algorithm>

#include "afield/simulation.h"
#include "afield/text.h"

namespace afield {
namespace {

constexpr Tick kMostPathPoints = 16'000;
constexpr double kMostHeads = 400;
constexpr int64_t kPathHz = 20;

Tick FinestInterval(TickRate rate) { return std::max<Tick>(1, rate.hz / kPathHz); }

}  // namespace

PlayerPaths::PlayerPaths(Tick ticks, TickRate rate, int players)
    : rate_(rate),
      interval_(std::max(FinestInterval(rate), ticks * players / kMostPathPoints + 1)),
      head_picker_(kMostHeads,
                   static_cast<double>(ticks * players) / static_cast<double>(interval_)) {}

absl::Status PlayerPaths::OnTick(const Simulation& simulation) {
  const World& world = simulation.world();
  if (world.tick() % interval_ != 0) return absl::OkStatus();
  const bool picked = head_picker_.Picks();
  for (const Player& player : world.players()) {
    const TrackedPose head = world.PoseAt({player.number, "head"}, world.now());
    if (!head.has_position && !head.has_orientation) continue;
    const auto& [position_m, orientation] = head.world_from_body;
    Value::Array& path = paths_[player.number];
    AppendRounded({world.now().seconds(), position_m.x, position_m.y}, 2, path);
    AppendRounded({Degrees(Yaw(orientation)), head.tracked() ? 1.0 : 0.0}, 0, path);
    if (picked) heads_m_.push_back(position_m);
  }
  return absl::OkStatus();
}

Value PlayerPaths::Finish(std::vector<std::string>& thinned) && {
  if (interval_ > FinestInterval(rate_) && !paths_.empty()) {
    const Value interval_s = ToDecimals(rate_.StartOf(interval_).seconds(), 2);
    thinned.push_back(Cat("Players' paths have a point every ", ToScriptJson(interval_s), " s."));
  }
  Value::Array paths;
  for (auto& [player, points] : paths_) {
    paths.emplace_back(Value::Object{{"player", player}, {"points", std::move(points)}});
  }
  return paths;
}

}  // namespace afield
