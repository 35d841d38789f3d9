// Small games, each with one bug of a kind that the harness promises to catch.
#pragma once

#include <cstdint>

#include "afield/game.h"

namespace afield {

enum class Edition : uint8_t { kBuggy, kFixed };

// Scores a point for each metre walked. The bug: the odometer is not listed in Visit.
GameDefinition OdometerGame(Edition edition);

// Rolls a die every second. The bug: it is seeded from the wall clock.
GameDefinition DiceGame(Edition edition);

// A head or a hand picks up the level's coins, which the invariant coins_conserved counts. The bug:
// a coin is removed only after both have been tried, so both can take it.
GameDefinition CoinGame(Edition edition);

// The action "throw" sends a dart from the gun at 60 m/s, which raises `struck` or `flew_off`. The
// bug: it is tested for touching at each tick's position, and not swept between them.
GameDefinition DartGame(Edition edition);

// Leaves a trail of crumbs behind the head. The bug: it reads the head's position while there is
// none, once tracking is lost.
GameDefinition TrailGame(Edition edition);

// Does nothing. The bugs: it crashes or hangs when it is sent a command of that name.
GameDefinition TrapGame(Edition edition);

}  // namespace afield
