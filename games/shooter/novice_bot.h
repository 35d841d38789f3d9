// A stranger's first game, for tuning how a level opens. Unlike the fighter, it is slow and knows
// only what a narrow display shows: what is in front of it, the HUD's arrows and its words.
#pragma once

#include <memory>

#include "afield/game.h"

namespace afield {

// From a scenario's source of kind "novice". games/shooter/README.md lists the keys.
std::unique_ptr<Bot> MakeNoviceBot(const ValueReader& in, uint64_t seed);

}  // namespace afield
