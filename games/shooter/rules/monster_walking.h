#pragma once

#include "match.h"

namespace afield::shooter {

// Where the monster can be after a stride of at most `stride_m` on its way to the goal, round walls
// and other monsters. `may_plan` is spent if it searches for a path.
Vec3 StrideTowards(Match& match, EntityId id, const Monster& monster, Vec3 goal_m, double stride_m,
                   bool& may_plan);

}  // namespace afield::shooter
