#include "harness/report/scene_reel.h"

#include <algorithm>
#include <set>
#include <utility>

#include "afield/simulation.h"
#include "afield/text.h"
#include "harness/report/page_values.h"

namespace afield {
namespace {

constexpr int64_t kFrameHz = 30;
constexpr Tick kMostFrames = 20'000;
constexpr size_t kMostKeys = 40'000;
constexpr size_t kMostThingsInFrame = 4000;
// Of the last frame's tracks, for a thing with no entity. A scene mostly keeps its order.
constexpr ptrdiff_t kMostCandidates = 256;
// By now a fall is over. Later sway, such as an item's bobbing, would only cost keys.
constexpr double kLongestSwayS = 1.5;
constexpr Colour kUndrawnBody{0.58, 0.63, 0.69};

std::array<int64_t, 10> NumbersOf(Vec3 at_m, Vec3 way, double w, double size, Colour colour) {
  return {
      Thousandths(at_m.x),  Thousandths(at_m.y),         Thousandths(at_m.z), Thousandths(way.x),
      Thousandths(way.y),   Thousandths(way.z),          Thousandths(w),      Thousandths(size),
      PackedColour(colour), frontend::BytesOf(colour)[3]};
}

std::array<int64_t, 10> NumbersOf(const Pose& pose, double scale, Colour colour) {
  const Quat& q = pose.orientation;
  return NumbersOf(pose.position_m, {q.x, q.y, q.z}, q.w, scale, colour);
}

// Empty for those that only bots and sights need.
std::string_view KindOfPoint(const PointOfInterest& point) {
  constexpr std::array<std::string_view, 7> kNames{"hostile", "friend", "pickup", "prop",
                                                   "goal",    "",       "threat"};
  const bool landmark = point.kind == PointOfInterest::Kind::kProp && !point.entity;
  return landmark ? "" : kNames.at(static_cast<size_t>(point.kind));
}

}  // namespace

SceneReel::SceneReel(Tick ticks, TickRate rate, LookBook& looks)
    : rate_(rate),
      looks_(looks),
      finest_(std::max<Tick>(1, rate.hz / kFrameHz)),
      interval_(std::max(finest_, ticks / kMostFrames)) {}

absl::Status SceneReel::OnTick(const Simulation& simulation) {
  ticks_ = simulation.ticks();
  // A frame at each event, so that what it names is there.
  if (simulation.world().tick() % interval_ != 0 && simulation.events().empty())
    return absl::OkStatus();
  auto before = std::exchange(lasting_, {});
  for (const auto& [identity, sightings] : Look(simulation))
    Continue(simulation.world(), identity, sightings, std::move(before[identity]));
  for (const auto& [identity, tracks] : before) {
    for (Track* track : tracks) track->until = ticks_;
  }
  if (keys_ > kMostKeys) Thin();
  return absl::OkStatus();
}

SceneReel::Frame SceneReel::Look(const Simulation& simulation) {
  const World& world = simulation.world();
  simulation.Present({.player = 0}, scene_);
  // A game must put a player somewhere before the first fix, but they were not there.
  std::set<EntityId> unplaced;
  for (const Player& player : world.players()) {
    if (!world.PoseAt({player.number, "head"}, world.now()).has_position)
      unplaced.insert(player.entity);
  }
  Frame frame;
  size_t count = 0;
  const auto add = [&](const Identity& identity, const Sighting& sighting) {
    if (unplaced.contains(identity.entity)) return;
    if (++count <= kMostThingsInFrame) frame[identity].push_back(sighting);
  };
  const auto is_placed = [&](const std::optional<Role>& role) {
    return !role || world.PoseAt(*role, world.now()).has_position ||
           !unplaced.contains(world.EntityOf(role->player));
  };

  std::set<EntityId> drawn;
  std::set<std::pair<int64_t, int64_t>> drawn_places;
  for (const SceneModel& model : scene_.models) {
    const bool named = !model.model.empty();
    if ((!named && model.shape == nullptr) || !IsFinite(model.pose) || !is_placed(model.follows))
      continue;
    Pose pose = model.pose;
    double scale = model.scale;
    if (named) {
      const frontend::Figure& figure = looks_.FigureOf(model.model);
      if (model.follows) scale *= figure.held_scale;
      const double age_s = std::min((world.now() - model.animation_start).seconds(), kLongestSwayS);
      const Pose sway = figure.sway
                            ? figure.sway({model.animation, age_s, 0, model.follows.has_value()})
                            : Pose{};
      pose = pose * Pose{sway.position_m * scale, sway.orientation};
    }
    const int look = named ? looks_.OfModel(model.model) : looks_.OfShape(*model.shape);
    add({"model", look, model.entity},
        {NumbersOf(pose, scale, model.colour), looks_.ReachM(look) * scale});
    drawn.insert(model.entity);
    drawn_places.emplace(Thousandths(model.pose.position_m.x),
                         Thousandths(model.pose.position_m.y));
  }
  for (const SceneLine& line : scene_.lines) {
    if (!IsFinite(line.from_m + line.to_m) || !is_placed(line.follows)) continue;
    add({"line", -1, line.entity},
        {NumbersOf(line.from_m, line.to_m, 0, line.width_m, line.colour), 0.1});
    drawn.insert(line.entity);
  }
  for (const EntityId id : world.bodies().ids()) {
    if (drawn.contains(id)) continue;
    const std::optional<BodyState> state = world.bodies().StateOf(id);
    if (!state || !state->present) continue;
    add({"body", looks_.OfShape(world.bodies().DefOf(id)->shape), id},
        {NumbersOf(state->world_from_body, 1, kUndrawnBody)});
    drawn.insert(id);
  }
  for (const PointOfInterest& point : scene_.points) {
    const Vec3 at_m = point.position_m;
    const bool has_model = point.entity
                               ? drawn.contains(point.entity)
                               : drawn_places.contains({Thousandths(at_m.x), Thousandths(at_m.y)});
    if (has_model || KindOfPoint(point).empty() || !IsFinite(at_m)) continue;
    add({KindOfPoint(point), -1, point.entity},
        {NumbersOf({at_m}, point.radius_m, {}), point.radius_m});
  }
  crowded_ = crowded_ || count > kMostThingsInFrame;
  return frame;
}

// An entity's parts keep their order. Anything else goes on a track that it overlaps, if any.
void SceneReel::Continue(const World& world, const Identity& identity,
                         std::span<const Sighting> sightings, std::vector<Track*> before) {
  std::vector<Track*>& now = lasting_[identity];
  now.resize(sightings.size());
  for (size_t i = 0; i < std::min(now.size(), before.size()); ++i) {
    if (identity.entity || before[i]->keys.back().numbers == sightings[i].numbers)
      std::swap(now[i], before[i]);
  }
  std::erase(before, nullptr);
  for (size_t i = 0; i < now.size(); ++i) {
    const Numbers& numbers = sightings[i].numbers;
    const auto apart_m = [&numbers](const Track* track) {
      const Numbers& last = track->keys.back().numbers;
      const auto along = [&](size_t axis) {
        return static_cast<double>(last[axis] - numbers[axis]);
      };
      const bool recoloured = last[8] != numbers[8];
      return recoloured ? 1e9 : Length({along(0), along(1), along(2)}) / 1000;
    };
    if (now[i] == nullptr) {
      const auto end = before.begin() + std::min(std::ssize(before), kMostCandidates);
      const auto nearest = std::min_element(
          before.begin(), end, [&](auto a, auto b) { return apart_m(a) < apart_m(b); });
      if (nearest != end && apart_m(*nearest) <= 2 * sightings[i].reach_m) {
        now[i] = *nearest;
        before.erase(nearest);
      } else {
        now[i] =
            &tracks_.emplace_back(Track{identity, ClipText(world.NameOf(identity.entity), 48)});
        ++keys_;
      }
    }
    Add({ticks_, numbers}, *now[i]);
  }
  for (Track* track : before) track->until = ticks_;
}

void SceneReel::Add(const Key& key, Track& track) {
  std::vector<Key>& keys = track.keys;
  if (keys.size() >= 2) {
    Key& last = keys.back();
    const Key& earlier = keys[keys.size() - 2];
    const bool still = last.numbers == earlier.numbers && last.numbers == key.numbers;
    const bool close = interval_ > finest_ && key.ticks - last.ticks <= interval_ &&
                       (last.ticks - 1) / interval_ == (earlier.ticks - 1) / interval_;
    if (still || close) {
      last = key;
      return;
    }
  }
  keys.push_back(key);
  ++keys_;
}

void SceneReel::Thin() {
  interval_ *= 2;
  // What is brief is as likely to be kept as a frame is to catch it.
  std::erase_if(tracks_, [this](const Track& track) {
    return track.until > 0 && track.keys[0].ticks / interval_ == track.until / interval_;
  });
  keys_ = tracks_.size();
  for (Track& track : tracks_) {
    for (const Key& key : std::exchange(track.keys, {})) Add(key, track);
  }
}

Value SceneReel::Finish(std::vector<std::string>& thinned) const {
  Value::Array rows;
  for (const Track& track : tracks_) {
    Value::Array steps;
    Key last;
    for (const Key& key : track.keys) {
      steps.emplace_back(key.ticks - last.ticks);
      for (size_t i = 0; i < key.numbers.size(); ++i)
        steps.emplace_back(key.numbers[i] - last.numbers[i]);
      last = key;
    }
    rows.emplace_back(Value::Array{track.identity.kind, track.identity.look, track.name,
                                   track.until > 0 ? track.until : ticks_ + 1, std::move(steps)});
  }
  if (interval_ > finest_ && !rows.empty()) {
    thinned.push_back(Cat("The scene has a frame every ", IntervalText(interval_, rate_),
                          ", and may lack what was briefer."));
  }
  if (crowded_)
    thinned.push_back(Cat("A frame has the scene's first ", kMostThingsInFrame, " things."));
  return rows;
}

}  // namespace afield
