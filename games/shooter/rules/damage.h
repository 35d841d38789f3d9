#pragma once

#include "match.h"

namespace afield::shooter {

// Does the harm that this tick has queued, so two players who fire at once both hit. A death is
// credited to the blow that takes the last point, and the heaviest blows land first.
void LandBlows(Match& match);

bool IsInvulnerable(View view, const Fighter& fighter);

}  // namespace afield::shooter
