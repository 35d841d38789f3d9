// The story, with its level, scenario and "visitor" bot.
// Link afield::story. games/story/README.md has the rules.
#pragma once

#include "afield/program.h"

namespace afield {

Program StoryProgram();

}  // namespace afield
