// Our transcendental functions against libm's, taken in long double.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "afield/geodesy.h"
#include "afield/math.h"

namespace afield {
namespace {

constexpr double kInf = std::numeric_limits<double>::infinity();
constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr int kDraws = 40'000;

// The same numbers on every machine.
class Draws {
 public:
  uint64_t Bits() {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return state_ ^ state_ >> 29;
  }
  double Between(double low, double high) {
    return low + (high - low) * (static_cast<double>(Bits() >> 11) * 0x1p-53);
  }
  // Every exponent is as likely as any other.
  double AnyDouble() { return std::bit_cast<double>(Bits()); }

 private:
  uint64_t state_ = 1;
};

double UlpsApart(double ours, long double exact) {
  const auto rounded = static_cast<double>(exact);
  if (std::isnan(rounded)) return std::isnan(ours) ? 0 : kInf;
  if (std::isnan(ours)) return kInf;
  if (std::isinf(rounded)) return ours == rounded ? 0 : kInf;
  const double ulp = std::abs(rounded) - std::nextafter(std::abs(rounded), -1.0);
  return static_cast<double>(std::abs(ours - exact) / ulp);
}

// Over [low, high], and over all doubles.
double WorstUlps(double (*ours)(double), long double (*exact)(long double), double low,
                 double high) {
  Draws draws;
  double worst = 0;
  for (int i = 0; i < kDraws; ++i) {
    for (const double x : {draws.Between(low, high), draws.AnyDouble()}) {
      worst = std::max(worst, UlpsApart(ours(x), exact(x)));
    }
  }
  return worst;
}

long double Clamped(long double x) { return x > 1 ? 1 : (x < -1 ? -1 : x); }

const std::vector<double>& SpecialValues() {
  static const std::vector<double> values = {0.0,  -0.0,   1,      -1,      2,     -2,   3,
                                             -3,   0.5,    -0.5,   kInf,    -kInf, kNan, 5e-324,
                                             1e22, -1e300, 1e-300, 1.7e308, 710,   -746};
  return values;
}

void ExpectLikeLibm(double ours, double libm) {
  EXPECT_LE(UlpsApart(ours, libm), 4) << ours << " for " << libm;
  if (!std::isnan(libm)) {
    EXPECT_EQ(std::signbit(ours), std::signbit(libm));
  }
}

TEST(Functions, TrigonometryIsWithinAFewUlps) {
  for (const double reach : {7.0, 3e6}) {
    EXPECT_LT(WorstUlps(Sin, sinl, -reach, reach), 3);
    EXPECT_LT(WorstUlps(Cos, cosl, -reach, reach), 3);
    EXPECT_LT(WorstUlps(Tan, tanl, -reach, reach), 5);
  }
}

TEST(Functions, SineKeepsItsDigitsNearWholeHalfTurns) {
  for (int turns = 1; turns < 2'000'000; turns += 997) {
    const double x = turns * kPi;
    ASSERT_LT(UlpsApart(Sin(x), sinl(x)), 3) << turns;
  }
  // No double is closer to a multiple of pi/2 than this one.
  const double closest = std::ldexp(6381956970095103.0, 797);
  EXPECT_LT(UlpsApart(Cos(closest), cosl(closest)), 3);
}

TEST(Functions, InverseTrigonometryIsWithinAFewUlps) {
  const auto asin = [](long double x) { return asinl(Clamped(x)); };
  const auto acos = [](long double x) { return acosl(Clamped(x)); };
  EXPECT_LT(WorstUlps(Asin, asin, -1, 1), 4);
  EXPECT_LT(WorstUlps(Acos, acos, -1, 1), 4);
  Draws draws;
  for (int i = 0; i < kDraws; ++i) {
    const double y = i % 2 == 0 ? draws.Between(-1, 1) : draws.AnyDouble();
    const double x = i % 2 == 0 ? draws.Between(-1, 1) : draws.AnyDouble();
    ASSERT_LT(UlpsApart(Atan2(y, x), atan2l(y, x)), 3) << y << ", " << x;
  }
}

TEST(Functions, ExpAndLogAreWithinTwoUlps) {
  EXPECT_LT(WorstUlps(Exp, expl, -750, 715), 1);
  EXPECT_LT(WorstUlps(Exp, expl, -1, 1), 1);
  EXPECT_LT(WorstUlps(Log, logl, 0.3, 3), 2);
}

TEST(Functions, PowIsWithinTwoUlpsUpToOverflow) {
  Draws draws;
  for (int i = 0; i < kDraws; ++i) {
    const double base = i % 2 == 0 ? draws.Between(0, 3) : std::abs(draws.AnyDouble());
    const double exponent = draws.Between(-760, 720) / std::log(base);
    ASSERT_LT(UlpsApart(Pow(base, exponent), powl(base, exponent)), 2) << base << "^" << exponent;
  }
}

TEST(Functions, PowIsExactWhereTheAnswerIsAWholeNumber) {
  for (int base = 2; base < 200; ++base) {
    double power = base;
    for (int exponent = 1; power < 0x1p53; ++exponent) {
      ASSERT_EQ(Pow(base, exponent), power) << base << "^" << exponent;
      power *= base;
    }
    ASSERT_EQ(Pow(base * base, 0.5), base);
  }
}

TEST(Functions, SpecialValuesFollowTheCStandard) {
  for (const double x : SpecialValues()) {
    SCOPED_TRACE(x);
    ExpectLikeLibm(Sin(x), std::sin(x));
    ExpectLikeLibm(Cos(x), std::cos(x));
    ExpectLikeLibm(Tan(x), std::tan(x));
    ExpectLikeLibm(Exp(x), std::exp(x));
    ExpectLikeLibm(Log(x), std::log(x));
    for (const double y : SpecialValues()) {
      SCOPED_TRACE(y);
      ExpectLikeLibm(Atan2(y, x), std::atan2(y, x));
      ExpectLikeLibm(Pow(x, y), std::pow(x, y));
    }
  }
}

TEST(Functions, WrappedAnglesIncludePiButNotMinusPi) {
  EXPECT_EQ(WrapAngle(kPi), kPi);
  EXPECT_EQ(WrapAngle(-kPi), kPi);
  EXPECT_EQ(WrapAngle(-0.25), -0.25);
  EXPECT_NEAR(WrapAngle(Radians(181 + 720)), Radians(-179), 1e-14);
  EXPECT_NEAR(WrapAngle(Radians(-181)), Radians(179), 1e-14);
  EXPECT_LE(std::abs(WrapAngle(1e300)), kPi);
}

// A change here changes every trace's hashes, so it needs a new engine revision.
TEST(Functions, ResultsAreTheSameBitsOnEveryMachine) {
  Draws draws;
  uint64_t hash = 0;
  for (int i = 0; i < 5000; ++i) {
    const double x = draws.Between(-10, 10);
    const double y = draws.Between(0, 10);
    const double any = draws.AnyDouble();
    const Quat q = Slerp(Quat::FromYawPitchRoll(x, y, 1), Quat::FromRotationVector({x, y, 1}), y);
    const LocalFrame frame({x * 9, y * 36 - 180, 100});
    const Geodetic place = frame.ToGeodetic({x * 1000, y * 1000, 2});
    for (const double result :
         {Sin(x), Cos(x), Tan(x), Sin(any), Asin(x / 10), Acos(x / 10), Atan2(x, y), Exp(x), Log(y),
          Log(any), Pow(y, x), Yaw(q), Pitch(q), place.lat_deg, frame.ToLocal(place).x}) {
      hash = (std::rotl(hash, 23) ^ std::bit_cast<uint64_t>(result)) * 0x9e3779b97f4a7c15;
    }
  }
  EXPECT_EQ(hash, 10577079996950905428U);
}

}  // namespace
}  // namespace afield
