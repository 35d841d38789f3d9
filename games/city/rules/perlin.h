#pragma once

#include <cstdint>

namespace afield::city {

// Perlin's gradient noise: smooth, zero at whole coordinates, and never beyond -1 or 1.
double PerlinNoise(uint64_t seed, double x, double y);

}  // namespace afield::city
