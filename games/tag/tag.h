#pragma once

#include "afield/game.h"

// Player 1 begins as "it". Whoever they come within reach of, away from a base, is it next, and
// must give the others a head start.
afield::GameDefinition TagGame();
