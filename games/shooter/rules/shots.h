#pragma once

#include "match.h"

namespace afield::shooter {

// Casts the pending shots, or launches their projectiles. It queues blows, and harms nobody yet.
void JudgeShots(Match& match);

// The `fired` event, with all that is needed to work the shot out again.
Event Fired(View view, const Shot& shot);

}  // namespace afield::shooter
