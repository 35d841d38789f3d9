#include "afield/random.h"

#include <bit>
#include <vector>

#include "afield/math.h"
#include "afield/state.h"
#include "core/base/words.h"

namespace afield {

Random::Random(uint64_t seed, std::string_view stream) {
  std::vector<uint64_t> key = {0, seed};
  AppendText(stream, key);
  for (uint64_t& word : words_) {
    word = HashWords(key);
    ++key.front();
  }
}

uint64_t Random::Bits() {
  auto& [a, b, c, d] = words_;
  const uint64_t result = std::rotl(b * 5, 7) * 9;
  const uint64_t shifted = b << 17;
  c ^= a;
  d ^= b;
  b ^= c;
  a ^= d;
  c ^= shifted;
  d = std::rotl(d, 45);
  return result;
}

double Random::Uniform(double low, double high) {
  const double value = low + (high - low) * (static_cast<double>(Bits() >> 11) * 0x1p-53);
  return value < high ? value : low;
}

int64_t Random::Integer(int64_t low, int64_t high) {
  if (high <= low) return low;
  const uint64_t span = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  const uint64_t mask = ~uint64_t{0} >> std::countl_zero(span);
  uint64_t offset = Bits() & mask;
  while (offset > span) offset = Bits() & mask;
  return static_cast<int64_t>(static_cast<uint64_t>(low) + offset);
}

double Random::Normal(double mean, double sigma) {
  // Box and Muller's transform. The first draw is turned round to keep zero out of the logarithm.
  const double radius = std::sqrt(-2 * Log(1 - Uniform()));
  return mean + sigma * radius * Cos(Uniform(0, 2 * kPi));
}

void Random::Visit(StateVisitor& state) { state.Field("words", words_); }

}  // namespace afield
