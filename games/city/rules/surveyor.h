// Makes the lots of some cells agree with the room. The town has one for each tick's share of its
// cells.
#pragma once

#include <cstdint>
#include <span>
#include <unordered_set>
#include <utility>
#include <vector>

#include "afield/room.h"
#include "land.h"

namespace afield::city {

class Surveyor {
 public:
  // `undeveloped` is in order: the lots that the city has yet to consider building on.
  Surveyor(const Room& room, std::span<const LotId> undeveloped, Land& land)
      : room_(room), undeveloped_(undeveloped), land_(land) {}

  // Asks the room about a cell that it has not read, and adds the cost to `work`.
  void Read(GridCell cell, int64_t& work);
  // The cells to which the wall lots that are missing from this one may have moved. If those are
  // read too, such a lot keeps its building.
  std::vector<GridCell> CellsOfStrays(GridCell cell) const;
  // Changes the land. A lot that is still there keeps what stands on it, if that still has
  // headroom. Returns, in order, the lots that are new, have lost a building, or have other
  // neighbours.
  std::vector<LotId> Finish() &&;

 private:
  bool IsWanted(const TilePlace& place) const;
  void Move(LotId id, const Plot& plot);
  void Add(const Plot& plot);
  void Remove(LotId id);
  void Disturb(const std::array<LotId, kLotSides>& lots);

  const Room& room_;
  std::span<const LotId> undeveloped_;
  Land& land_;
  std::vector<LotId> earlier_;
  std::unordered_set<LotId> confirmed_;
  std::vector<std::pair<LotId, Plot>> moved_;
  std::vector<Plot> fresh_;
  std::vector<LotId> disturbed_;
};

}  // namespace afield::city
