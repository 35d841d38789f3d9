#include "core/games/shooter/shooter.h"
#include "harness/cli/program.h"

namespace afield {

GameCatalog BuiltInGames() { return {{ShooterGame()}, "roam"}; }

}  // namespace afield
