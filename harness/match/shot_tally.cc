#include "harness/match/shot_tally.h"

#include <algorithm>

namespace afield {
namespace {

constexpr double kFarthestTargetM = 1000;

bool IsPull(const Action& action, int player) {
  return action.pressed && action.name == "fire" && action.role.player == player;
}

// A projectile is not, nor is a blade that cannot reach. A misfire is a shot that failed.
bool IsHitscanWithin(const Event& answer, double distance_m) {
  if (answer.name == "misfired") return true;
  const auto* range_m = answer.Get<double>("range_m");
  return answer.Get<Vec3>("velocity_mps") == nullptr && range_m != nullptr &&
         distance_m <= *range_m;
}

bool Landed(const Event& answer, EntityId target, std::span<const Event> events) {
  const auto* shot = answer.Get<int64_t>("shot");
  return shot != nullptr && std::any_of(events.begin(), events.end(), [&](const Event& event) {
           const auto* number = event.Get<int64_t>("shot");
           return event.name == "shot_hit" && event.subject.id == answer.subject.id &&
                  event.object.id == target && number != nullptr && *number == *shot;
         });
}

}  // namespace

void ShotCounts::Visit(StateVisitor& state) {
  state.Field("on_target", on_target);
  state.Field("landed", landed);
}

absl::Status ShotTally::OnTick(const Simulation& client) {
  for (const Event& event : client.events()) {
    if (event.name == "round_ended") round_over_ = true;
    if (event.name == "round_started") round_over_ = false;
  }
  return absl::OkStatus();
}

void ShotTally::WatchScreen(const Simulation& client, const OwnPoses& own) {
  for (const Action& action : own.actions()) {
    if (!IsPull(action, player_)) continue;
    pulls_.push_back(
        {action.seen, round_over_ ? std::nullopt : TargetOnScreen(client, own, action.time)});
  }
}

std::optional<CastHit> ShotTally::TargetOnScreen(const Simulation& client, const OwnPoses& own,
                                                 Time when) {
  const World& world = client.world();
  client.Present({player_}, scene_);
  const auto weapon =
      std::find_if(scene_.models.begin(), scene_.models.end(), [this](const SceneModel& model) {
        return model.follows && model.follows->player == player_;
      });
  if (weapon == scene_.models.end()) return std::nullopt;
  const std::optional<TrackedPose> gun =
      own.PoseOf(weapon->follows.value_or(Role{}), when, world.now());
  const std::optional<TrackedPose> head = own.PoseOf({player_, "head"}, when, world.now());
  if (!gun || !head) return std::nullopt;
  const Pose sight = SightOf(*gun, *head);
  const std::optional<CastHit> hit = world.FirstHit({.from_m = sight.position_m,
                                                     .to_m = sight * (kForward * kFarthestTargetM),
                                                     .ignore = world.EntityOf(player_)});
  const auto is_hit = [&hit](const PointOfInterest& point) {
    return hit && point.kind == PointOfInterest::Kind::kHostile && point.entity == hit->entity;
  };
  return std::any_of(scene_.points.begin(), scene_.points.end(), is_hit) ? hit : std::nullopt;
}

// Those that a broken connection lost are passed over.
std::vector<ShotTally::Pull> ShotTally::TakeArrived(const World& server) {
  std::vector<Pull> arrived;
  for (const Action& action : server.actions()) {
    if (!IsPull(action, player_)) continue;
    const auto pull = std::find_if(pulls_.begin(), pulls_.end(),
                                   [&action](const Pull& p) { return p.seen == action.seen; });
    if (pull == pulls_.end()) continue;
    arrived.push_back(*pull);
    pulls_.erase(pulls_.begin(), pull + 1);
  }
  return arrived;
}

void ShotTally::WatchServer(const Simulation& server, ShotCounts& counts) {
  std::vector<Pull> arrived = TakeArrived(server.world());
  const EntityId shooter = server.world().EntityOf(player_);
  const std::span<const Event> events = server.events();
  // A pull that comes before the weapon is ready has no answer, and is no shot.
  for (auto answer = events.rbegin(); answer != events.rend() && !arrived.empty(); ++answer) {
    if (answer->subject.id != shooter) continue;
    if (answer->name != "fired" && answer->name != "misfired") continue;
    const std::optional<CastHit> target = arrived.back().target;
    arrived.pop_back();
    if (!target || !IsHitscanWithin(*answer, target->distance_m)) continue;
    ++counts.on_target;
    if (Landed(*answer, target->entity, events)) ++counts.landed;
  }
}

}  // namespace afield
