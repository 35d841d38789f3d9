#include "harness/report/actor_frames.h"

#include <algorithm>
#include <limits>
#include <map>
#include <utility>

#include "afield/simulation.h"
#include "afield/text.h"
#include "harness/report/page_values.h"

namespace afield {
namespace {

constexpr int64_t kFrameHz = 10;
constexpr size_t kActorBytes = 800'000;
constexpr size_t kBytesPerFrame = 3;
constexpr size_t kBytesPerPlace = 17;
constexpr size_t kBytesPerName = 15;
constexpr size_t kMostActorsInFrame = 40;

const char* ActorKindName(PointOfInterest::Kind kind) {
  using Kind = PointOfInterest::Kind;
  if (kind == Kind::kHostile || kind == Kind::kThreat) return "hostile";
  if (kind == Kind::kPickup) return "pickup";
  return kind == Kind::kProp ? "prop" : "other";
}

double DistanceToPlayers(const World& world, Vec3 position_m) {
  double least_m = std::numeric_limits<double>::max();
  for (const Player& player : world.players()) {
    least_m = std::min(least_m, Distance(world.PoseOf(player.entity).position_m, position_m));
  }
  return least_m;
}

}  // namespace

ActorFrames::ActorFrames(TickRate rate)
    : rate_(rate), interval_(std::max<Tick>(1, rate.hz / kFrameHz)) {}

absl::Status ActorFrames::OnTick(const Simulation& simulation) {
  if (simulation.world().tick() % interval_ != 0) return absl::OkStatus();
  Keep(Look(simulation));
  if (bytes_ > kActorBytes) {
    std::vector<Frame> all = std::exchange(frames_, {});
    bytes_ = 0;
    for (size_t i = 0; i < all.size(); i += 2) Keep(std::move(all[i]));
    interval_ *= 2;
    halved_ = true;
  }
  return absl::OkStatus();
}

ActorFrames::Frame ActorFrames::Look(const Simulation& simulation) {
  const World& world = simulation.world();
  simulation.Present({.player = 1}, scene_);
  std::vector<std::pair<double, const PointOfInterest*>> nearest;
  for (const PointOfInterest& point : scene_.points) {
    if (point.kind != PointOfInterest::Kind::kAimSpot && world.Exists(point.entity) &&
        world.ClassOf(point.entity) != "player" && IsFinite(point.position_m)) {
      nearest.emplace_back(DistanceToPlayers(world, point.position_m), &point);
    }
  }
  if (nearest.size() > kMostActorsInFrame) {
    crowded_ = true;
    std::stable_sort(nearest.begin(), nearest.end(),
                     [](const auto& a, const auto& b) { return a.first < b.first; });
    nearest.resize(kMostActorsInFrame);
  }
  Frame frame;
  for (const auto& [distance_m, point] : nearest) {
    frame.push_back(
        {point->entity, ClipText(world.NameOf(point->entity), 32), point->kind, point->position_m});
  }
  return frame;
}

void ActorFrames::Keep(Frame frame) {
  bytes_ += kBytesPerFrame;
  for (const Actor& actor : frame) {
    const auto same = [&actor](const Actor& other) { return other.entity == actor.entity; };
    const bool known =
        !frames_.empty() && std::any_of(frames_.back().begin(), frames_.back().end(), same);
    bytes_ += kBytesPerPlace + (known ? 0 : kBytesPerName + actor.name.size());
  }
  frames_.push_back(std::move(frame));
}

Value ActorFrames::Finish(std::vector<std::string>& thinned) const {
  std::map<EntityId, size_t> indices;
  Value::Array names;
  Value::Array frames;
  for (const Frame& frame : frames_) {
    Value::Array places;
    for (const Actor& actor : frame) {
      const auto [entry, added] = indices.try_emplace(actor.entity, names.size());
      if (added) names.emplace_back(Value::Array{actor.name, ActorKindName(actor.kind)});
      places.emplace_back(entry->second);
      AppendRounded({actor.position_m.x, actor.position_m.y}, 1, places);
    }
    frames.emplace_back(std::move(places));
  }
  const double period_s = static_cast<double>(interval_) * rate_.period_s();
  if (halved_ && !names.empty()) {
    thinned.push_back(Cat("Monsters, items and props are placed every ", period_s, " s."));
  }
  if (crowded_) {
    thinned.push_back(Cat("Of monsters, items and props, only the ", kMostActorsInFrame,
                          " nearest to a player are shown at a time."));
  }
  return Value::Object{
      {"period_s", period_s}, {"names", std::move(names)}, {"frames", std::move(frames)}};
}

}  // namespace afield
