// Where props are, and what actors see of them.
#pragma once

#include <span>

#include "state.h"

namespace afield::story {

// A spot at the place that is beside whatever of `others` is there already.
Whereabouts RoomAt(const Script& script, size_t place, std::span<const Whereabouts> others);

bool IsConcealed(const Script& script, const Whereabouts& at);
// Whether no geometry lies between an eye and something that stands at `base_m`.
bool IsInSight(const World& world, Vec3 eye_m, Vec3 base_m);

// Brings an actor's beliefs up to date with what they can see. Once a beat.
void LookAround(const Play& play, size_t index);
// Moves each prop towards the hands or the spot that has it. Once a tick.
void CarryProps(const Play& play);

}  // namespace afield::story
