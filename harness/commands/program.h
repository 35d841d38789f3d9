#pragma once

#include <span>
#include <string>

#include "harness/console/console.h"
#include "harness/run/game_catalog.h"

namespace afield {

// The games that come with afield.
GameCatalog BuiltInGames();

// Runs a command line, whose first word is the program's name, and returns the exit status.
int RunProgram(const GameCatalog& games, std::span<const std::string> words, Console& console);
// The same, on the process's own standard output and error.
int RunProgram(const GameCatalog& games, int argc, const char* const* argv);

}  // namespace afield
