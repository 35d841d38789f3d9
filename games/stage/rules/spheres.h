#pragma once

#include "afield/game.h"

namespace afield {

// A stage on which colliding spheres merge or explode, according to how the visitor moves.
GameDefinition SpheresGame();

}  // namespace afield
