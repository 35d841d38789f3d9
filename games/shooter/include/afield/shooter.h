// The shooter, with its levels, scenarios, models, sounds, keys and "fighter" bot.
// Link afield::shooter. games/shooter/README.md has the rules.
#pragma once

#include "afield/program.h"

namespace afield {

Program ShooterProgram();

}  // namespace afield
