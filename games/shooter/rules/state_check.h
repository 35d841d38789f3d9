#pragma once

#include "match.h"

namespace afield::shooter {

// Whether every index in the state, and every row that another implies, is there. The rules keep
// that true, but a checkpoint comes from a file.
bool FitsRules(const State& state, const Rules& rules);

}  // namespace afield::shooter
