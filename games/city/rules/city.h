// A miniature city that grows over a scanned room. games/city/README.md has the rules.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "afield/game.h"
#include "afield/room.h"

namespace afield {

struct CityTile {
  std::string building;  // Its kind, or empty for a road.
  RoomSurface surface = RoomSurface::kFloor;
  Pose world_from_tile{};  // The middle of its base, with z out of the surface.
  double height_m = 0;

  bool operator==(const CityTile&) const = default;
};

struct CityMap {
  std::optional<double> floor_m{};
  double tile_m = 0;
  std::vector<CityTile> tiles{};
  bool full = false;  // The room has more places than the city can hold.
};

GameDefinition CityGame();

// For tools and tests that look at more of a city than its scene shows.
class CityWatch {
 public:
  CityWatch() = default;
  CityWatch(const CityWatch&) = delete;
  CityWatch& operator=(const CityWatch&) = delete;

  // CityGame, but this notes the first game that it makes, and so must outlive the definition.
  GameDefinition Definition();
  // As that game stands now. It must still exist.
  CityMap Map() const;
  // It has yet to finish with the scan that it has been given.
  bool IsGrowing() const;
  // The work that the last tick did on the scan, as a share of a tick's budget.
  double LastTicksLoad() const;

 private:
  const Game* game_ = nullptr;
};

}  // namespace afield
