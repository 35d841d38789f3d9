// Chooses a camera for `view` and `render` when there are no player's eyes to look through.
#pragma once

#include "io/frontend/draw/snapshot.h"

namespace afield {

// A place to watch from, for a spectator or a run in which no head is tracked. It takes in the
// tracked things and whatever is of interest near them.
Pose OverviewOf(const World& world, const frontend::Snapshot& snapshot);

}  // namespace afield
