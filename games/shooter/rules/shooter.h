#pragma once

#include "afield/game.h"

namespace afield {

// A first-person shooter played with the body, outdoors or in a tracked room. See
// games/shooter/README.md.
GameDefinition ShooterGame();

}  // namespace afield
