#include "afield/program.h"

#include "afield/stage.h"
#include "rules/spheres.h"

namespace afield {

// The build makes these of the folders levels/ and scenarios/.
std::span<const EmbeddedFile> StageLevels();
std::span<const EmbeddedFile> StageScenarios();

Program StageProgram() {
  return {.games = {StageGame(), SpheresGame()},
          .levels = ListOf(StageLevels()),
          .scenarios = ListOf(StageScenarios())};
}

}  // namespace afield
