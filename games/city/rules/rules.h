// What the content and the level's settings say. It never changes during a run.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "afield/game.h"
#include "afield/room.h"

namespace afield::city {

inline constexpr double kDefaultTileM = 0.15;
inline constexpr Range kTileRangeM{0.05, 1};
inline constexpr double kRoadHeightTiles = 0.06;
// A road with a car on it.
inline constexpr double kTrafficHeightTiles = 0.3;

struct BuildingKind {
  std::string name;  // Also its model's.
  double height_tiles = 1;
  double zone_from = 0;  // The least noise, from 0 to 1, at which the city chooses it.
  int homes = 0;
  int jobs = 0;
  int cost = 0;
};

struct SurfaceRules {
  bool used = true;
  // The least distances between parallel roads: along a surface's u axis, and along its v axis.
  std::array<int, 2> gap_tiles{3, 3};
  double tallest_tiles = 1;
  double built = 1;  // Roughly the share of roadside lots that get a building.
};

struct CityRules {
  uint64_t seed = 0;
  double tile_m = kDefaultTileM;
  std::vector<BuildingKind> buildings;  // In order of `zone_from`.
  std::array<SurfaceRules, 4> surfaces{};
  double zone_tiles = 1;
  int starting_funds = 0;
  int road_cost = 0;
  int fare = 0;
  int settlers = 0;
  double people_per_job = 0;
  Duration beat{};  // A car crosses a tile in this time.
  double reach_m = 0;

  const SurfaceRules& On(RoomSurface surface) const {
    return surfaces[static_cast<size_t>(surface)];
  }
};

CityRules ReadCityRules(const GameSetup& setup);

}  // namespace afield::city
