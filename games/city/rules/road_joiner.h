// Mends the road network after a scan or a player has cut it.
#pragma once

#include <span>
#include <vector>

#include "land.h"

namespace afield::city {

// Makes each region's roads one network again, where a region is all the lots that can be reached
// from one another. `changed` has every new road, and every lot whose neighbours have changed. A
// building makes way only if no route over empty lots is near.
//
// Returns the lots that it paved. Its time follows the change and the networks that were cut off,
// and not the one that they are joined to.
std::vector<LotId> JoinRoads(std::span<const LotId> changed, Land& land);

}  // namespace afield::city
