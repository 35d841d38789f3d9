#include "builders.h"

#include <algorithm>
#include <bit>

#include "flood.h"
#include "pointing.h"

namespace afield::city {
namespace {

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
  std::unordered_set<LotId> reached{id};
  Flood(
      land, {roads.data(), 1}, [&land](LotId other) { return land.IsRoad(other); }, reached);
  const bool detour = std::all_of(roads.begin(), roads.end(),
                                  [&reached](LotId other) { return reached.contains(other); });
  return detour ? "" : "road_needed";
}

Tool ToolThatBuilt(const Land& land, LotId id) {
  return land.IsRoad(id) ? land.rules().buildings.size() : land[id].kind;
}

}  // namespace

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
