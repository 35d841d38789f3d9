// The melee cast, against plane geometry.
#include <gtest/gtest.h>

#include "afield/random.h"
#include "tests/core/physics/yard.h"

namespace afield {
namespace {

constexpr Duration kSwingTime = Milliseconds(10);

// A metre long, along the grip's x.
Swing Sword(bool round, double half_width_m) {
  if (!round) return {Box{{1, 2 * half_width_m, 0.04}}, {kForward / 2}};
  return {Capsule{half_width_m, 1}, {kForward / 2, Quat::Between(kUp, kForward)}};
}

// The blade turns about z at 30 rad/s, so its tip goes at 30 m/s. A wire of radius r stands along z
// at distance d and bearing b, so the blade meets it on having turned by b - asin((r + w) / d),
// where w is its half width. All of that is then put anywhere, any way up.
TEST(Swings, BladeAtThirtyMetresASecondMeetsEveryWireThatGeometrySaysItDoes) {
  constexpr double kTurnRad = 0.3;
  Random random(1, "wires");
  int met = 0;
  int missed = 0;
  for (int trial = 0; met < 1000; ++trial) {
    const Pose place{
        Vec3{random.Normal(), random.Normal(), random.Normal()} * 100,
        Normalized(Quat{random.Normal(), random.Normal(), random.Normal(), random.Normal()})};
    const double half_width_m = random.Uniform(0.001, 0.005);
    const double distance_m = random.Uniform(0.2, 0.98);
    const double bearing_rad = random.Uniform(0.04, 0.4);
    const int kind = trial / 2 % 5;
    // The last two kinds are a slat of which the blade meets the near edge, and a mesh's edge.
    const double radius_m = kind < 3 ? 0.001 : 0;
    const Pose wire =
        place * Pose{{}, Quat::FromYawPitchRoll(bearing_rad)} * Pose{kForward * distance_m};

    Level level{.ground_m = std::nullopt};
    if (kind == 4) {
      level.geometry = {{.vertices_m = {wire * -kUp, wire * kUp, wire * (kLeft * 0.002)},
                         .triangles = {0, 1, 2}}};
    }
    Yard yard(level);
    const auto stand = [&](const Primitive& primitive, const Pose& pose) {
      yard.Add({.shape = {{primitive}}, .motion = Motion::kStatic}, pose.position_m,
               pose.orientation);
    };
    if (kind == 0) stand(Capsule{radius_m, 1}, wire);
    if (kind == 1) stand(Cylinder{radius_m, 1}, wire);
    if (kind == 3) {
      stand(Box{{0.001, 0.001, 1}},
            wire * Pose{kLeft * (0.001 / std::sqrt(2.0)), Quat::FromYawPitchRoll(kPi / 4)});
    }
    const HitCapsule limb{-kUp, kUp, radius_m};
    const SwingTarget monster{{9, 1}, {&limb, kind == 2 ? 1U : 0U}, wire, wire};

    Swing swing = Sword(trial % 2 == 0, half_width_m);
    swing.from = place;
    swing.to = place * Pose{{}, Quat::FromYawPitchRoll(kTurnRad)};
    swing.lasts = kSwingTime;
    const std::vector<SwingHit> hits = yard->HitsAlong(swing, {&monster, 1});
    const double meets_rad = bearing_rad - Asin((radius_m + half_width_m) / distance_m);
    // Bullet rounds a box's edges where it meets a cylinder, and a miss this near is a hit.
    if (meets_rad > kTurnRad && (meets_rad - kTurnRad) * distance_m < 0.0001) continue;
    ASSERT_EQ(hits.size(), meets_rad <= kTurnRad ? 1U : 0U) << trial;
    (hits.empty() ? missed : met) += 1;
    if (hits.empty()) continue;
    EXPECT_NEAR(hits[0].fraction * kTurnRad * distance_m, meets_rad * distance_m, 0.0001) << trial;
    EXPECT_NEAR(hits[0].speed_mps(), 30 * distance_m, 0.05) << trial;
    EXPECT_LT(Length(Horizontal(Inverse(wire) * hits[0].point_m)), radius_m + 0.0005) << trial;
  }
  EXPECT_GT(missed, 200);
}

TEST(Swings, GiveAllThatIsMetInOrderWithItsTime) {
  Yard yard;
  const EntityId far = yard.Add({.shape = {{Sphere{0.1}}}}, {0.5, 0, 0.4});
  const EntityId near = yard.Add({.shape = {{Sphere{0.1}}}}, {0.5, 0, 0.8});
  yard.Add({.shape = {{Box{}}}, .motion = Motion::kStatic, .category = Category::kVolume}, kUp);
  Swing swing = Sword(true, 0.01);
  swing.from = {kUp * 1.01};
  swing.to = {kUp * -0.99};
  swing.lasts = Seconds(2);
  swing.when = Time{} + Seconds(2);
  const std::vector<SwingHit> hits = yard->HitsAlong(swing, {});
  ASSERT_EQ(hits.size(), 3U);
  EXPECT_EQ(hits[0].entity, near);
  EXPECT_NEAR(hits[0].time.seconds(), 0.1, 0.001);
  EXPECT_THAT(hits[0].point_m, IsNear(Vec3{0.5, 0, 0.9}, 1e-6));
  EXPECT_THAT(hits[0].normal, IsNear(kUp, 1e-6));
  EXPECT_THAT(hits[0].velocity_mps, IsNear(-kUp, 1e-6));
  EXPECT_EQ(hits[1].entity, far);
  EXPECT_EQ(hits[2].part, -1);
  swing.ignore = near;
  swing.filter.geometry = false;
  EXPECT_EQ(yard->HitsAlong(swing, {}).size(), 1U);
  swing.blade = Capsule{-1, 1};
  EXPECT_THAT(yard->HitsAlong(swing, {}), ::testing::IsEmpty());
}

TEST(Swings, StillBladeMeetsWhatFliesThroughIt) {
  Yard yard({.ground_m = std::nullopt});
  yard.Add({.shape = {{Sphere{0.01}}}, .velocity_mps = kLeft * 50}, {0.3, 0.25, 0});
  const HitCapsule ball{{}, {}, 0.01};
  const SwingTarget bolt{{9, 1}, {&ball, 1}, {{0.6, 0.3, 0}}, {{0.6, -0.1, 0}}};
  Swing swing = Sword(false, 0.001);
  swing.lasts = kSwingTime;
  const std::vector<SwingHit> hits = yard->HitsAlong(swing, {&bolt, 1});
  ASSERT_EQ(hits.size(), 2U);
  EXPECT_NEAR(hits[0].fraction, (0.25 - 0.011) / 0.5, 1e-4);
  EXPECT_NEAR(hits[0].speed_mps(), 50, 1e-6);
  EXPECT_NEAR(hits[1].speed_mps(), 40, 1e-6);
}

}  // namespace
}  // namespace afield
