#include "afield/stage.h"
#include "core/games/city/city.h"
#include "core/games/shooter/shooter.h"
#include "core/games/spheres/spheres.h"
#include "core/games/story/story.h"
#include "harness/cli/program.h"

namespace afield {

GameCatalog BuiltInGames() {
  return {{ShooterGame(), StageGame(), SpheresGame(), CityGame(), StoryGame()}, "roam"};
}

}  // namespace afield
