// A Quake map's fixed brushes and starts, with what the game makes of its other entities.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "io/levels/maps/level_draft.h"
#include "io/levels/maps/quake_map.h"

namespace afield {

// A map with no monster and several deathmatch starts is imported for deathmatch, and any other
// for one player on normal difficulty.
absl::StatusOr<LevelDraft> QuakeLevel(const QuakeMap& map, std::string_view path,
                                      double metres_per_unit, const Stocking& stocking);

}  // namespace afield
