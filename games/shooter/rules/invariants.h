// What must hold after every tick. Each says what is wrong, if anything.
#pragma once

#include <optional>
#include <string>

#include "match.h"

namespace afield::shooter {

std::optional<std::string> CheckPlayersInBounds(View view);
std::optional<std::string> CheckDeathsCreditedOnce(View view);
std::optional<std::string> CheckMonstersOnTheirFeet(View view);
std::optional<std::string> CheckProjectilesAboveGround(View view);

}  // namespace afield::shooter
