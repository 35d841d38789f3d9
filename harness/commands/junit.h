#pragma once

#include <span>
#include <string>

#include "harness/checks/replay.h"

namespace afield {

struct JudgedTrace {
  std::string path;
  ReplayReport report{};
  double elapsed_s = 0;
};

// A JUnit XML document with one test case for each trace.
std::string ToJunit(std::span<const JudgedTrace> traces);

}  // namespace afield
