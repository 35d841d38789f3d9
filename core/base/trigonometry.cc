#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "afield/math.h"
#include "core/base/series.h"

namespace afield {
namespace {

constexpr double kHalfPi = kPi / 2;
constexpr double kHalfPiRemainder = 0x1.1a62633145c07p-54;  // What the double kHalfPi lacks.

// Returned as it is, since the sign of a NaN that has been through arithmetic is the compiler's
// choice.
constexpr double kNoAngle = std::numeric_limits<double>::quiet_NaN();

// An angle as whole quarter turns, modulo four, and a rest of at most an eighth of a turn.
struct QuarterTurns {
  uint32_t count = 0;
  double rest_rad = 0;
};

// The 32 binary digits of 2/pi that begin `place` digits after the point.
uint32_t DigitsOfTwoOverPi(int place) {
  // Two words of zeros stand for the digits before the point.
  static constexpr std::array<uint32_t, 40> kWords = {
      0,          0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0, 0xdb629599,
      0x3c439041, 0xfe5163ab, 0xdebbc561, 0xb7246e3a, 0x424dd2e0, 0x06492eea, 0x09d1921c,
      0xfe1deb1c, 0xb129a73e, 0xe88235f5, 0x2ebb4484, 0xe99c7026, 0xb45f7e41, 0x3991d639,
      0x835339f4, 0x9c845f8b, 0xbdf9283b, 0x1ff897ff, 0xde05980f, 0xef2f118b, 0x5a0a6d1f,
      0x6d367ecf, 0x27cb09b7, 0x4f463f66, 0x9e5fea2d, 0x7527bac7, 0xebe5f17b, 0x3d0739f7,
      0x8a5292ea, 0x6bfb5fb1, 0x1f8d5d08, 0x56033046, 0xfc7b6bab};
  const int padded_place = place + 64;
  const auto bit = static_cast<size_t>(padded_place);
  const uint64_t pair = uint64_t{kWords[bit / 32]} << 32 | kWords[bit / 32 + 1];
  return static_cast<uint32_t>(pair >> (32 - bit % 32));
}

// Multiplies a positive angle by 2/pi in 192-bit fixed point, with two bits before the point. The
// digits of 2/pi that could add only whole turns are never touched.
QuarterTurns SplitHugeAngle(double radians) {
  constexpr size_t kLimbs = 6;  // Least significant first.
  const auto bits = std::bit_cast<uint64_t>(radians);
  const int exponent = static_cast<int>(bits >> 52) - 1075;
  const std::array<uint64_t, 2> significand = {bits & 0xffffffff,
                                               (bits >> 32 & 0xfffff) | 0x100000};
  std::array<uint32_t, kLimbs> product{};
  for (size_t half = 0; half < 2; ++half) {
    uint64_t carry = 0;
    for (size_t limb = 0; limb + half < kLimbs; ++limb) {
      const int place = exponent - 2 + 32 * static_cast<int>(kLimbs - 1 - limb);
      carry += significand[half] * DigitsOfTwoOverPi(place) + product[limb + half];
      product[limb + half] = static_cast<uint32_t>(carry);
      carry >>= 32;
    }
  }
  const bool rounds_up = (product.back() >> 29 & 1) != 0;
  const uint32_t count = (product.back() >> 30) + (rounds_up ? 1 : 0);
  if (rounds_up) {
    for (uint32_t& limb : product) limb = ~limb;
  }
  product.back() &= 0x3fffffff;
  double fraction = 0;
  for (const uint32_t limb : product) fraction = fraction * 0x1p-32 + limb;
  return {count, fraction * 0x1p-30 * (rounds_up ? -kHalfPi : kHalfPi)};
}

// For a finite angle.
QuarterTurns SplitAngle(double radians) {
  const double size = std::abs(radians);
  if (size <= kPi / 4) return {0, radians};
  if (size < 0x1p20) {
    // Pi/2 in pieces of 33 bits, whose products with the count are exact.
    const double count = NearestWhole(radians * (2 / kPi));
    const double rest = radians - count * 0x1.921fb544p+0 - count * 0x1.0b4611a6p-34;
    return {static_cast<uint32_t>(static_cast<int32_t>(count)),
            rest - count * 0x1.3198a2ep-69 - count * 0x1.b839a252049c1p-104};
  }
  const QuarterTurns turns = SplitHugeAngle(size);
  return radians > 0 ? turns : QuarterTurns{0 - turns.count, -turns.rest_rad};
}

double SinNearZero(double x) {
  static constexpr auto kTerms = InverseFactorials<8>(3, 2);
  if (x == 0) return x;
  const double power = -x * x;
  return x + x * power * Polynomial(kTerms, power);
}

double CosNearZero(double x) {
  static constexpr auto kTerms = InverseFactorials<8>(2, 2);
  const double power = -x * x;
  return 1 + power * Polynomial(kTerms, power);
}

double SinOf(uint32_t quarter_turns, double rest_rad) {
  const double value = quarter_turns % 2 == 0 ? SinNearZero(rest_rad) : CosNearZero(rest_rad);
  return quarter_turns % 4 < 2 ? value : -value;
}

// For a slope from 0 to 1. The series covers only the angle beyond the last whole eighth of slope.
double AtanOfSlope(double slope) {
  static constexpr std::array<double, 9> kAtanOfEighths = {0,
                                                           0.12435499454676144,
                                                           0.24497866312686414,
                                                           0.35877067027057225,
                                                           0.4636476090008061,
                                                           0.5585993153435624,
                                                           0.6435011087932844,
                                                           0.7188299996216245,
                                                           kPi / 4};
  static constexpr auto kTerms = InverseOddNumbers<8>(3);
  const int eighths = static_cast<int>(slope * 8);
  const double base = eighths / 8.0;
  const double rest = eighths == 0 ? slope : (slope - base) / (1 + slope * base);
  const double power = -rest * rest;
  return kAtanOfEighths[static_cast<size_t>(eighths)] +
         (rest + rest * power * Polynomial(kTerms, power));
}

// The other leg of a right triangle with a hypotenuse of one.
double OtherLeg(double leg) { return std::sqrt((1 - leg) * (1 + leg)); }

}  // namespace

double Sin(double radians) {
  if (!std::isfinite(radians)) return kNoAngle;
  const QuarterTurns angle = SplitAngle(radians);
  return SinOf(angle.count, angle.rest_rad);
}

double Cos(double radians) {
  if (!std::isfinite(radians)) return kNoAngle;
  const QuarterTurns angle = SplitAngle(radians);
  return SinOf(angle.count + 1, angle.rest_rad);
}

double Tan(double radians) {
  if (!std::isfinite(radians)) return kNoAngle;
  const QuarterTurns angle = SplitAngle(radians);
  const double sin = SinNearZero(angle.rest_rad);
  const double cos = CosNearZero(angle.rest_rad);
  return angle.count % 2 == 0 ? sin / cos : -cos / sin;
}

double Asin(double x) {
  x = std::clamp(x, -1.0, 1.0);
  return Atan2(x, OtherLeg(x));
}

double Acos(double x) {
  x = std::clamp(x, -1.0, 1.0);
  return Atan2(OtherLeg(x), x);
}

double Atan2(double y, double x) {
  if (std::isnan(x) || std::isnan(y)) return kNoAngle;
  const double across = std::abs(x);
  const double up = std::abs(y);
  double angle = 0;
  if (up < across) {
    angle = AtanOfSlope(up / across);
  } else if (up > across) {
    angle = kHalfPi - (AtanOfSlope(across / up) - kHalfPiRemainder);
  } else if (up > 0) {
    angle = kPi / 4;
  }
  if (std::signbit(x)) angle = kPi - (angle - 2 * kHalfPiRemainder);
  return std::copysign(angle, y);
}

double WrapAngle(double radians) {
  if (radians > -kPi && radians <= kPi) return radians;
  if (!std::isfinite(radians)) return kNoAngle;
  const double angle = std::fmod(radians, 2 * kPi);
  if (angle > kPi) return angle - 2 * kPi;
  return angle <= -kPi ? angle + 2 * kPi : angle;
}

}  // namespace afield
