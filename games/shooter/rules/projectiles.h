#pragma once

#include "match.h"

namespace afield::shooter {

// Sweeps every projectile on to now. Its centre meets walls, and its ball meets creatures as they
// move. It queues blows, and harms nobody yet.
void FlyProjectiles(Match& match);
// Ends every flight harmlessly, as a miss.
void DropProjectiles(Match& match);

}  // namespace afield::shooter
