#pragma once

#include <span>
#include <vector>

#include "afield/room.h"
#include "land.h"

namespace afield::city {

// Makes the lots of these cells, which are all different, agree with the room. A lot that is still
// there keeps what stands on it, if that still has headroom.
//
// Returns, in order, the lots that are new, have lost a building, or have other neighbours.
std::vector<LotId> SurveyCells(const Room& room, std::span<const GridCell> cells, Land& land);

}  // namespace afield::city
