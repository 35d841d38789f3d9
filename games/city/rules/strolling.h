// Walking by keyboard or joystick, for a visit without trackers.
#pragma once

#include "afield/world.h"
#include "land.h"

namespace afield::city {

// Moves the players whose position nothing tracks, by their axes "forward" and "left". They begin
// on the nearest road with room to stand, and slide along what is in front of their eyes.
void StrollPlayers(World& world, const Land& land);

}  // namespace afield::city
