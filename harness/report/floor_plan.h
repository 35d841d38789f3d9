#pragma once

#include <string>
#include <vector>

#include "afield/game.h"

namespace afield {

// The heights between which players' heads went.
struct HeadHeights {
  double usual_m = 0;
  double highest_m = 0;
};

// A level seen from above: its walls where a plane at chest height cuts them, its floors, the roofs
// of an outdoor level, and its entities. Appends a line for whatever was left out.
Value DrawFloorPlan(const Level& level, const std::vector<LevelEntity>& entities, HeadHeights heads,
                    std::vector<std::string>& thinned);

}  // namespace afield
