#include "rules.h"

#include <algorithm>

namespace afield::city {
namespace {

constexpr size_t kMostBuildingKinds = 100;
constexpr Range kHeightRangeTiles{kTrafficHeightTiles, 10};

int ReadAmount(const ValueReader& value) { return static_cast<int>(value.Integer({0, 10'000})); }

std::vector<BuildingKind> ReadBuildings(const ValueReader& buildings) {
  std::vector<BuildingKind> kinds;
  for (const auto& [name, kind] : buildings.Members()) {
    kinds.push_back({.name = name,
                     .height_tiles = kind["height_tiles"].Number(kHeightRangeTiles),
                     .zone_from = kind["zone_from"].Number({0, 1}),
                     .homes = ReadAmount(kind["homes"]),
                     .jobs = ReadAmount(kind["jobs"]),
                     .cost = ReadAmount(kind["cost"])});
  }
  if (kinds.empty() || kinds.size() > kMostBuildingKinds) {
    buildings.Fail("give from 1 to 100 kinds of building.");
  }
  std::stable_sort(kinds.begin(), kinds.end(), [](const BuildingKind& a, const BuildingKind& b) {
    return a.zone_from < b.zone_from;
  });
  return kinds;
}

SurfaceRules ReadSurface(const ValueReader& surface, const ValueReader& used) {
  constexpr Range kGapRange{2, 30};
  return {.used = used.FlagOr(true),
          .gap_tiles = {static_cast<int>(surface["street_gap_tiles"].Integer(kGapRange)),
                        static_cast<int>(surface["avenue_gap_tiles"].Integer(kGapRange))},
          .tallest_tiles = surface["tallest_tiles"].Number(kHeightRangeTiles),
          .built = surface["built"].Number({0, 1})};
}

}  // namespace

CityRules ReadCityRules(const GameSetup& setup) {
  const ValueReader& content = setup.content;
  const ValueReader& settings = setup.settings;
  const ValueReader seed = settings["seed"];
  CityRules rules{.seed = seed.present()
                              ? static_cast<uint64_t>(seed.Integer({0, 9007199254740991.0}))
                              : setup.seed,
                  .tile_m = settings["tile_m"].NumberOr(kDefaultTileM, kTileRangeM),
                  .buildings = ReadBuildings(content["buildings"]),
                  .zone_tiles = content["zone_tiles"].Number({1, 1000}),
                  .starting_funds = static_cast<int>(settings["funds"].IntegerOr(200, {0, 1e9})),
                  .road_cost = ReadAmount(content["road_cost"]),
                  .fare = ReadAmount(content["fare"]),
                  .settlers = ReadAmount(content["settlers"]),
                  .people_per_job = content["people_per_job"].Number({0, 100}),
                  .beat = Seconds(content["beat_s"].Number({0.1, 60})),
                  .reach_m = content["reach_m"].Number({0.1, 100})};
  for (size_t i = 0; i < rules.surfaces.size(); ++i) {
    const std::string_view name = NameOf(static_cast<RoomSurface>(i));
    rules.surfaces[i] = ReadSurface(content["surfaces"][name], settings["surfaces"][name]);
  }
  return rules;
}

}  // namespace afield::city
