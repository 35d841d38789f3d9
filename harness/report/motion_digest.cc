#include "harness/report/motion_digest.h"

#include <algorithm>

#include "afield/simulation.h"
#include "core/base/text.h"
#include "harness/report/page_values.h"

namespace afield {
namespace {

constexpr Tick kMostPathPoints = 16'000;
constexpr Tick kMostActorFrames = 2400;
constexpr size_t kMostActorsInFrame = 20;
constexpr size_t kMostActorNames = 10'000;
constexpr int64_t kFinestHz = 10;

Tick FinestTicks(TickRate rate) { return std::max<Tick>(1, rate.hz / kFinestHz); }

bool IsPlayer(const World& world, EntityId entity) { return world.ClassOf(entity) == "player"; }

const char* ActorKindName(PointOfInterest::Kind kind) {
  using enum PointOfInterest::Kind;
  if (kind == kHostile || kind == kThreat) return "hostile";
  return kind == kPickup ? "pickup" : kind == kProp ? "prop" : "other";
}

double DistanceToPlayers(const World& world, Vec3 position_m) {
  double least_m = std::numeric_limits<double>::max();
  for (const Player& player : world.players()) {
    least_m = std::min(least_m, Distance(world.PoseOf(player.entity).position_m, position_m));
  }
  return least_m;
}

}  // namespace

MotionDigest::MotionDigest(Tick ticks, TickRate rate, int players)
    : rate_(rate),
      path_ticks_(std::max(FinestTicks(rate), ticks * players / kMostPathPoints + 1)),
      actor_ticks_(std::max(FinestTicks(rate), ticks / kMostActorFrames + 1)) {}

absl::Status MotionDigest::OnTick(const Simulation& simulation) {
  const World& world = simulation.world();
  if (world.tick() % path_ticks_ == 0) NotePlayers(world);
  if (world.tick() % actor_ticks_ == 0) NoteActors(simulation);
  return absl::OkStatus();
}

void MotionDigest::NotePlayers(const World& world) {
  for (const Player& player : world.players()) {
    const TrackedPose head = world.PoseAt({player.number, "head"}, world.now());
    if (!head.has_position && !head.has_orientation) continue;
    const auto& [position_m, orientation] = head.world_from_body;
    Value::Array& path = paths_[player.number];
    AppendRounded({world.now().seconds(), position_m.x, position_m.y}, 2, path);
    AppendRounded({Degrees(Yaw(orientation)), head.tracked() ? 1.0 : 0.0}, 0, path);
    head_heights_m_.Add(position_m.z - world.level().anchor.start_m.z);
    start_height_m_ = world.level().anchor.start_m.z;
  }
}

void MotionDigest::NoteActors(const Simulation& simulation) {
  const World& world = simulation.world();
  simulation.Present({.player = 1}, scene_);
  std::vector<std::pair<double, const PointOfInterest*>> nearest;
  for (const PointOfInterest& point : scene_.points) {
    if (point.kind == PointOfInterest::Kind::kAimSpot || IsPlayer(world, point.entity) ||
        !world.Exists(point.entity) || !IsFinite(point.position_m)) {
      continue;
    }
    nearest.emplace_back(DistanceToPlayers(world, point.position_m), &point);
  }
  std::stable_sort(nearest.begin(), nearest.end(),
                   [](const auto& a, const auto& b) { return a.first < b.first; });
  crowded_ = crowded_ || nearest.size() > kMostActorsInFrame;
  nearest.resize(std::min(nearest.size(), kMostActorsInFrame));

  std::map<EntityId, size_t> present;
  Value::Array frame;
  for (const auto& [distance_m, point] : nearest) {
    const auto known = known_actors_.find(point->entity);
    if (known == known_actors_.end()) {
      crowded_ = crowded_ || actor_names_.size() == kMostActorNames;
      if (actor_names_.size() == kMostActorNames) continue;
      actor_names_.emplace_back(
          Value::Array{ClipText(world.NameOf(point->entity), 32), ActorKindName(point->kind)});
    }
    const size_t index = known != known_actors_.end() ? known->second : actor_names_.size() - 1;
    present.emplace(point->entity, index);
    frame.emplace_back(index);
    AppendRounded({point->position_m.x, point->position_m.y}, 1, frame);
  }
  known_actors_ = std::move(present);
  frames_.emplace_back(std::move(frame));
}

std::optional<HeadHeights> MotionDigest::heads() const {
  const std::optional<double> usual_m = head_heights_m_.Quantile(0.5);
  if (!usual_m) return std::nullopt;
  return HeadHeights{start_height_m_ + *usual_m, start_height_m_ + *head_heights_m_.Quantile(1)};
}

Value MotionDigest::TakePaths(std::vector<std::string>& thinned) {
  if (path_ticks_ > FinestTicks(rate_)) {
    thinned.push_back(Cat("Players' paths have a point every ",
                          ToScriptJson(ToDecimals(rate_.StartOf(path_ticks_).seconds(), 2)),
                          " s."));
  }
  Value::Array paths;
  for (auto& [player, points] : paths_) {
    paths.emplace_back(Value::Object{{"player", player}, {"points", std::move(points)}});
  }
  return paths;
}

Value MotionDigest::TakeActors(std::vector<std::string>& thinned) {
  const double period_s = static_cast<double>(actor_ticks_) * rate_.period_s();
  if (actor_ticks_ > FinestTicks(rate_) && !actor_names_.empty()) {
    thinned.push_back(Cat("Monsters, items and props are placed every ",
                          ToScriptJson(ToDecimals(period_s, 2)), " s."));
  }
  if (crowded_) {
    thinned.push_back(Cat("Of monsters, items and props, at most the ", kMostActorsInFrame,
                          " nearest to a player are shown at a time."));
  }
  return Value::Object{
      {"period_s", period_s}, {"names", std::move(actor_names_)}, {"frames", std::move(frames_)}};
}

}  // namespace afield
