#include "afield/stage.h"
#include "city/rules/city.h"
#include "harness/commands/program.h"
#include "shooter/rules/shooter.h"
#include "stage/rules/spheres.h"
#include "story/rules/story.h"

namespace afield {

GameCatalog BuiltInGames() {
  return {{ShooterGame(), StageGame(), SpheresGame(), CityGame(), StoryGame()}, "roam"};
}

}  // namespace afield
