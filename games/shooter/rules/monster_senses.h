// How a monster comes to have an enemy.
#pragma once

#include "match.h"

namespace afield::shooter {

Vec3 EyeOf(View view, const Monster& monster);
// Wakes the monster if it sees a player, and with it those that are near.
void LookForPlayers(Match& match, EntityId id, const Monster& monster);
// Wakes the idle monsters that hear a player.
void MakeNoise(Match& match, EntityId player, Vec3 at_m);
// `cause` goes into the event: "sight", "sound", "call", "pain" or "arrival".
void TurnOn(Match& match, EntityId id, EntityId enemy, std::string_view cause);

}  // namespace afield::shooter
