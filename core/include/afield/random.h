// The only source of chance that a game may use, so that a seed repeats a run.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace afield {

class StateVisitor;

// A seeded stream of random numbers (xoshiro256**), the same on every machine. Give each purpose
// a stream of its own, so that one more draw for sparks does not move every monster.
//
// Draw at most once per statement: C++ leaves the order of a call's arguments open.
class Random {
 public:
  Random() : Random(0, "") {}
  Random(uint64_t seed, std::string_view stream);

  uint64_t Bits();
  // In [low, high).
  double Uniform(double low = 0, double high = 1);
  // In [low, high], without bias.
  int64_t Integer(int64_t low, int64_t high);
  bool Chance(double probability) { return Uniform() < probability; }
  double Normal(double mean = 0, double sigma = 1);

  void Visit(StateVisitor& state);

 private:
  std::array<uint64_t, 4> words_{};
};

}  // namespace afield
