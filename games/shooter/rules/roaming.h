// Play without a map, as in a park: the game comes to wherever the players walk.
#pragma once

#include "match.h"

namespace afield::shooter {

// Brings monsters, supplies and crates to each player, and removes what all have left behind.
//
// It adapts to the player. Waves grow until one of them draws blood, and each supply that is missed
// makes the next one land nearer, until it lands at the player's feet.
void Roam(Match& match, const RoamingSettings& roaming);

}  // namespace afield::shooter
