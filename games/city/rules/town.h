// Keeps the land in step with the scanned room: surveys what a patch has changed, and has it built
// on.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "afield/game.h"
#include "afield/room.h"
#include "land.h"

namespace afield::city {

// Makes the lots of these cells, which are all different, agree with the room. A lot that is still
// there keeps what stands on it, if that still has headroom.
//
// Returns, in order, the lots that are new, have lost a building, or have other neighbours.
std::vector<LotId> SurveyCells(const Room& room, std::span<const GridCell> cells, Land& land);

// The land, kept in step with the room.
class Town {
 public:
  explicit Town(const CityRules& rules) : land_(rules), random_(rules.seed, "streets") {}

  // Builds on the level's own scan.
  void Start(World& world);
  // Follows this tick's scan patches.
  void Follow(World& world);
  // A player has built or demolished, so the grid must stay where it is from now on.
  void NoteWork(const World& world);

  Land& land() { return land_; }
  const Land& land() const { return land_; }
  // As the room gave it when it was last surveyed whole. Missing until there is a floor.
  std::optional<double> floor_m() const { return floor_m_; }
  bool ChangedIn(Tick tick) const { return changed_in_ == tick; }

  void Visit(StateVisitor& state);

 private:
  bool WantsNewGrid(const Room& room) const;
  void LayGrid(World& world);
  void SurveyWhole(World& world);
  void Grow(World& world, std::vector<GridCell> cells);

  Land land_;
  Random random_;
  bool has_grid_ = false;
  bool worked_on_ = false;
  std::optional<double> floor_m_;
  std::optional<double> ceiling_m_;
  Tick changed_in_ = -1;
};

}  // namespace afield::city
