// What visitors say, as the command "say".
#pragma once

#include "state.h"

namespace afield::story {

// Acts on this tick's commands.
void HearVisitors(const Play& play);

}  // namespace afield::story
