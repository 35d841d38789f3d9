// The short way to make a program: one game, and nothing else of its own.
#pragma once

#include "afield/game.h"

namespace afield {

// Makes a program of a game, with every command that `afield` has:
//
//   int main(int argc, char** argv) { return afield::Main(argc, argv, TagGame()); }
//
// Without --level, the game is played on bare, flat ground. Returns the exit status. To add
// levels, models, commands and more, see afield/program.h.
int Main(int argc, const char* const* argv, const GameDefinition& game);

}  // namespace afield
