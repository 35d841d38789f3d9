#pragma once

#include "match.h"

namespace afield::shooter {

// Crates are rigid bodies, which shots and blasts push about.
void SpawnCrate(Match& match, const CrateDef& def, bool roams);

}  // namespace afield::shooter
