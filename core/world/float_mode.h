// Keeps the floating-point settings of the program around the core from changing a run's results.
#pragma once

#include <cstdint>

namespace afield {

// While it lives, arithmetic on this thread rounds to nearest, keeps subnormal numbers and traps
// on nothing. Audio libraries, GL drivers and anything built with -ffast-math change those modes.
class StandardFloatMode {
 public:
  StandardFloatMode();
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;
  ~StandardFloatMode();

 private:
  uint64_t callers_;
};

}  // namespace afield
