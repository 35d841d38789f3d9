// The last step of importing real buildings: deciding where it is safe to put things.
#pragma once

#include <span>

#include "absl/status/status.h"
#include "io/levels/maps/level_draft.h"
#include "io/levels/maps/region.h"
#include "io/levels/maps/world_import.h"

namespace afield {

// Puts the start on the open ground nearest to the origin, and scatters the game's stocks around.
// Open ground is clear of buildings and hazards, and is not shut in as a courtyard is.
absl::Status StockOpenGround(std::span<const Region> buildings, std::span<const Region> hazards,
                             const WorldOptions& options, LevelDraft& level);

}  // namespace afield
