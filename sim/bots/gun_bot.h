// The bot that any game gets, unless it has one of its own.
#pragma once

#include <memory>

#include "afield/game.h"

namespace afield {

// Carries a tracked gun for a player whom something else moves. It knows no game: it turns towards
// the nearest hostile point of the scene that it can see, with a person's delay and unsteadiness,
// and presses button 0. With no hostile about, it sometimes shoots a prop.
std::unique_ptr<Bot> MakeGunBot(int player, uint64_t seed);

}  // namespace afield
