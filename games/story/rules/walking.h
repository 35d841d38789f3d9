// Getting actors across the floor, round the furniture, the visitors and each other.
#pragma once

#include "state.h"

namespace afield::story {

enum class Headway : uint8_t { kArrived, kOnTheWay, kBlocked };

// Keeps the actor on a route that is clear. Once a beat, for as long as they want to get there.
Headway HeadFor(const Play& play, size_t index, const Destination& destination);

// Whether anybody but this actor stands in the way of the spot.
bool IsOccupied(const Play& play, size_t index, Vec3 spot_m);

// Takes each actor along their route, or out from under a visitor's feet. Once a tick.
void WalkActors(const Play& play);

}  // namespace afield::story
