// The scenario source "visitor", which tests a story by interfering with it.
#pragma once

#include <cstdint>
#include <memory>

#include "afield/game.h"

namespace afield {

// A meddler in a story, with a tracked head and hand. It knows the story only by its scene.
std::unique_ptr<Bot> MakeVisitorBot(const ValueReader& in, uint64_t seed);

}  // namespace afield
