// Room's costly questions in small steps, each of which says how much work it was. A game that asks
// only a fixed amount in each tick does not stall on a large scan, and stays deterministic, as it
// would not if it watched a clock. Work is counted from the triangles alone, so it is the same on
// every machine. A unit is about one triangle examined.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "afield/room.h"

namespace afield {

// Room::PlacesIn, which adds its cost to `work`.
std::vector<TilePlace> PlacesIn(const Room& room, const RoomGrid& grid, GridCell cell,
                                int64_t& work);

// Room::Grid, a cell at a time. It is state, so list it in Visit. The room may change meanwhile.
class GridSearch {
 public:
  GridSearch() = default;
  // Judges grids by the floor within `reach_m`, along x and y, of the floor nearest to `near_m`.
  GridSearch(const Room& room, double tile_m, Vec3 near_m = {},
             double reach_m = std::numeric_limits<double>::infinity());

  // Takes one step and adds its cost to `work`. False, with nothing done, once it is over.
  bool Step(const Room& room, int64_t& work);
  // The best so far. Missing if there was no floor, or Room takes no tiles of that size.
  const std::optional<RoomGrid>& best() const { return best_; }

  void Visit(StateVisitor& state);

 private:
  Vec3 near_m_{};
  double reach_m_ = 0;
  int trials_ = 0;  // How many grids have been begun.
  RoomGrid trial_{};
  std::vector<GridCell> untried_;
  int tiles_ = 0;  // That fit on the trial's grid.
  std::optional<RoomGrid> best_;
  int most_tiles_ = 0;
};

}  // namespace afield
