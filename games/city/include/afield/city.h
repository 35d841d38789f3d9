// The miniature city, with its level, scenario, models and `city` command.
// Link afield::city. games/city/README.md has the rules.
#pragma once

#include "afield/program.h"

namespace afield {

Program CityProgram();

}  // namespace afield
