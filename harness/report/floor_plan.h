// The level's geometry, as the report's maps draw it.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "afield/game.h"
#include "harness/report/look_book.h"

namespace afield {

// A level seen from above: its walls, its floors, the roofs of an outdoor level, and its entities.
// Walls are cut at the chest of the nearest of `heads_m`, so that a level of several storeys shows
// those on which play took place. Chunks the size of furniture are also given whole, in `looks`.
// Appends a line for whatever was left out.
Value DrawFloorPlan(const Level& level, const std::vector<LevelEntity>& entities,
                    std::span<const Vec3> heads_m, LookBook& looks,
                    std::vector<std::string>& thinned);

}  // namespace afield
