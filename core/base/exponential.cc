#include <bit>
#include <cstdint>
#include <limits>

#include "afield/math.h"
#include "core/base/series.h"

namespace afield {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();
constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

// The high part of ln 2 has 40 bits, so its product with any binary exponent is exact.
constexpr double kLn2High = 0x1.62e42fefa2p-1;
constexpr double kLn2Low = 0x1.9ef35793c7673p-41;

// A number with about twice a double's digits. Pow needs them, because it multiplies a
// logarithm's error by up to 700.
struct Wide {
  double high = 0;
  double low = 0;
};

Wide ExactSum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

// Into two parts of 26 bits, whose products are exact.
Wide Halves(double x) {
  const double scaled = x * (0x1p27 + 1);
  const double high = scaled - (scaled - x);
  return {high, x - high};
}

Wide ExactProduct(double a, double b) {
  const double product = a * b;
  const Wide p = Halves(a);
  const Wide q = Halves(b);
  return {product, p.high * q.high - product + p.high * q.low + p.low * q.high + p.low * q.low};
}

Wide Add(Wide a, Wide b) {
  const Wide sum = ExactSum(a.high, b.high);
  return ExactSum(sum.high, sum.low + a.low + b.low);
}

Wide Multiply(Wide a, Wide b) {
  const Wide product = ExactProduct(a.high, b.high);
  return {product.high, product.low + (a.high * b.low + a.low * b.high)};
}

Wide Divide(Wide a, Wide b) {
  const double quotient = a.high / b.high;
  const Wide back = Multiply({quotient, 0}, b);
  return {quotient, (a.high - back.high + a.low - back.low) / b.high};
}

double PowerOfTwo(int exponent) {
  const int biased = exponent + 1023;
  return std::bit_cast<double>(static_cast<uint64_t>(biased) << 52);
}

double WideExp(Wide x) {
  static constexpr auto kTerms = InverseFactorials<12>(2, 1);
  if (x.high > 710) return kInfinity;
  if (x.high < -746) return 0;
  const double doublings = NearestWhole(x.high * (1 / kLn2High));
  const Wide rest = ExactSum(x.high - doublings * kLn2High, x.low - doublings * kLn2Low);
  const Wide linear = ExactSum(1, rest.high);
  const double curve = rest.high * rest.high * Polynomial(kTerms, rest.high);
  const double value = linear.high + (linear.low + rest.low * linear.high + curve);
  // In two steps, since the whole power of two may not be a normal number.
  const int whole = static_cast<int>(doublings);
  return value * PowerOfTwo(whole / 2) * PowerOfTwo(whole - whole / 2);
}

// A positive, finite number as significand * 2^doublings, with the significand within a factor of
// sqrt(2) of one.
struct Binade {
  double significand = 1;
  double doublings = 0;
};

Binade SplitBinade(double x) {
  const bool subnormal = x < std::numeric_limits<double>::min();
  const auto bits = std::bit_cast<uint64_t>(subnormal ? x * 0x1p64 : x);
  const double doublings = static_cast<int>(bits >> 52) - (subnormal ? 1023 + 64 : 1023);
  const auto significand = std::bit_cast<double>((bits & 0xfffffffffffff) | uint64_t{1023} << 52);
  if (significand > 1.4142135623730951) return {significand / 2, doublings + 1};
  return {significand, doublings};
}

// ln m = 2 (s + s^3/3 + s^5/5 + ...), where s = (m - 1) / (m + 1).
Wide WideLog(double x) {
  static constexpr auto kTerms = InverseOddNumbers<12>(5);
  const Binade binade = SplitBinade(x);
  const Wide s = Divide({binade.significand - 1, 0}, ExactSum(binade.significand, 1));
  const Wide square = Multiply(s, s);
  const Wide cube = Multiply(square, s);
  const double tail =
      (cube.high + cube.low) * (square.high + square.low) * Polynomial(kTerms, square.high);
  const Wide half = Add(s, Add(Divide(cube, {3, 0}), {tail, 0}));
  return Add({binade.doublings * kLn2High, binade.doublings * kLn2Low},
             {2 * half.high, 2 * half.low});
}

// For a base that is not negative, and an exponent that is neither zero nor NaN.
double PowOfMagnitude(double base, double exponent) {
  if (base == 1) return 1;
  if (base == 0 || base == kInfinity || std::abs(exponent) > 0x1p64) {
    return (base > 1) == (exponent > 0) ? kInfinity : 0;
  }
  return WideExp(Multiply(WideLog(base), {exponent, 0}));
}

}  // namespace

double Exp(double x) { return std::isnan(x) ? kNotANumber : WideExp({x, 0}); }

double Log(double x) {
  static constexpr auto kTerms = InverseOddNumbers<10>(3);
  if (x == 0) return -kInfinity;
  if (x == kInfinity) return x;
  if (!(x > 0)) return kNotANumber;
  // WideLog's series, arranged so that rounding touches only a small correction to m - 1.
  const Binade binade = SplitBinade(x);
  const double excess = binade.significand - 1;
  const double s = excess / (2 + excess);
  const double correction = s * (excess - 2 * s * s * Polynomial(kTerms, s * s));
  return binade.doublings * kLn2High + (excess - (correction - binade.doublings * kLn2Low));
}

double Pow(double base, double exponent) {
  if (exponent == 0 || base == 1) return 1;
  if (std::isnan(base) || std::isnan(exponent)) return kNotANumber;
  const double magnitude = PowOfMagnitude(std::abs(base), exponent);
  if (!std::signbit(base)) return magnitude;
  if (std::floor(exponent) != exponent) {
    return base == 0 || base == -kInfinity ? magnitude : kNotANumber;
  }
  const bool odd = std::floor(exponent / 2) != exponent / 2;
  return odd ? -magnitude : magnitude;
}

}  // namespace afield
