#include "tests/planted/program_under_test.h"

#include <cstdio>

#include "harness/commands/program.h"
#include "tests/support/files.h"

namespace afield {

std::ostream& operator<<(std::ostream& out, const Outcome& outcome) {
  return out << "exit status " << outcome.status << "\n" << outcome.out << outcome.err;
}

Outcome RunGameProgram(const GameDefinition& game, std::vector<std::string> arguments) {
  const ScratchFolder folder;
  std::FILE* out = std::fopen(folder.Path("out").c_str(), "w");
  std::FILE* err = std::fopen(folder.Path("err").c_str(), "w");
  Console console(out, err);
  arguments.insert(arguments.begin(), game.name);
  const int status = RunProgram(GameCatalog({game}, ""), arguments, console);
  std::fclose(out);
  std::fclose(err);
  return {status, ContentsOf(folder.Path("out")), ContentsOf(folder.Path("err"))};
}

}  // namespace afield
