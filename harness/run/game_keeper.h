// The process that starts a GameProcess's program, and sees that nothing of it is left behind.
#pragma once

#include <array>
#include <cstdint>

#include "harness/run/game_process.h"

namespace afield {

// What the keeper sends over its socket: kStarted or kNotStarted, and after the first, kExited.
struct KeeperNews {
  enum class Kind : uint8_t { kStarted, kNotStarted, kExited };

  Kind kind = Kind::kExited;
  int value = 0;  // The process's id, an error number, or a status of waitpid's.
};

// Returns the keeper's id, or -1 and sets errno. `descriptors` become the program's 0 to 3, unless
// negative. Once the program exits or the other end of `socket` is closed, the keeper kills the
// program and all its descendants, and then exits.
int ForkKeeper(const OutsideProgram& program, std::array<int, 4> descriptors, int socket);

// The list that exec takes, which ends in null.
std::vector<char*> PointersTo(std::vector<std::string>& texts);

}  // namespace afield
