#include "present.h"

#include <algorithm>
#include <array>
#include <bit>

#include "afield/text.h"
#include "builders.h"
#include "traffic.h"

namespace afield::city {
namespace {

constexpr Duration kDeedShown = Seconds(1.5);
constexpr int64_t kLandmarks = 16;
constexpr Colour kAllowed{0.2, 1, 0.4};
constexpr Colour kNotAllowed{1, 0.75, 0.2};
constexpr std::array<Colour, 6> kWallColours{{{1, 0.95, 0.84},
                                              {1, 0.84, 0.62},
                                              {0.98, 0.72, 0.64},
                                              {0.8, 0.9, 1},
                                              {1, 1, 1},
                                              {0.84, 0.94, 0.8}}};
constexpr std::array<Colour, 5> kCarColours{
    {{1, 0.2, 0.18}, {1, 0.85, 0.1}, {0.2, 0.9, 1}, {1, 1, 1}, {1, 0.45, 0.85}}};
constexpr std::array<Vec3, kLotSides> kSideWays{{{1, 0, 0}, {0, 1, 0}, {-1, 0, 0}, {0, -1, 0}}};
constexpr double kSin45 = 0.7071067811865476;
constexpr std::array<Quat, kLotSides> kSideTurns{
    {{0, 0, 0, 1}, {0, 0, kSin45, kSin45}, {0, 0, 1, 0}, {0, 0, -kSin45, kSin45}}};

void PresentTiles(const Land& land, Scene& scene) {
  const CityRules& rules = land.rules();
  const int64_t landmark_every = land.totals().buildings / (4 * kLandmarks) + 1;
  int64_t on_floor = 0;
  for (LotId id = 0; id < land.size(); ++id) {
    const Lot& lot = land[id];
    if (lot.use != LandUse::kRoad && lot.use != LandUse::kBuilding) continue;
    SceneModel model{.pose = land.PoseOf(lot.plot), .scale = rules.tile_m};
    const unsigned roads = land.RoadsBeside(id);
    size_t side = static_cast<size_t>(std::countr_zero(roads)) % kLotSides;
    if (lot.use == LandUse::kRoad) {
      const RoadShape shape = RoadShapeFor(roads);
      model.model = shape.model;
      side = shape.quarter_turns;
    } else {
      model.model = rules.buildings[lot.kind].name;
      const auto u = static_cast<uint32_t>(lot.plot.u);
      const auto v = static_cast<uint32_t>(lot.plot.v);
      model.colour = kWallColours[((u * 73 + v * 151) * 2654435761U >> 16) % kWallColours.size()];
      if (lot.plot.surface == RoomSurface::kFloor && on_floor++ % landmark_every == 0) {
        scene.points.push_back(
            {.position_m = model.pose * (kUp * land.HeightOf(id)), .radius_m = rules.tile_m / 2});
      }
    }
    model.pose.orientation = model.pose.orientation * kSideTurns[side];
    scene.models.push_back(std::move(model));
  }
}

// In tiles, from the tile's middle. A car keeps to the right, and curves round a corner.
Pose PoseOnTile(const Passage& passage, double done) {
  constexpr double kLane = 0.19;
  const Vec3 in = -kSideWays[passage.from_side];
  const Vec3 out = kSideWays[passage.to_side];
  const Vec3 early = Lerp(in * -0.5, {}, done);
  const Vec3 late = Lerp({}, out * 0.5, done);
  const Quat heading = Quat::Facing(late - early);
  return {Lerp(early, late, done) + heading * Vec3{0, -kLane, kRoadHeightTiles}, heading};
}

void PresentCars(const World& world, const CityState& state, Scene& scene) {
  const Land& land = state.town.land();
  const CityRules& rules = land.rules();
  const double done = (world.now() - state.last_beat).seconds() / rules.beat.seconds();
  for (const Car& car : state.traffic.cars()) {
    const std::optional<Passage> passage = PassageOf(land, car, car.step);
    if (!passage) continue;
    Pose pose = PoseOnTile(*passage, car.waited > 0 ? 1 : std::min(done, 1.0));
    pose.position_m = pose.position_m * rules.tile_m;
    scene.models.push_back({.model = "car",
                            .pose = land.PoseOf(land[passage->road].plot) * pose,
                            .scale = rules.tile_m,
                            .colour = kCarColours[car.paint % kCarColours.size()]});
  }
}

void PresentPointer(const World& world, const CityState& state, int player, bool own,
                    Scene& scene) {
  const Land& land = state.town.land();
  const Role role = PointerOf(world, player);
  const Pointed pointed = PointedAt(world, land, role, world.now());
  if (pointed.from_m == pointed.to_m) return;
  const bool allowed =
      state.builders.WhyNotBuild(land, pointed.lot, state.builders.ToolOf(player)).empty();
  const Colour colour = allowed ? kAllowed : kNotAllowed;
  if (role.part != "head") {
    scene.lines.push_back({pointed.from_m, pointed.to_m, colour, 0.003});
  } else if (own) {
    scene.hud.push_back({.kind = HudItem::Kind::kCrosshair});
  }
  if (pointed.lot == kNoLot) return;
  const Pose base = land.PoseOf(land[pointed.lot].plot);
  const double tile_m = land.rules().tile_m;
  const Vec3 top_m = kUp * std::max(land.HeightOf(pointed.lot), 0.1 * tile_m);
  for (const Quat& turn : kSideTurns) {
    const Vec3 corner_m = turn * Vec3{tile_m / 2, tile_m / 2, 0};
    const Vec3 next_m = Cross(kUp, corner_m);
    scene.lines.push_back({base * corner_m, base * (corner_m + top_m), colour, 0.005});
    scene.lines.push_back({base * (corner_m + top_m), base * (next_m + top_m), colour, 0.005});
  }
}

void PresentDeed(const Deed& deed, bool own, Scene& scene) {
  if (deed.outcome == "built" || deed.outcome == "demolished") {
    scene.sounds.push_back(
        {deed.outcome == "built" ? "pickup" : "rubble", deed.time, deed.position_m});
  } else if (own) {
    std::string text = deed.outcome;
    std::replace(text.begin(), text.end(), '_', ' ');
    scene.hud.push_back({.kind = HudItem::Kind::kMessage, .text = text});
  }
}

void PresentStatus(const CityState& state, int player, Scene& scene) {
  const Land& land = state.town.land();
  const LandTotals& totals = land.totals();
  if (totals.roads == 0) {
    scene.hud.push_back(
        {.kind = HudItem::Kind::kMessage,
         .text = state.IsBeingFounded() ? "surveying the room" : "scan the floor to start"});
  }
  scene.hud.push_back(
      {.label = "people",
       .text = Cat(totals.residents),
       .fill = static_cast<double>(totals.residents) / static_cast<double>(state.milestone)});
  const bool needs_jobs = LivelihoodsIn(land) < totals.homes;
  scene.facts["needs_jobs"] = needs_jobs;
  scene.facts["funds"] = state.builders.funds();
  scene.hud.push_back({.label = "needs", .text = needs_jobs ? "jobs" : "homes"});
  scene.hud.push_back({.label = "funds", .text = Cat(state.builders.funds())});
  if (player == 0) return;
  const Tool tool = state.builders.ToolOf(player);
  scene.facts["tool"] = NameOfTool(land.rules(), tool);
  scene.hud.push_back({.label = "build", .text = std::string(NameOfTool(land.rules(), tool))});
}

}  // namespace

RoadShape RoadShapeFor(unsigned roads) {
  constexpr std::array<std::pair<unsigned, std::string_view>, 5> kPieces{
      {{0b0001, "road_end"},
       {0b0101, "road_straight"},
       {0b0011, "road_bend"},
       {0b1011, "road_junction"},
       {0b1111, "road_crossing"}}};
  for (const auto& [exits, model] : kPieces) {
    for (size_t turns = 0; turns < kLotSides; ++turns) {
      if (((exits << turns | exits >> (kLotSides - turns)) & 0b1111U) == roads) {
        return {model, turns};
      }
    }
  }
  return {"road_square"};
}

void PresentCity(const World& world, const CityState& state, const Viewer& viewer, Scene& scene) {
  PresentTiles(state.town.land(), scene);
  PresentCars(world, state, scene);
  int known_viewer = 0;
  for (const Player& player : world.players()) {
    const bool own = player.number == viewer.player;
    if (own) known_viewer = player.number;
    PresentPointer(world, state, player.number, own, scene);
    const std::optional<Deed>& deed = state.builders.LastDeedOf(player.number);
    if (deed && world.now() - deed->time < kDeedShown) PresentDeed(*deed, own, scene);
  }
  PresentStatus(state, known_viewer, scene);
}

}  // namespace afield::city
