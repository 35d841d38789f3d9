#pragma once

#include <cstddef>
#include <span>

#include "io/levels/maps/level_draft.h"

namespace afield {

// How many of `places_m` a player can walk to from `start_m`, with every door open. All are on a
// floor of the level.
size_t CountWithinWalkingReach(const LevelDraft& level, Vec3 start_m,
                               std::span<const Vec3> places_m);

}  // namespace afield
