#pragma once

#include <ostream>
#include <string>
#include <vector>

#include "afield/game.h"

namespace afield {

struct ProgramOutcome {
  int status = 0;
  std::string out;
  std::string err;

  // The result of a command that was given --json.
  Value json() const;
};

std::ostream& operator<<(std::ostream& out, const ProgramOutcome& outcome);

// Runs a command line of the program that afield::Main would make of the game.
ProgramOutcome RunGameProgram(const GameDefinition& game, std::vector<std::string> arguments);

}  // namespace afield
