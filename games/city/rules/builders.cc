#include "builders.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "flood.h"

namespace afield::city {
namespace {

// How far along a ray it enters the box.
std::optional<double> EntryM(const LotBox& box, Vec3 from_m, Vec3 way) {
  double enters_m = 0;
  double leaves_m = std::numeric_limits<double>::infinity();
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double low_m = box.low_m.*axis - from_m.*axis;
    const double high_m = box.high_m.*axis - from_m.*axis;
    if (way.*axis == 0) {
      if (low_m > 0 || high_m < 0) return std::nullopt;
      continue;
    }
    enters_m = std::max(enters_m, std::min(low_m / way.*axis, high_m / way.*axis));
    leaves_m = std::min(leaves_m, std::max(low_m / way.*axis, high_m / way.*axis));
  }
  return enters_m <= leaves_m ? std::optional(enters_m) : std::nullopt;
}

bool IsRoadTool(const CityRules& rules, Tool tool) { return tool == rules.buildings.size(); }

bool RegionHasRoads(const Land& land, LotId id) {
  const std::vector<LotId> block =
      Flood(land, id, [&land](LotId other) { return !land.IsRoad(other); });
  return std::any_of(block.begin(), block.end(),
                     [&land](LotId other) { return land.RoadsBeside(other) != 0; });
}

std::string_view WhyNotDemolish(const Land& land, LotId id) {
  if (land.Is(id, LandUse::kBuilding)) return "";
  if (!land.IsRoad(id)) return "nothing_there";
  std::vector<LotId> roads;
  for (const LotId other : land.Neighbours(id)) {
    if (land.IsRoad(other)) roads.push_back(other);
    if (land.Is(other, LandUse::kBuilding) && std::popcount(land.RoadsBeside(other)) == 1) {
      return "road_needed";
    }
  }
  if (roads.size() < 2) return "";
  LotSet reached(land);
  reached.Add(id);
  Flood(
      land, {roads.data(), 1}, [&land](LotId other) { return land.IsRoad(other); }, reached);
  const bool detour = std::all_of(roads.begin(), roads.end(),
                                  [&reached](LotId other) { return reached.Has(other); });
  return detour ? "" : "road_needed";
}

Tool ToolThatBuilt(const Land& land, LotId id) {
  return land.IsRoad(id) ? land.rules().buildings.size() : land[id].kind;
}

}  // namespace

Role PointerOf(const World& world, int player) {
  for (const char* part : {"gun", "hand"}) {
    Role role{player, part};
    const TrackedPose pose = world.PoseAt(role, world.now());
    if (pose.tracked() && pose.has_orientation) return role;
  }
  return {.player = player};
}

Pointed PointedAt(const World& world, const Land& land, const Role& role, Time when) {
  const TrackedPose tracked = world.PoseAt(role, when);
  const Vec3 from_m = tracked.world_from_body.position_m;
  if (!tracked.tracked()) return {.from_m = from_m, .to_m = from_m};
  const CityRules& rules = land.rules();
  const Vec3 way = tracked.world_from_body.orientation * kForward;
  const std::optional<CastHit> hit = world.FirstHit(
      {.from_m = from_m, .to_m = from_m + way * rules.reach_m, .filter = kBlocksSight});
  const double clear_m = hit ? hit->distance_m : rules.reach_m;

  // A bump of the scan may stand a little above a tile's base.
  std::pair<double, LotId> nearest{clear_m + 2 * Room::kToleranceM, kNoLot};
  const Vec3 local_from_m = land.InGrid(from_m);
  const Vec3 local_way = land.InGrid(from_m + way) - local_from_m;
  const auto meet = [&](GridCell cell) {
    for (const LotId id : land.LotsOver(cell)) {
      const double height_m = std::max(land.HeightOf(id), kRoadHeightTiles * rules.tile_m);
      const std::optional<double> entry_m =
          EntryM(land.BoxOf(land[id].plot, height_m), local_from_m, local_way);
      if (entry_m) nearest = std::min(nearest, {*entry_m, id});
    }
  };
  // A stride is shorter than a cell, so it passes through no others than these.
  const double stride_m = rules.tile_m / 2;
  GridCell last = land.grid().CellAt(from_m);
  meet(last);
  for (int strides = 1; (strides - 1) * stride_m < nearest.first; ++strides) {
    const GridCell cell = land.grid().CellAt(from_m + way * (strides * stride_m));
    if (cell == last) continue;
    meet(cell);
    if (cell.x != last.x && cell.y != last.y) {
      meet({cell.x, last.y});
      meet({last.x, cell.y});
    }
    last = cell;
  }
  return {nearest.second, from_m,
          from_m + way * (nearest.second == kNoLot ? clear_m : nearest.first)};
}

