// The roads of the paper Holo Worlds Infinite, on a plain rectangle of
// squares. Nothing here knows what stands in their way.
#pragma once

#include <array>
#include <vector>

#include "afield/random.h"

namespace afield::city {

// Its u and v.
using Square = std::array<int, 2>;

// A straight run of squares, from `start` towards higher coordinates.
struct Street {
  Square start{};
  size_t axis = 0;  // 0 is along u, and 1 along v.
  int length = 1;

  Square At(int step) const {
    Square square = start;
    square[axis] += step;
    return square;
  }
  bool operator==(const Street&) const = default;
};

struct StreetBrief {
  Square size{};    // The rectangle reaches from (0, 0) to just short of this.
  Square player{};  // It may be outside.
  // By axis, the least distance between two streets that run side by side.
  std::array<int, 2> gap{3, 3};
  // Built already, in or near the rectangle.
  std::vector<Street> existing{};
  // Where those enter it: a square just before, and the side that leads in.
  std::vector<std::pair<Square, size_t>> entrances{};
};

// The new streets, in the order of their acceptance. With no entrances, the first are those of the
// six starting roads that keep their distance: two through the player, and four round the edge.
std::vector<Street> PlanStreets(const StreetBrief& brief, Random& random);

}  // namespace afield::city
