// Finding a floor for a Quake map's entities, among its brushes.
#pragma once

#include <optional>
#include <span>

#include "afield/level_making.h"
#include "io/levels/maps/brush.h"

namespace afield {

// Whether a solid is at the point, or anywhere straight below it.
bool IsOverASolid(std::span<const Brush> solids, Vec3 point_m);
// The place on a floor, with room to stand, that is nearest to `centre_m`: straight below it if
// possible, and otherwise a little aside, but never beyond a wall. The sky is no floor.
std::optional<Vec3> FindStandingRoom(std::span<const Brush> solids, Vec3 centre_m, Stature stature);
// The middle of the lowest top of a brush that has room to stand.
std::optional<Vec3> LowestStandingRoom(std::span<const Brush> solids, Stature stature);

bool IsSky(std::string_view texture);

}  // namespace afield
