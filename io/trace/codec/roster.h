#pragma once

#include <vector>

#include "afield/sample.h"

namespace afield {

// Spare copies of declarations. One follows, in the next chunk, each chunk that declares streams.
struct Roster {
  std::vector<Sample> declarations{};
  // This is the last record of a run that reached its end, and lists every stream.
  bool closes_run = false;
  // Its one declaration is no copy, but the sample itself, in its place in the run.
  bool declares = false;
};

}  // namespace afield
