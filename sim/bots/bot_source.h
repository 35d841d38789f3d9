#pragma once

#include <memory>

#include "afield/game.h"
#include "afield/source.h"

namespace afield {

// Plays for as long as the run's other sources last.
std::unique_ptr<Source> AsSource(std::unique_ptr<Bot> bot);

// One player's gun: the game's own bot if it has one, and otherwise the generic one.
std::unique_ptr<Source> MakeGunSource(const GameDefinition& game, int player, uint64_t seed);

}  // namespace afield
