// Stands in for a headset that scans the room while the game is being played.
#pragma once

#include <cstdint>
#include <memory>

#include "afield/source.h"
#include "afield/value.h"

namespace afield {

// A scenario's source of kind "scanner", as docs/scenarios.md describes: a synthetic room that
// arrives a patch at a time.
std::unique_ptr<Source> MakeScanner(const ValueReader& in, uint64_t seed);

}  // namespace afield
