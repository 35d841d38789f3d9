// A keyboard or joystick moves a player's whole play space, which collides as a walker does.
#pragma once

#include "match.h"

namespace afield::shooter {

void SteerPlayers(Match& match);
// Carries a player who steers to a start. Anyone else stays where they really are.
void ReturnToStart(Match& match, EntityId id);

}  // namespace afield::shooter
