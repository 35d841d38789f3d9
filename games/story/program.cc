#include "afield/story.h"
#include "rules/story.h"
#include "visitor_bot.h"

namespace afield {

// The build makes these of the folders levels/ and scenarios/.
std::span<const EmbeddedFile> StoryLevels();
std::span<const EmbeddedFile> StoryScenarios();

Program StoryProgram() {
  const auto make_visitor = [](const ValueReader& in, const SourceContext& context) {
    return AsSource(MakeVisitorBot(in, context.seed));
  };
  return {.games = {StoryGame()},
          .default_level = "party",
          .levels = ListOf(StoryLevels()),
          .scenarios = ListOf(StoryScenarios()),
          .sources = {{"visitor", make_visitor}}};
}

}  // namespace afield
