// Keeps the land in step with the scanned room. A large scan is seconds of work, so the town does a
// fixed amount in each tick and keeps the rest as state:
//
// 1. It searches for a grid, if it has none or the walls have turned out to run another way.
// 2. It surveys a round of the cells that patches have touched. What no longer fits goes at once,
//    and the roads are mended in the same tick.
// 3. It builds on the lots that the round found, all together, so that their streets have one plan.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "afield/game.h"
#include "afield/room_work.h"
#include "cell_queue.h"
#include "land.h"

namespace afield::city {

class Town {
 public:
  // In the units of afield/room_work.h. A tick goes over it by no more than its last step.
  static constexpr int64_t kWorkPerTick = 20'000;

  explicit Town(const CityRules& rules) : land_(rules), random_(rules.seed, "streets") {}

  // Takes on the level's own scan.
  void Start(const World& world);
  // Takes on this tick's scan patches, and does a tick's share of the work.
  void Follow(World& world);
  // A player has built or demolished, so the grid must stay where it is from now on.
  void NoteWork(const World& world);

  Land& land() { return land_; }
  const Land& land() const { return land_; }
  // As the room gave it when it was last taken on whole. Missing until there is a grid.
  std::optional<double> floor_m() const { return floor_m_; }
  bool ChangedIn(Tick tick) const { return changed_in_ == tick; }
  bool busy() const { return search_ || !queue_.empty() || !undeveloped_.empty(); }
  // Its lots may not agree with the room yet.
  bool Awaits(GridCell cell) const { return queue_.Holds(cell); }

  // These tell of the last tick. No rule reads them, so they are not state.
  std::span<const GridCell> surveyed() const { return surveyed_; }
  int64_t work() const { return work_; }

  void Visit(StateVisitor& state);

 private:
  void TakeOnPatches(const World& world);
  void TakeOnWholeRoom(const World& world);
  void ConsiderNewGrid(const Room& room);
  void SearchForGrid(World& world);
  void Survey(const Room& room);
  void Build();
  void TellOfChanges(World& world);

  Land land_;
  Random random_;
  bool has_grid_ = false;
  bool worked_on_ = false;
  std::optional<double> floor_m_;
  std::optional<double> ceiling_m_;
  Tick changed_in_ = -1;
  Vec3 player_m_{};  // When the scan last changed.
  std::optional<GridSearch> search_;
  CellQueue queue_;
  std::vector<LotId> undeveloped_;  // In order.
  LandTally untold_{};

  std::vector<GridCell> surveyed_;
  int64_t work_ = 0;
};

}  // namespace afield::city
