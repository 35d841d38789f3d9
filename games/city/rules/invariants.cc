
#include <algorithm>

#include "afield/text.h"
#include "city_state.h"
#include "flood.h"

namespace afield::city {
namespace {

using Complaint = std::optional<std::string>;

std::string PlaceOf(const Land& land, LotId id) {
  const Vec3 at_m = land.PoseOf(land[id].plot).position_m;
  return Cat("the ", NameOf(land[id].plot.surface), " tile at ", at_m.x, ", ", at_m.y, ", ",
             at_m.z);
}

// Asks the room again about every tile in the cells that a patch lies in.
Complaint TilesFit(const CityState& state, const World& world) {
  const Land& land = state.town.land();
  for (LotId id = 0; id < land.size(); ++id) {
    if (land.HeightOf(id) == 0) continue;
    const Pose base = land.PoseOf(land[id].plot);
    const auto beneath = [&at_m = base.position_m](const GeometryChange& change) {
      return at_m.x >= change.low_m.x && at_m.x <= change.high_m.x && at_m.y >= change.low_m.y &&
             at_m.y <= change.high_m.y;
    };
    const std::span<const GeometryChange> changes = world.geometry_changes();
    if (std::none_of(changes.begin(), changes.end(), beneath)) continue;
    // A hair smaller, since the pose has been through the grid's frame and back.
    constexpr double kHairM = 1e-6;
    if (!world.room().Fit({.world_from_tile = base,
                           .size_m = land.rules().tile_m - kHairM,
                           .height_m = land.HeightOf(id) - kHairM})) {
      return Cat(PlaceOf(land, id), " does not fit the room");
    }
  }
  return std::nullopt;
}

Complaint TilesAreApart(const CityState& state, const World& /*world*/) {
  const Land& land = state.town.land();
  for (LotId id = 0; id < land.size(); ++id) {
    if (land.HeightOf(id) == 0) continue;
    if (land.HeightOf(id) > land[id].claim_m) return Cat(PlaceOf(land, id), " is too tall");
    const LotBox box = land.BoxOf(land[id].plot, land[id].claim_m);
    for (const LotId other : land.LotsOver(land[id].plot.cell)) {
      if (other != id && box.Overlaps(land.BoxOf(land[other].plot, land[other].claim_m))) {
        return Cat(PlaceOf(land, id), " overlaps ", PlaceOf(land, other));
      }
    }
  }
  return std::nullopt;
}

Complaint BuildingsHaveRoads(const CityState& state, const World& /*world*/) {
  const Land& land = state.town.land();
  for (LotId id = 0; id < land.size(); ++id) {
    if (land.Is(id, LandUse::kBuilding) && land.RoadsBeside(id) == 0) {
      return Cat(PlaceOf(land, id), " touches no road");
    }
  }
  return std::nullopt;
}

Complaint RoadsAreConnected(const CityState& state, const World& /*world*/) {
  const Land& land = state.town.land();
  std::unordered_set<LotId> surveyed;
  std::unordered_set<LotId> driven;
  for (LotId id = 0; id < land.size(); ++id) {
    if (!land.IsRoad(id) || driven.contains(id)) continue;
    if (surveyed.contains(id)) return Cat(PlaceOf(land, id), " is cut off from its region's roads");
    Flood(
        land, {&id, 1}, [&land](LotId other) { return land.IsRoad(other); }, driven);
    Flood(
        land, {&id, 1}, [](LotId /*other*/) { return true; }, surveyed);
  }
  return std::nullopt;
}

Complaint CarsKeepTheirLanes(const CityState& state, const World& /*world*/) {
  const Land& land = state.town.land();
  std::vector<Passage> passages;
  for (const Car& car : state.traffic.cars()) {
    const std::optional<Passage> passage = PassageOf(land, car, car.step);
    if (!passage) return "a car is off the road";
    for (const Passage& other : passages) {
      if (Collide(*passage, other)) return Cat("two cars collide on ", PlaceOf(land, other.road));
    }
    passages.push_back(*passage);
  }
  return std::nullopt;
}

Complaint AccountsBalance(const CityState& state, const World& /*world*/) {
  const Land& land = state.town.land();
  if (state.builders.funds() < 0) return "the treasury is in debt";
  int64_t residents = 0;
  for (LotId id = 0; id < land.size(); ++id) {
    const Lot& lot = land[id];
    const int homes = lot.use == LandUse::kBuilding ? land.rules().buildings[lot.kind].homes : 0;
    if (lot.residents > homes) return Cat(PlaceOf(land, id), " has more people than homes");
    residents += lot.residents;
  }
  if (residents == land.totals().residents) return std::nullopt;
  return Cat("the population is ", land.totals().residents, ", but ", residents, " have homes");
}

// Nothing can go wrong in a tick that changes nothing.
Invariant Checked(std::string name, Complaint (*check)(const CityState&, const World&),
                  bool on_beats) {
  return {std::move(name), [check, on_beats](const Game& game, const World& world) {
            const CityState& state = StateOf(game);
            const bool due =
                state.town.ChangedIn(world.tick()) || (on_beats && state.last_beat == world.now());
            return due ? check(state, world) : std::nullopt;
          }};
}

}  // namespace

std::vector<Invariant> CityInvariants() {
  return {Checked("tiles_fit", TilesFit, false),
          Checked("tiles_apart", TilesAreApart, false),
          Checked("buildings_have_roads", BuildingsHaveRoads, false),
          Checked("roads_connected", RoadsAreConnected, false),
          Checked("cars_in_lane", CarsKeepTheirLanes, true),
          Checked("accounts_balance", AccountsBalance, true)};
}

}  // namespace afield::city
