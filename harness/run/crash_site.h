// Tells apart crashes of one signal, so that `shrink` keeps the bug that it began with.
#pragma once

#include <cstdint>

namespace afield {

// For a forked job. If the process dies of a fault from now on, `site` gets a hash of the calls
// that led there from the caller. Other jobs of the same parent get the same hash for the same
// calls.
void NoteCrashSite(uint64_t& site);

}  // namespace afield
