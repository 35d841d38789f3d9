// Play in a room that is known only from a scan, where a level cannot say what stands where.
#pragma once

#include <optional>

#include "match.h"

namespace afield::shooter {

// Whether the room has a floor, and the level says that it is a scan or patches have arrived.
bool InScannedRoom(View view);

// After the terrain has changed: moves each monster that no longer stands on it, or removes it.
void ResettleMonsters(Match& match);
// Now and then, moves each item that no player can walk to onto the nearest floor that one can.
void BringItemsWithinReach(Match& match);

// The floor nearest to `wanted_m` that the player can walk to, and that suits an item or a monster.
std::optional<Vec3> FloorForItem(Match& match, EntityId player, Vec3 wanted_m);
std::optional<Vec3> FloorForMonster(Match& match, EntityId player, Vec3 wanted_m);

}  // namespace afield::shooter
