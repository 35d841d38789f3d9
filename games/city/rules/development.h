// How the city grows by itself: roads by street_plan.h, and buildings zoned by noise.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "afield/random.h"
#include "land.h"

namespace afield::city {

// Perlin's gradient noise: smooth, zero at whole coordinates, and never beyond -1 or 1.
double PerlinNoise(uint64_t seed, double x, double y);

// After a survey has disturbed some lots, leaves every region with one network of roads and every
// building beside it. Adds the vacant lots that have gained a road to `disturbed`.
void Mend(std::vector<LotId>& disturbed, Land& land);

// Lays roads and raises buildings on the vacant land in and around the disturbed lots, and leaves
// the land as sound as Mend does. Two of the starting roads cross at `player_m`.
void Develop(std::span<const LotId> disturbed, Vec3 player_m, Land& land, Random& random);

}  // namespace afield::city
