#pragma once

#include "afield/world.h"
#include "land.h"

namespace afield::city {

// The gun if it is tracked, or else the hand, or else the head.
Role PointerOf(const World& world, int player);

struct Pointed {
  LotId lot = kNoLot;
  Vec3 from_m{};
  Vec3 to_m{};  // Where the ray ends: on a tile, on the room, or at the limit of reach.
};

// The first tile, or empty lot, along the role's forward axis. The room hides what is behind it.
Pointed PointedAt(const World& world, const Land& land, const Role& role, Time when);

}  // namespace afield::city
