#include "afield/city.h"
#include "city_parts.h"
#include "rules/city.h"

namespace afield {

// The build makes these of the folders levels/ and scenarios/.
std::span<const EmbeddedFile> CityLevels();
std::span<const EmbeddedFile> CityScenarios();

Program CityProgram() {
  return {.games = {CityGame()},
          .default_level = "city",
          .levels = ListOf(CityLevels()),
          .scenarios = ListOf(CityScenarios()),
          .models = frontend::CityModels(),
          .sounds = {{"rubble", 0.22, 220, 60, 0, 0.2, 900}},
          .commands = {{"city", "Make a level in which a miniature city fills a scanned room.",
                        "room.obj --seed 7 -o city.json", MakeCityCommand}}};
}

}  // namespace afield
