// What the shooter puts in a map that `level` imports. docs/levels.md lists it.
#pragma once

#include <optional>

#include "afield/level_making.h"

namespace afield {

Stocking ShooterStocking();

// A monster, item, crate, door, button, trigger, goal, lift, teleporter, destination or pusher.
std::optional<EntityDraft> FromQuake(QuakeKeys& keys, Remarks& changed);
// Doors that touch are leaves of one door, so what opens any of them opens all.
void LinkDoors(LevelDraft& level);

}  // namespace afield
