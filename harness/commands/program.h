// The command line of a program, for Main and for tests that run one in their own process.
#pragma once

#include <span>
#include <string>

#include "harness/console/console.h"
#include "harness/run/game_catalog.h"

namespace afield {

// Runs a command line, whose first word is the program's name, and returns the exit status.
int RunProgram(const GameCatalog& games, std::span<const std::string> words, Console& console);

}  // namespace afield
