// The cells that the town has yet to survey. They are taken in rounds: all at once if they are as
// few as an ordinary room's, and otherwise a square district at a time.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <span>

#include "afield/room.h"
#include "afield/state.h"

namespace afield::city {

class CellQueue {
 public:
  bool empty() const { return round_.empty() && later_.empty(); }
  bool in_round() const { return !round_.empty(); }
  bool Holds(GridCell cell) const { return IsIn(round_, cell) || IsIn(later_, cell); }

  // A round never grows, so it ends however fast the patches come.
  void Add(std::span<const GridCell> cells, Tick now);
  // The district that has waited longest goes first, and of those the nearest to `near`.
  void BeginRound(GridCell near);
  // Missing when the round is over.
  std::optional<GridCell> TakeNext();
  // Out of its turn. False if it is not in the round.
  bool Take(GridCell cell);

  void Visit(StateVisitor& state);

 private:
  static constexpr int kSide = 48;

  struct District {
    Tick since = 0;
    std::array<uint64_t, kSide> rows{};  // By x, with a bit for each y. Never all zero.

    int CountCells() const;
    void Visit(StateVisitor& state);
  };
  using Districts = std::map<GridCell, District>;

  struct Place {
    explicit Place(GridCell cell);

    GridCell district;
    size_t row;
    uint64_t bit;
  };

  static bool IsIn(const Districts& districts, GridCell cell);

  Districts round_;
  Districts later_;
};

}  // namespace afield::city
