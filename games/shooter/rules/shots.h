// From a pulled trigger to what the shot meets: at once for a ray, and over many ticks for a
// projectile. damage.h takes over from there.
#pragma once

#include "match.h"

namespace afield::shooter {

// Casts the pending shots, or launches their projectiles. It queues blows, and harms nobody yet.
void JudgeShots(Match& match);

// The `fired` event, with all that is needed to work the shot out again.
Event Fired(View view, const Shot& shot);

// Sweeps every projectile on to now. Its centre meets walls, and its ball meets creatures as they
// move. It queues blows, and harms nobody yet.
void FlyProjectiles(Match& match);
// Ends every flight harmlessly, as a miss.
void DropProjectiles(Match& match);

}  // namespace afield::shooter
