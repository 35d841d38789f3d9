// The city's player for `--bot gun`.
#pragma once

#include <cstdint>
#include <memory>

#include "afield/game.h"

namespace afield::city {

// A gun that pulls down a park or house in view, and builds on its lot what the city needs.
std::unique_ptr<Bot> MakeMayorBot(int player, uint64_t seed);

}  // namespace afield::city
