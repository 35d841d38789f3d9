// Rotations against geometry, and local frames against GeographicLib.
#include <GeographicLib/LocalCartesian.hpp>

#include "afield/geodesy.h"
#include "afield/math.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

constexpr double kTiny = 1e-14;

TEST(Rotation, YawTurnsLeftPitchRaisesTheNoseAndRollRaisesTheLeftSide) {
  EXPECT_THAT(Quat::FromYawPitchRoll(kPi / 2) * kForward, IsNear(kLeft, kTiny));
  EXPECT_THAT(Quat::FromYawPitchRoll(0, kPi / 2) * kForward, IsNear(kUp, kTiny));
  EXPECT_THAT(Quat::FromYawPitchRoll(0, 0, kPi / 2) * kLeft, IsNear(kUp, kTiny));
  const Quat q = Quat::FromYawPitchRoll(-2.5, 0.7, 1.1);
  EXPECT_NEAR(Yaw(q), -2.5, kTiny);
  EXPECT_NEAR(Pitch(q), 0.7, kTiny);
}

TEST(Rotation, FacingPointsForwardWithNoRoll) {
  for (const Vec3 direction : {Vec3{3, -4, 5}, -kForward, kUp, -kUp}) {
    const Quat q = Quat::Facing(direction);
    EXPECT_THAT(q * kForward, IsNear(Normalized(direction), kTiny));
    EXPECT_NEAR((q * kLeft).z, 0, kTiny);
  }
  EXPECT_EQ(Quat::Facing({}), Quat{});
}

TEST(Rotation, BetweenHandlesOppositeDirections) {
  for (const Vec3 from : {kForward, kUp, Vec3{1, 2, 3}}) {
    for (const Vec3 to : {from, -from, Vec3{0, 1e-7, 0} - from, Vec3{-2, 1, 0.5}}) {
      const Quat q = Quat::Between(from, to);
      EXPECT_THAT(q * Normalized(from), IsNear(Normalized(to), 1e-8));
      EXPECT_NEAR(AngleBetween(q, Quat{}), AngleBetween(from, to), 1e-8);
    }
  }
}

TEST(Rotation, RotationVectorsRoundTripAtEverySize) {
  const Vec3 axis = Normalized(Vec3{1, -2, 2});
  for (const double radians : {0.0, 1e-12, 0.01, 0.063, 0.064, 1.0, 3.14}) {
    const Quat q = Quat::FromRotationVector(axis * radians);
    EXPECT_NEAR(q.w, std::cos(radians / 2), 3e-16);
    EXPECT_NEAR(q.x, std::sin(radians / 2) / 3, 3e-16);
    EXPECT_THAT(RotationVector(q), IsNear(axis * radians, radians * kTiny));
    EXPECT_THAT(RotationVector({-q.x, -q.y, -q.z, -q.w}), IsNear(axis * radians, kTiny));
  }
}

TEST(Rotation, SlerpTurnsTheShortWayRoundAndExtrapolates) {
  const Quat a = Quat::FromYawPitchRoll(Radians(179));
  const Quat b = Quat::FromYawPitchRoll(Radians(-179));
  EXPECT_THAT(Slerp(a, b, 0.5) * kForward, IsNear(-kForward, kTiny));
  EXPECT_NEAR(Degrees(Yaw(Slerp(a, b, 2))), -177, 1e-12);
}

TEST(Rotation, NonsenseNormalisesToTheIdentity) {
  EXPECT_EQ(Normalized(Quat{0, 0, 0, 0}), Quat{});
  EXPECT_EQ(Normalized(Quat{std::nan(""), 0, 0, 1}), Quat{});
  EXPECT_EQ(Normalized(Quat{0, 0, 2, 0}), (Quat{0, 0, 1, 0}));
}

void ExpectAgreementAt(const Geodetic& origin, Vec3 local_m) {
  const GeographicLib::LocalCartesian oracle(origin.lat_deg, origin.lon_deg, origin.height_m);
  const LocalFrame frame(origin);
  Geodetic place;
  oracle.Reverse(local_m.x, local_m.y, local_m.z, place.lat_deg, place.lon_deg, place.height_m);
  EXPECT_THAT(frame.ToLocal(place), IsNear(local_m, 1e-6));

  const Geodetic ours = frame.ToGeodetic(local_m);
  Vec3 back_m;
  oracle.Forward(ours.lat_deg, ours.lon_deg, ours.height_m, back_m.x, back_m.y, back_m.z);
  EXPECT_THAT(back_m, IsNear(local_m, 1e-6));
}

TEST(LocalFrame, AgreesWithGeographicLibToAMicrometreOver20Kilometres) {
  for (const Geodetic origin :
       {Geodetic{0, 0, 0}, Geodetic{49.5, 5.9, 350}, Geodetic{89.95, -40, 10}, Geodetic{90, 0, 0},
        Geodetic{-90, 77, 2800}, Geodetic{-16.8, 179.99, 5}, Geodetic{65, -180, -30}}) {
    for (int east = -20'000; east <= 20'000; east += 5000) {
      for (int north = -20'000; north <= 20'000; north += 5000) {
        ExpectAgreementAt(origin, {east + 0.0, north + 0.0, (east - north) / 20.0});
      }
    }
  }
}

TEST(LocalFrame, HoldsOnTheFarSideOfTheEarthAndInOrbit) {
  ExpectAgreementAt({35, 139, 0}, {1e6, -2e6, -12.4e6});
  ExpectAgreementAt({35, 139, 0}, {1e6, -2e6, 2e7});
}

}  // namespace
}  // namespace afield
