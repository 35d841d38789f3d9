#pragma once

#include <gmock/gmock.h>

#include <ostream>
#include <string>
#include <vector>

#include "afield/game.h"
#include "tests/support/program.h"

namespace afield {

std::ostream& operator<<(std::ostream& out, const Outcome& outcome);

MATCHER_P2(EndsSaying, status, text, "") {
  return arg.status == status && (arg.out + arg.err).find(text) != std::string::npos;
}

// Runs a command line of the program that afield::Main would make of the game.
Outcome RunGameProgram(const GameDefinition& game, std::vector<std::string> arguments);

}  // namespace afield
