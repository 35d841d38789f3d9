// Chooses the bot for `--bot gun` and for the scenario source "gun_bot".
#pragma once

#include <memory>

#include "afield/bot.h"

namespace afield {

// One player's gun: the game's own bot if it has one, and otherwise the generic one.
std::unique_ptr<Source> MakeGunSource(const GameDefinition& game, int player, uint64_t seed);

}  // namespace afield
