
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

// Asks the room again about every lot that was just surveyed, and every one under a new patch
// whose cell is not waiting its turn.
Complaint TilesFit(const CityState& state, const World& world) {
  const Land& land = state.town.land();
  std::vector<LotId> lots;
  for (const GridCell cell : state.town.surveyed()) {
    for (const LotId id : land.LotsOver(cell)) {
      if (land[id].plot.cell == cell) lots.push_back(id);
    }
  }
  const std::span<const GeometryChange> changes = world.geometry_changes();
  for (LotId id = 0; !changes.empty() && id < land.size(); ++id) {
    if (land.HeightOf(id) == 0 || state.town.Awaits(land[id].plot.cell)) continue;
    const auto beneath = [at_m = land.PoseOf(land[id].plot).position_m](const auto& change) {
      return at_m.x >= change.low_m.x && at_m.x <= change.high_m.x && at_m.y >= change.low_m.y &&
             at_m.y <= change.high_m.y;
    };
    if (std::any_of(changes.begin(), changes.end(), beneath)) lots.push_back(id);
  }
  SortAndKeepOneOfEach(lots);
  for (const LotId id : lots) {
    // A hair smaller, since the pose has been through the grid's frame and back.
    constexpr double kHairM = 1e-6;
    // A vacant lot may be built on later, up to its claim.
    const double height_m = std::max(land.HeightOf(id), land[id].claim_m - Room::kToleranceM);
    if (!world.room().Fit({.world_from_tile = land.PoseOf(land[id].plot),
                           .size_m = land.rules().tile_m - kHairM,
                           .height_m = height_m - kHairM})) {
      return Cat(PlaceOf(land, id), " does not fit the room");
    }
  }
  return std::nullopt;
}

// Two lots cannot come to overlap unless one of them changes.
Complaint TilesAreApart(const CityState& state, const World& /*world*/) {
  const Land& land = state.town.land();
  for (const LotId id : land.last_written()) {
    if (land.Is(id, LandUse::kNone)) continue;
    if (land.HeightOf(id) > land[id].claim_m) return Cat(PlaceOf(land, id), " is too tall");
    if (const std::vector<LotId> rivals = land.RivalsOf(id); !rivals.empty()) {
      return Cat(PlaceOf(land, id), " overlaps ", PlaceOf(land, rivals.front()));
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
  LotSet surveyed(land);
  LotSet driven(land);
  for (LotId id = 0; id < land.size(); ++id) {
    if (!land.IsRoad(id) || driven.Has(id)) continue;
    if (surveyed.Has(id)) return Cat(PlaceOf(land, id), " is cut off from its region's roads");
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
            const bool due = state.town.ChangedIn(world.tick()) ||
                             !world.geometry_changes().empty() ||
                             (on_beats && state.last_beat == world.now());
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
