// What must hold after every tick, and of a state that was restored. Each Check says what is wrong,
// if anything.
#pragma once

#include <optional>
#include <string>

#include "match.h"

namespace afield::shooter {

std::optional<std::string> CheckPlayersInBounds(View view);
std::optional<std::string> CheckDeathsCreditedOnce(View view);
std::optional<std::string> CheckMonstersOnTheirFeet(View view);
std::optional<std::string> CheckProjectilesAboveGround(View view);

// Whether every index in the state, and every row that another implies, is there. The rules keep
// that true, but a checkpoint comes from a file.
bool FitsRules(const State& state, const Rules& rules);

}  // namespace afield::shooter