std::string_view NameOfTool(const CityRules& rules, Tool tool) {
  return IsRoadTool(rules, tool) ? std::string_view("road") : rules.buildings[tool].name;
}

int CostOf(const CityRules& rules, Tool tool) {
  return IsRoadTool(rules, tool) ? rules.road_cost : rules.buildings[tool].cost;
}

void Deed::Visit(StateVisitor& state) {
  state.Field("time", time);
  state.Field("position_m", position_m);
  state.Field("outcome", outcome);
}

void Builders::Builder::Visit(StateVisitor& state) {
  state.Field("tool", tool);
  state.Field("last", last);
}

Builders::Builders(const CityRules& rules) : rules_(rules), funds_(rules.starting_funds) {
  const auto home = std::find_if(rules.buildings.begin(), rules.buildings.end(),
                                 [](const BuildingKind& kind) { return kind.homes > 0; });
  builders_.fill({.tool = static_cast<uint32_t>(home - rules.buildings.begin())});
}

std::string_view Builders::WhyNotBuild(const Land& land, LotId id, Tool tool) const {
  if (id == kNoLot) return "nothing_there";
  const bool road = IsRoadTool(rules_, tool);
  if (land.IsRoad(id) || (land.Is(id, LandUse::kBuilding) && land[id].kind == tool)) {
    return "occupied";
  }
  if (land.RoadsBeside(id) == 0 && (!road || RegionHasRoads(land, id))) return "no_road";
  if (!road && !land.Holds(id, rules_.buildings[tool])) return "no_headroom";
  return CostOf(rules_, tool) > funds_ ? "no_funds" : "";
}

bool Builders::Work(World& world, Land& land) {
  bool changed = false;
  for (const Action& action : world.actions()) {
    if (!action.pressed) continue;
    written_ = true;
    const int player = action.role.player;
    if (action.name == "next_tool") {
      builders_[static_cast<size_t>(player - 1)].tool = static_cast<uint32_t>(ToolOf(player) + 1);
      world.Raise(Event("tool_chosen", world.EntityOf(player))
                      .With("what", NameOfTool(rules_, ToolOf(player))));
    } else {
      changed |= Attempt(world, land, action);
    }
  }
  return changed;
}

bool Builders::Attempt(World& world, Land& land, const Action& action) {
  const int player = action.role.player;
  const bool builds = action.name == "build";
  // A keyboard's or gamepad's buttons belong to a role that nothing tracks, or to the head.
  const bool points =
      action.role.part != "head" && world.PoseAt(action.role, action.time).has_orientation;
  const Pointed pointed =
      PointedAt(world, land, points ? action.role : PointerOf(world, player), action.time);
  const LotId id = pointed.lot;
  const std::string_view refusal =
      builds ? WhyNotBuild(land, id, ToolOf(player)) : WhyNotDemolish(land, id);
  const std::string_view done = builds ? "built" : "demolished";
  builders_[static_cast<size_t>(player - 1)].last =
      Deed{world.now(), pointed.to_m, std::string(refusal.empty() ? done : refusal)};
  if (!refusal.empty()) {
    world.Raise(
        Event("refused", world.EntityOf(player)).With("action", action.name).With("why", refusal));
    return false;
  }
  const Tool tool = builds ? ToolOf(player) : ToolThatBuilt(land, id);
  if (!builds) {
    land.Use(id, LandUse::kCleared);
  } else if (IsRoadTool(rules_, tool)) {
    land.Use(id, LandUse::kRoad);
  } else {
    land.Use(id, LandUse::kBuilding, static_cast<uint8_t>(tool));
  }
  if (builds) funds_ -= CostOf(rules_, tool);
  world.Raise(Event(done, world.EntityOf(player))
                  .With("what", NameOfTool(rules_, tool))
                  .With("surface", NameOf(land[id].plot.surface))
                  .With("centre_m", land.PoseOf(land[id].plot).position_m)
                  .With("funds", funds_));
  return true;
}

void Builders::Visit(StateVisitor& state) {
  state.Field("funds", funds_);
  if (!state.written_only() || written_) state.Field("builders", builders_);
  if (state.written_only() || state.restoring()) written_ = false;
}

}  // namespace afield::city
