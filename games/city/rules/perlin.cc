#include "perlin.h"

#include <array>
#include <cmath>

#include "afield/time.h"

namespace afield::city {
namespace {

uint64_t Scrambled(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58'476d'1ce4'e5b9;
  bits = (bits ^ bits >> 27) * 0x94d0'49bb'1331'11eb;
  return bits ^ bits >> 31;
}

// The height at (x, y) of the slope that passes through a corner of the lattice. Slopes come from
// a hash instead of a table, so the noise never repeats however far the city spreads.
double SlopeAt(uint64_t seed, double corner_x, double corner_y, double x, double y) {
  constexpr double kRoot2 = 1.4142135623730951;
  constexpr std::array<double, 8> kCosines{kRoot2, 1, 0, -1, -kRoot2, -1, 0, 1};
  const uint64_t column = Scrambled(seed + static_cast<uint64_t>(SaturatingCast(corner_x)));
  const uint64_t way = Scrambled(column + static_cast<uint64_t>(SaturatingCast(corner_y))) % 8;
  return kCosines[way] * (x - corner_x) + kCosines[(way + 6) % 8] * (y - corner_y);
}

double Blended(double from, double to, double t) {
  return from + (to - from) * t * t * t * (t * (t * 6 - 15) + 10);
}

}  // namespace

double PerlinNoise(uint64_t seed, double x, double y) {
  const double left = std::floor(x);
  const double bottom = std::floor(y);
  const uint64_t key = Scrambled(seed);
  const auto along = [&](double row) {
    return Blended(SlopeAt(key, left, row, x, y), SlopeAt(key, left + 1, row, x, y), x - left);
  };
  return Blended(along(bottom), along(bottom + 1), y - bottom);
}

}  // namespace afield::city
