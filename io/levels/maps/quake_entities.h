// Which of the shooter's entities each of Quake's becomes.
#pragma once

#include <optional>

#include "io/levels/maps/bounds.h"
#include "io/levels/maps/level_draft.h"
#include "io/levels/maps/quake_keys.h"
#include "io/levels/maps/standing_room.h"

namespace afield {

// An entity that stands on the floor. Until it is set down, its position is a point inside it.
struct StandingEntity {
  EntityDraft draft;
  Stature stature;
};

// A start, monster, item or crate; null for any other class.
std::optional<StandingEntity> ToStandingEntity(QuakeKeys& keys, double metres_per_unit,
                                               Remarks& changed);

// A door, button, trigger or goal that fills `box_m`; null for any other class.
std::optional<EntityDraft> ToBoxEntity(QuakeKeys& keys, const Bounds& box_m, double metres_per_unit,
                                       Remarks& changed);

// A wall that another entity removes becomes a door that sinks out of the way.
EntityDraft ToSinkingWall(QuakeKeys& keys, const Bounds& box_m);

}  // namespace afield
