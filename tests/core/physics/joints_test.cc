// Each kind of joint, against the formulas of mechanics.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "afield/random.h"
#include "tests/core/physics/yard.h"

namespace afield {
namespace {

constexpr double kGravityMps2 = 9.81;
constexpr double kStepS = 1.0 / 120;

Level NoFloor() { return {.ground_m = std::nullopt}; }

BodyDef Weight(double mass_kg, double radius_m = 0.05) {
  return {.shape = {{Sphere{radius_m}}},
          .mass_kg = mass_kg,
          .spin_drag_per_s = 0,
          .category = Category::kActor};
}

// 20 kg and a metre wide, along x from the origin.
EntityId AddDoor(Yard& yard) {
  return yard.Add({.shape = {{Box{{1, 0.04, 2}}}}, .mass_kg = 20, .spin_drag_per_s = 0},
                  {0.5, 0, 0});
}

JointState StateOfJoint(const Yard& yard, JointId id) {
  return yard->JointStateOf(id).value_or(JointState{});
}

// Between the first and last times that the coordinate rises through zero, in ten seconds.
double PeriodOf(Yard& yard, const std::function<double()>& coordinate) {
  std::vector<double> crossings_s;
  double before = coordinate();
  for (int tick = 1; tick <= 1200; ++tick) {
    yard->Step();
    const double now = coordinate();
    if (before < 0 && now >= 0) crossings_s.push_back((tick - now / (now - before)) * kStepS);
    before = now;
  }
  if (crossings_s.size() < 2) return 0;
  return (crossings_s.back() - crossings_s.front()) / static_cast<double>(crossings_s.size() - 1);
}

// Capsules 10 cm long from the origin along `direction`, and a bag after them.
std::vector<EntityId> AddChain(Yard& yard, Vec3 direction, double bag_kg, EntityId from = {}) {
  std::vector<EntityId> ids;
  for (int i = 0; i <= 10; ++i) {
    const BodyDef link{
        .shape = {{Capsule{0.015, 0.1}}}, .mass_kg = 0.1, .category = Category::kActor};
    ids.push_back(yard.Add(i < 10 ? link : Weight(bag_kg), direction * (0.1 * i + 0.05),
                           Quat::Between(kUp, direction)));
    EXPECT_TRUE(yard->Join({.kind = JointKind::kBall,
                            .body = ids.back(),
                            .other = from,
                            .anchor_m = direction * (0.1 * i)}));
    from = ids.back();
  }
  return ids;
}

TEST(Joints, PendulumHasThePeriodOfTheFormula) {
  for (const JointKind kind : {JointKind::kHinge, JointKind::kBall, JointKind::kRope}) {
    for (const double length_m : {0.25, 1.0, 3.0}) {
      for (const double swing_rad : {0.1, 1.0}) {
        Yard yard(NoFloor());
        const Vec3 start_m = Vec3{Sin(swing_rad), 0, -Cos(swing_rad)} * length_m;
        const EntityId bob = yard.Add(Weight(2), start_m);
        const bool rope = kind == JointKind::kRope;
        yard->Join({.kind = kind, .body = bob, .anchor_m = rope ? start_m : Vec3{}, .axis = kLeft});
        // On a rod the bob turns as it swings. The series corrects for the swing's width.
        const double effective_m = length_m + (rope ? 0 : 0.4 * 0.05 * 0.05 / length_m);
        const double square = swing_rad * swing_rad;
        const double period_s = 2 * kPi * std::sqrt(effective_m / kGravityMps2) *
                                (1 + square / 16 + 11 * square * square / 3072);
        EXPECT_NEAR(PeriodOf(yard, [&] { return yard.PositionOf(bob).x; }) / period_s, 1, 0.005)
            << static_cast<int>(kind) << " " << length_m << " " << swing_rad;
        EXPECT_NEAR(Length(yard.PositionOf(bob)), length_m, 0.0005);
      }
    }
  }
}

TEST(Joints, SpringSagsAndBouncesAsHookeSays) {
  for (const double damping_nspm : {0.0, 20.0}) {
    Yard yard(NoFloor());
    const EntityId bob = yard.Add(Weight(2), -kUp);
    yard->Join({.kind = JointKind::kSpring,
                .body = bob,
                .anchor_m = -kUp,
                .stiffness_npm = 200,
                .damping_nspm = damping_nspm});
    const double rest_m = -1 - 2 * kGravityMps2 / 200;
    const double period_s = PeriodOf(yard, [&] { return yard.PositionOf(bob).z - rest_m; });
    if (damping_nspm == 0) {
      EXPECT_NEAR(period_s, 2 * kPi * std::sqrt(2.0 / 200), 0.002);
    } else {
      EXPECT_NEAR(yard.PositionOf(bob).z, rest_m, 0.001);
    }
  }
}

TEST(Joints, RopeIsSlackUntilItsLength) {
  Yard yard(NoFloor());
  const EntityId bob = yard.Add(Weight(1), -kUp);
  const JointId rope =
      yard->Join({.kind = JointKind::kRope, .body = bob, .anchor_m = -kUp, .length_m = 3});
  yard.Run(0.5);
  EXPECT_NEAR(yard.StateOf(bob).velocity_mps.z, -kGravityMps2 / 2, 1e-4);
  yard.Run(2);
  EXPECT_NEAR(StateOfJoint(yard, rope).position, 3, 1e-4);
  EXPECT_NEAR(StateOfJoint(yard, rope).force_n, kGravityMps2, 0.01);
  EXPECT_FALSE(yard.StateOf(bob).awake);
}

TEST(Joints, DoorOnTwoHingesSwingsToItsLimit) {
  Yard yard(NoFloor());
  const EntityId door = AddDoor(yard);
  JointId hinge;
  for (const double z_m : {-0.8, 0.8}) {
    hinge = yard->Join({.kind = JointKind::kHinge,
                        .body = door,
                        .anchor_m = kUp * z_m,
                        .limits = JointLimits{0, 1.5}});
  }
  yard->ApplyImpulse(door, kLeft * 10, kForward);
  yard.Run(0.5);
  // The impulse's moment, over m w^2 / 3.
  EXPECT_NEAR(StateOfJoint(yard, hinge).speed, 10 / (20.0 / 3), 0.02);
  yard.Run(2);
  EXPECT_NEAR(StateOfJoint(yard, hinge).position, 1.5, 0.002);
  EXPECT_THAT(yard.PositionOf(door), IsNear(Vec3{Cos(1.5), Sin(1.5), 0} / 2, 0.002));
}

TEST(Joints, MotorSpeedsUpWithItsTorqueAndCountsWholeTurns) {
  Yard yard(NoFloor());
  const EntityId door = AddDoor(yard);
  const JointId hinge =
      yard->Join({.kind = JointKind::kHinge, .body = door, .motor = JointMotor{3, 10}});
  yard.Run(1);
  EXPECT_NEAR(StateOfJoint(yard, hinge).speed, 10 / (20.0 / 3), 0.02);
  yard.Run(4);
  EXPECT_NEAR(StateOfJoint(yard, hinge).position, 3 + 3 * 3, 0.05);
  yard->SetMotor(hinge, JointMotor{0.01, 1000});
  yard.Run(3);
  EXPECT_NEAR(StateOfJoint(yard, hinge).speed, 0.01, 1e-4);
  yard->SetMotor(hinge, JointMotor{0, 1000});
  yard.Run(1);
  EXPECT_FALSE(yard.StateOf(door).awake);
}

TEST(Joints, SliderRunsDownItsRailAndIsWoundBack) {
  Yard yard(NoFloor());
  const EntityId cart = yard.Add(Weight(3), {});
  const Vec3 down{0.8, 0, -0.6};
  const JointId rail = yard->Join({.kind = JointKind::kSlider,
                                   .body = cart,
                                   .anchor_m = kLeft,
                                   .axis = down,
                                   .limits = JointLimits{-0.5, 2}});
  yard.Run(0.5);
  EXPECT_THAT(yard.StateOf(cart).velocity_mps, IsNear(down * (0.6 * kGravityMps2 / 2), 0.002));
  yard.Run(2);
  EXPECT_THAT(yard.PositionOf(cart), IsNear(down * 2, 0.001));
  // It takes 17.7 N to hold.
  yard->SetMotor(rail, JointMotor{-1, 17});
  yard.Run(1);
  EXPECT_NEAR(StateOfJoint(yard, rail).position, 2, 0.001);
  yard->SetMotor(rail, JointMotor{-1, 100});
  yard.Run(3);
  EXPECT_THAT(yard.PositionOf(cart), IsNear(down * -0.5, 0.001));
}

TEST(Joints, BallStaysWithinItsConeAndTwist) {
  Yard yard(NoFloor());
  const EntityId arm = yard.Add(
      {.shape = {{Box{{0.1, 0.1, 1}}}}, .velocity_mps = {1, 0.5, 0}, .spin_radps = kUp * 5},
      kUp / 2);
  const JointId ball = yard->Join(
      {.kind = JointKind::kBall, .body = arm, .limits = JointLimits{-0.3, 0.3}, .cone_rad = 0.6});
  for (int tick = 0; tick < 600; ++tick) {
    yard->Step();
    ASSERT_LT(AngleBetween(yard.PositionOf(arm), kUp), 0.61);
    ASSERT_LT(std::abs(StateOfJoint(yard, ball).position), 0.31);
  }
  EXPECT_GT(AngleBetween(yard.PositionOf(arm), kUp), 0.59);
}

TEST(Joints, ShelfBearsItsMomentAndBreaksPastIt) {
  for (const double limit_nm : {99.0, 97.0}) {
    Yard yard(NoFloor());
    const EntityId shelf = AddDoor(yard);
    const JointId bracket =
        yard->Join({.body = shelf, .name = "bracket", .break_torque_nm = limit_nm});
    yard->Step();
    if (limit_nm > 20 * kGravityMps2 / 2) {
      yard.Run(2);
      EXPECT_NEAR(StateOfJoint(yard, bracket).force_n, 20 * kGravityMps2, 0.1);
      EXPECT_THAT(yard.PositionOf(shelf), IsNear(kForward / 2, 1e-5));
      continue;
    }
    ASSERT_EQ(yard->report().breaks.size(), 1U);
    EXPECT_EQ(yard->report().breaks[0].name, "bracket");
    EXPECT_NEAR(yard->report().breaks[0].torque_nm, 20 * kGravityMps2 / 2, 0.1);
    EXPECT_EQ(yard->JointDefOf(bracket), nullptr);
  }
}

TEST(Joints, BlowThatBreaksAJointCarriesOnThrough) {
  Yard yard({.gravity_mps2 = 0, .ground_m = std::nullopt});
  const EntityId target = yard.Add(Weight(1), {});
  yard->Join({.body = target, .break_force_n = 50});
  yard->SetVelocity(yard.Add(Weight(1), -kForward), kForward * 2, {});
  yard.Run(1);
  EXPECT_NEAR(yard.StateOf(target).velocity_mps.x, 1, 0.05);
}

TEST(Joints, HeavyBagOnALightChainNeitherStretchesNorGainsEnergyNorFalls) {
  Yard yard(NoFloor());
  const EntityId bag = AddChain(yard, kForward, 30).back();
  for (int tick = 0; tick < 2400; ++tick) {
    yard->Step();
    ASSERT_LT(Length(yard.PositionOf(bag)), 1.05 * 1.01) << tick;
    ASSERT_LT(yard.PositionOf(bag).z, 0.01) << tick;
    ASSERT_THAT(yard->report().falls, ::testing::IsEmpty());
  }
}

TEST(Joints, ChainSleepsAndFallsOnceItsHookIsGone) {
  Yard yard(NoFloor());
  const EntityId hook = yard.Add({.shape = {{Sphere{0.01}}}, .motion = Motion::kStatic}, {});
  const EntityId bag = AddChain(yard, -kUp, 30, hook).back();
  yard.Run(2);
  EXPECT_FALSE(yard.StateOf(bag).awake);
  EXPECT_NEAR(yard.PositionOf(bag).z, -1.05, 0.001);
  yard->Remove(hook);
  size_t falls = 0;
  for (int tick = 0; tick < 60; ++tick) {
    yard->Step();
    falls += yard->report().falls.size();
  }
  EXPECT_EQ(falls, 11U);
}

TEST(Joints, NetTooWideToFactoriseAtOnceStillHangs) {
  constexpr size_t kSide = 16;
  Yard yard(NoFloor());
  std::vector<EntityId> knots;
  for (size_t i = 0; i < kSide * kSide; ++i) {
    const size_t row = i / kSide;
    const Vec3 at_m{0.1 * static_cast<double>(i % kSide), 0, -0.1 * static_cast<double>(row)};
    knots.push_back(yard.Add(Weight(0.05, 0.03), at_m));
    yard->Join({.kind = JointKind::kBall,
                .body = knots[i],
                .other = row > 0 ? knots[i - kSide] : EntityId{},
                .anchor_m = at_m + kUp * 0.05});
    if (i % kSide == 0) continue;
    yard->Join({.kind = JointKind::kBall,
                .body = knots[i],
                .other = knots[i - 1],
                .anchor_m = at_m - kForward * 0.05});
  }
  yard->ApplyImpulse(knots.back(), kLeft * 0.2, yard.PositionOf(knots.back()));
  yard.Run(2);
  EXPECT_THAT(yard.PositionOf(knots.back()), IsNear(Vec3{1.5, 0, -1.5}, 0.15));
  EXPECT_GT(yard.PositionOf(knots.back()).z, -1.51);
}

TEST(Joints, SenselessOnesAreRefused) {
  Yard yard;
  const EntityId bob = yard.Add(Weight(1), kUp);
  EXPECT_FALSE(yard->Join({}));
  EXPECT_FALSE(yard->Join({.body = bob, .other = bob}));
  EXPECT_FALSE(yard->Join({.body = bob, .other = {7, 1}}));
  EXPECT_FALSE(yard->Join({.body = bob, .axis = {}}));
  EXPECT_FALSE(yard->Join({.body = bob, .motor = JointMotor{}}));
  EXPECT_FALSE(yard->Join({.kind = JointKind::kHinge, .body = bob, .limits = JointLimits{1, 0}}));
  EXPECT_FALSE(yard->Join({.body = bob, .anchor_m = kUp * std::nan("")}));
  EXPECT_THAT(yard->JointsOf(bob), ::testing::IsEmpty());
}

void AddTangle(Yard& yard, Random& random) {
  std::vector<EntityId> ids;
  const auto anywhere = [&random] {
    return Vec3{random.Normal(), random.Normal(), random.Normal()} * 0.3 + kUp;
  };
  for (const Shape& shape : DynamicShapes(0.2)) {
    const double mass_kg = Exp(random.Uniform(-3, 3));
    ids.push_back(
        yard.Add({.shape = shape, .mass_kg = mass_kg, .category = Category::kActor}, anywhere()));
  }
  for (int i = 0; i < 7; ++i) {
    JointDef def{.kind = static_cast<JointKind>(random.Integer(0, 5)),
                 .body = ids[random.Bits() % 6],
                 .other = random.Chance(0.2) ? EntityId{} : ids[random.Bits() % 6],
                 .anchor_m = anywhere(),
                 .other_anchor_m = anywhere(),
                 .axis = anywhere() - kUp};
    if (random.Chance(0.3)) def.limits = {-0.2, 0.5};
    if (random.Chance(0.2)) def.motor = {1, 5};
    if (random.Chance(0.3)) def.break_force_n = 100;
    yard->Join(def);
  }
}

RC_GTEST_PROP(Joints, AnyTangleStaysCalmAndGoesOnAlikeWhenRestored, (uint64_t seed)) {
  Random random(seed, "tangle");
  Yard uninterrupted;
  AddTangle(uninterrupted, random);
  uninterrupted.Run(random.Uniform(0, 1.5));
  uninterrupted->RebuildCaches();
  Yard restored;
  RC_ASSERT(restored.Restore(uninterrupted.Save()));
  uninterrupted.Run(1);
  restored.Run(1);
  RC_ASSERT(restored.Save() == uninterrupted.Save());
  for (const EntityId id : restored->ids())
    RC_ASSERT(Length(restored.StateOf(id).velocity_mps) < 15);
}

RC_GTEST_PROP(Joints, DamagedStateNeverCrashes, (uint64_t seed)) {
  Random random(seed, "damage");
  Yard yard;
  AddTangle(yard, random);
  yard.Run(0.05);
  std::vector<uint64_t> words = yard.Save();
  for (int i = 0; i < 3; ++i) {
    const uint64_t word = random.Chance(0.5) ? random.Bits() : random.Bits() % 8;
    words[words.size() - 1 - random.Bits() % 200] = word;
  }
  if (yard.Restore(words)) yard.Run(0.1);
  RC_ASSERT(yard->FindBrokenBody().value_or("") == "");
}

}  // namespace
}  // namespace afield
