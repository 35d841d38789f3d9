// The games of the program `afield`, for tests that run them in their own process. Link
// afield_test_games.
#pragma once

#include "afield/city.h"
#include "afield/shooter.h"
#include "afield/stage.h"
#include "afield/story.h"
#include "harness/run/game_catalog.h"

namespace afield {

inline GameCatalog BuiltInGames() {
  return GameCatalog(ShooterProgram().Add(StageProgram()).Add(CityProgram()).Add(StoryProgram()));
}

}  // namespace afield
