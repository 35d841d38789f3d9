// The scenario source "keyframes".
#pragma once

#include <memory>

#include "afield/source.h"

namespace afield {

// One role's scripted poses, buttons, axes and commands, as docs/scenarios.md describes them.
// Mistakes are recorded in `in`. The last pose is held for ever.
std::unique_ptr<Source> MakeKeyframes(const ValueReader& in);

}  // namespace afield
