// Runs the afield program as a user would.
#pragma once

#include <string>
#include <vector>

#include "afield/value.h"
#include "tests/support/files.h"

namespace afield {

struct Outcome {
  int status = 0;  // 128 and up for a signal, as in a shell.
  std::string out;
  std::string err;

  // Standard output as one JSON value, or as JSON Lines.
  Value Json() const;
  std::vector<Value> Lines() const;
};

// A shell in a scratch folder, with `afield` on its PATH and the real data in $DATA.
class Shell {
 public:
  Outcome operator()(const std::string& command) const;

  ScratchFolder folder;
};

// The value at a path such as "traces/0/ticks", or null.
Value At(const Value& tree, std::string_view path);

}  // namespace afield
