#pragma once

#include "afield/game.h"

namespace afield {

// Actors who each follow a plan of their own, among visitors who can upset it.
GameDefinition StoryGame();

}  // namespace afield
