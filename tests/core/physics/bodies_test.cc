#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <limits>

#include "afield/random.h"
#include "tests/core/physics/yard.h"

namespace afield {
namespace {

using ::testing::HasSubstr;
using ::testing::Optional;

BodyDef Crate(double size_m = 0.5) {
  return {.shape = {{Box{{size_m, size_m, size_m}}}}, .mass_kg = 10};
}

Level Space() { return {.gravity_mps2 = 0, .ground_m = std::nullopt}; }

Quat AnyTurn(Random& random) {
  return Normalized(Quat{random.Normal(), random.Normal(), random.Normal(), random.Normal()});
}

TEST(Bodies, FallAsGravityDictates) {
  Yard yard;
  const EntityId crate = yard.Add(Crate(), {0, 0, 100});
  yard.Run(2);
  EXPECT_NEAR(yard.StateOf(crate).velocity_mps.z, -2 * 9.81, 1e-9);
  // A step that uses its final velocity throughout falls further by g t dt / 2.
  EXPECT_NEAR(yard.PositionOf(crate).z, 100 - 9.81 * 2 - 9.81 / 120, 1e-6);
}

TEST(Bodies, EveryShapeComesToRestOnGroundMeshAndBox) {
  Yard yard({.geometry = {BoxChunk({10, 0, 0.5}, {4, 20, 1})}});
  yard.Add({.shape = {{Box{{4, 20, 1}}}}, .motion = Motion::kStatic}, {20, 0, 0.5});
  std::vector<std::pair<EntityId, double>> heights_m;
  double y_m = -5;
  for (const Shape& shape : DynamicShapes(0.2)) {
    for (const double x_m : {0, 10, 20}) {
      const double rest_m = x_m == 0 ? 0.1 : 1.1;
      heights_m.emplace_back(yard.Add({.shape = shape}, {x_m, y_m, rest_m + 0.1}), rest_m);
    }
    y_m += 1.7;
  }
  yard.Run(10);
  for (const auto& [id, rest_m] : heights_m) {
    EXPECT_FALSE(yard.StateOf(id).awake) << id.index;
    const bool capsule = id.index >= 7 && id.index <= 9;
    // The capsule may stand or lie.
    if (capsule && yard.PositionOf(id).z < rest_m - 0.01) continue;
    EXPECT_NEAR(yard.PositionOf(id).z, rest_m, 0.0015) << id.index;
  }
}

// A body that slides keeps none of its contact points from one step to the next.
RC_GTEST_PROP(Bodies, SmallSlipperyThingsNeitherSinkNorRockForEver, (uint64_t seed)) {
  Random random(seed, "slide");
  const double size_m = random.Uniform(0.01, 0.05);
  const int64_t floor = random.Integer(0, 3);
  Level level{.ground_m = floor == 0 ? 1 : 0};
  if (floor == 1) level.geometry = {BoxChunk({0, 0, 0.99}, {20, 20, 0.02})};
  Yard yard(level);
  if (floor > 1) {
    const Primitive slab = floor == 2 ? Primitive(Box{{20, 20, 0.02}}) : Cylinder{10, 0.02};
    yard.Add({.shape = {{slab}}, .motion = Motion::kStatic}, {0, 0, 0.99});
  }
  const EntityId id = yard.Add({.shape = DynamicShapes(size_m)[seed % 6],
                                .friction = random.Uniform(0.05, 0.6),
                                .velocity_mps = kForward * random.Uniform(0, 1.5),
                                .drag_per_s = 0.5,
                                .spin_drag_per_s = 5},
                               {-0.2, 0, 1 + size_m + random.Uniform(0, 0.3)}, AnyTurn(random));
  yard.Run(12);
  RC_ASSERT(yard.PositionOf(id).z > 1 + size_m / 5);
  RC_ASSERT(!yard.StateOf(id).awake);
}

TEST(Bodies, SlideAcrossTheSeamsOfAMeshWithoutCatching) {
  for (const Shape& shape : DynamicShapes(0.1)) {
    Yard yard({.geometry = {BoxChunk({0, 0, 0.5}, {8, 8, 1})}});
    const EntityId id =
        yard.Add({.shape = shape, .friction = 0, .velocity_mps = {1, 0, 0}}, {-1, 0.3, 1.05});
    yard.Run(3);
    EXPECT_THAT(yard.StateOf(id).velocity_mps, IsNear(Vec3{1, 0, 0}, 0.001));
  }
}

TEST(Bodies, StackOfTenSleepsUpright) {
  Yard yard;
  EntityId top;
  for (int i = 0; i < 10; ++i) top = yard.Add(Crate(), {0, 0, 0.25 + 0.5 * i});
  yard.Run(10);
  EXPECT_FALSE(yard.StateOf(top).awake);
  EXPECT_THAT(yard.PositionOf(top), IsNear(Vec3{0, 0, 4.75}, 0.03));
}

TEST(Bodies, TallAndCarelessStacksSleepToo) {
  for (const auto& [count, size_m] : {std::pair{15, 0.5}, {10, 0.1}}) {
    Yard yard;
    Random random(1, "stack");
    EntityId top;
    for (int i = 0; i < count; ++i) {
      const Vec3 error{random.Normal(0, 0.02), random.Normal(0, 0.02), 0};
      top = yard.Add(Crate(size_m), (error + kUp * (i + 0.5)) * size_m);
    }
    const Vec3 start_m = yard.PositionOf(top);
    yard.Run(3);
    EXPECT_FALSE(yard.StateOf(top).awake);
    EXPECT_THAT(yard.PositionOf(top), IsNear(start_m, 0.025));
  }
}

TEST(Bodies, SlideFromOneBoxOntoTheNextWithoutCatching) {
  Yard yard;
  for (int i = 0; i < 4; ++i)
    yard.Add({.shape = {{Box{}}}, .motion = Motion::kStatic}, {1.0 * i, 0, 0.5});
  const EntityId id =
      yard.Add({.shape = Crate(0.2).shape, .friction = 0, .velocity_mps = kForward}, {0, 0, 1.1});
  yard.Run(3);
  EXPECT_THAT(yard.StateOf(id).velocity_mps, IsNear(kForward, 0.001));
}

TEST(Bodies, CratesSpawnedInOnePlaceComeApart) {
  Yard yard;
  std::vector<EntityId> ids(60);
  for (EntityId& id : ids) id = yard.Add(Crate(), {0, 0, 0.25});
  yard.Run(8);
  for (const EntityId a : ids) {
    EXPECT_GT(yard.PositionOf(a).z, 0.24);
    for (const EntityId b : ids) {
      ASSERT_TRUE(a == b || Distance(yard.PositionOf(a), yard.PositionOf(b)) > 0.49);
    }
  }
}

TEST(Bodies, TrayCarriesMoreMarblesThanTheSolverHasColours) {
  Yard yard;
  yard.Add({.shape = {{Box{{1, 1, 0.1}}}}, .mass_kg = 5}, {0, 0, 0.05});
  std::vector<EntityId> marbles;
  for (int x = 0; x < 10; ++x) {
    for (int y = 0; y < 10; ++y) {
      marbles.push_back(yard.Add({.shape = {{Sphere{0.02}}}, .mass_kg = 0.02},
                                 {0.08 * x - 0.36, 0.08 * y - 0.36, 0.13}));
    }
  }
  yard.Run(2);
  for (const EntityId id : marbles) EXPECT_NEAR(yard.PositionOf(id).z, 0.12, 0.001);
}

TEST(Bodies, CrateTopplesAndSleepsAlikeFarFromTheOrigin) {
  std::vector<Vec3> moved_m;
  for (const Vec3 place_m : {Vec3{}, Vec3{40'000, -30'000, 0}}) {
    Yard yard;
    const EntityId crate =
        yard.Add({.shape = {{Box{{0.4, 0.4, 1}}}}, .mass_kg = 10}, place_m + kUp * 0.5);
    yard.Run(1);
    ASSERT_FALSE(yard.StateOf(crate).awake);
    yard->ApplyImpulse(crate, {12, 0, 0}, place_m + Vec3{-0.2, 0, 0.9});
    yard.Run(5);
    EXPECT_FALSE(yard.StateOf(crate).awake);
    EXPECT_NEAR(yard.PositionOf(crate).z, 0.2, 0.001);
    moved_m.push_back(yard.PositionOf(crate) - place_m);
  }
  EXPECT_THAT(moved_m[1], IsNear(moved_m[0], 0.01));
}

TEST(Bodies, SlidingBoxStopsWhereFrictionSays) {
  Yard yard;
  BodyDef slab{.shape = {{Box{{1, 1, 0.1}}}}, .friction = 0.3, .velocity_mps = {3, 0, 0}};
  const EntityId id = yard.Add(slab, {0, 0, 0.05});
  yard.Run(3);
  EXPECT_NEAR(yard.PositionOf(id).x, 3 * 3 / (2 * 0.3 * 9.81), 0.03);
}

TEST(Bodies, FastBallReboundsWithItsRestitution) {
  for (const double speed_mps : {1.0, 4.0, 30.0, 100.0}) {
    Yard yard({.gravity_mps2 = 0, .geometry = {BoxChunk({1, 0, 5}, {0.01, 4, 4})}});
    const EntityId ball =
        yard.Add({.shape = {{Sphere{0.02}}}, .restitution = 0.5, .velocity_mps = {speed_mps, 0, 0}},
                 {0, 0.3, 5});
    yard.Run(1.5);
    EXPECT_NEAR(yard.StateOf(ball).velocity_mps.x, -speed_mps / 2, speed_mps * 0.01);
  }
}

TEST(Bodies, QuietTickWritesNoBody) {
  Yard yard;
  const EntityId crate = yard.Add(Crate(), {0, 0, 0.25});
  const EntityId door = yard.Add({.shape = {{Box{}}}, .motion = Motion::kKinematic}, {5, 0, 1});
  yard.Run(1);
  yard.Written();
  const size_t nothing = yard.Written().size();
  yard->Move(door, {{5, 0, 1}});
  yard->Step();
  EXPECT_EQ(yard.Written().size(), nothing);
  yard->ApplyImpulse(crate, {1, 0, 0}, {});
  EXPECT_GT(yard.Written().size(), nothing);
}

TEST(Bodies, DoorPushesACrateAndThenBothSleep) {
  Yard yard;
  const EntityId crate = yard.Add(Crate(), {1, 0, 0.25});
  const EntityId door =
      yard.Add({.shape = {{Box{{0.2, 2, 2}}}}, .motion = Motion::kKinematic}, {0, 0, 1});
  yard.Run(1);
  for (int tick = 1; tick <= 240; ++tick) {
    yard->Move(door, {{tick / 120.0, 0, 1}});
    yard->Step();
    EXPECT_EQ(yard.PositionOf(door), (Vec3{tick / 120.0, 0, 1}));
  }
  yard.Run(2);
  EXPECT_GT(yard.PositionOf(crate).x, 2.34);
  EXPECT_LT(yard.PositionOf(crate).x, 2.5);
  EXPECT_FALSE(yard.StateOf(crate).awake);
  EXPECT_FALSE(yard.StateOf(door).awake);
  EXPECT_EQ(yard.StateOf(door).velocity_mps, Vec3{});
}

TEST(Bodies, SleeperFallsWhenItsSupportGoes) {
  for (const bool removed : {true, false}) {
    Yard yard;
    const EntityId bottom = yard.Add(Crate(), {0, 0, 0.25});
    const EntityId top = yard.Add(Crate(), {0, 0, 0.75});
    yard.Run(2);
    ASSERT_FALSE(yard.StateOf(top).awake);
    removed ? yard->Remove(bottom) : yard->Move(bottom, {{5, 0, 0.25}});
    yard.Run(2);
    EXPECT_NEAR(yard.PositionOf(top).z, 0.25, 0.002);
  }
}

TEST(Bodies, ClipGeometryDoesNotStopBodies) {
  Yard yard({.geometry = {BoxChunk({0, 0, 1}, {4, 4, 0.2}, GeometryKind::kClip)}});
  const EntityId crate = yard.Add(Crate(), {0, 0, 2});
  yard.Run(2);
  EXPECT_NEAR(yard.PositionOf(crate).z, 0.25, 0.002);
}

TEST(Bodies, SenselessDefinitionsAreRefusedWithAReason) {
  const auto mistake = [](Primitive primitive) {
    return FindMistake({.shape = {{std::move(primitive)}}});
  };
  EXPECT_THAT(FindMistake({}), Optional(HasSubstr("needs a shape")));
  EXPECT_THAT(mistake(Sphere{-1}), Optional(HasSubstr("size")));
  EXPECT_THAT(mistake(Capsule{1, 1}), Optional(HasSubstr("twice the radius")));
  EXPECT_THAT(mistake(ConvexHull{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}}}),
              Optional(HasSubstr("thick")));
  const TriangleMesh mesh{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {0, 1, 3}};
  EXPECT_THAT(mistake(mesh), Optional(HasSubstr("cannot be a mesh")));
  EXPECT_THAT(FindMistake({.shape = {{mesh}}, .motion = Motion::kStatic}),
              Optional(HasSubstr("vertex")));
  EXPECT_FALSE(Yard()->Add({0, 1}, {.shape = {{Box{}}}, .mass_kg = 0}, {}));
}

TEST(Bodies, WildCommandsLeaveEverythingFinite) {
  Yard yard;
  const EntityId crate = yard.Add(Crate(), {0, 0, 0.25});
  constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
  for (const double value : {kNan, 1e308, 1e100, -1e12}) {
    yard->ApplyImpulse(crate, {value, 0, value}, {value, 1, 0});
    yard->SetVelocity(crate, {value, 0, value}, {0, value, 0});
    yard.Run(0.2);
    EXPECT_EQ(yard->FindBrokenBody(), std::nullopt);
    EXPECT_GT(yard.PositionOf(crate).z, 0);
  }
}

// Reported as bullet3 issue 2228.
TEST(FastBodies, CapsuleGivenAHugeImpulseStopsAtTheBox) {
  Yard yard({.rate = {60}, .gravity_mps2 = 0, .ground_m = std::nullopt});
  yard.Add({.shape = {{Box{{1, 10, 10}}}}, .motion = Motion::kStatic}, {10, 0, 0});
  const EntityId capsule = yard.Add({.shape = {{Capsule{0.5, 2}}}}, {});
  yard->ApplyImpulse(capsule, {500, 0, 0}, {});
  yard.Run(1);
  EXPECT_LT(yard.PositionOf(capsule).x, 9.01);
}

RC_GTEST_PROP(FastBodies, NoShapePassesThroughAPane, (uint64_t seed)) {
  Random random(seed, "shot");
  const Shape shape = DynamicShapes(random.Uniform(0.02, 0.3))[seed % 6];
  const Vec3 pane_m{0.01, 400, 400};
  const int64_t kind = random.Integer(0, 2);
  Level level = Space();
  if (kind == 0) level.geometry = {BoxChunk({2, 0, 0}, pane_m)};
  Yard yard(level);
  const Motion motion = kind == 1 ? Motion::kStatic : Motion::kKinematic;
  const EntityId pane =
      kind == 0 ? EntityId{} : yard.Add({.shape = {{Box{pane_m}}}, .motion = motion}, {2, 0, 0});
  const Vec3 aim{1, random.Uniform(-1, 1), random.Uniform(-1, 1)};
  const EntityId shot = yard.Add({.shape = shape,
                                  .restitution = random.Uniform(),
                                  .velocity_mps = Normalized(aim) * random.Uniform(4, 100),
                                  .spin_radps = kUp * random.Uniform(0, 30)},
                                 {random.Uniform(), 0, 0}, AnyTurn(random));
  for (int tick = 0; tick < 120; ++tick) {
    if (kind == 2) yard->Move(pane, {{2 + random.Normal(0, 0.001), 0, 0}});
    yard->Step();
    RC_ASSERT(yard.PositionOf(shot).x < 2.005);
  }
}

RC_GTEST_PROP(FastBodies, TwoThatMeetHeadOnBothStop, (uint64_t seed)) {
  Random random(seed, "duel");
  Yard yard(Space());
  const Shape shape = DynamicShapes(0.05)[seed % 2];
  const Vec3 velocity_mps = kForward * random.Uniform(10, 100);
  const EntityId left = yard.Add({.shape = shape, .velocity_mps = velocity_mps}, {-2, 0, 0});
  const EntityId right =
      yard.Add({.shape = shape, .velocity_mps = -velocity_mps}, {random.Uniform(1, 2), 0, 0});
  yard.Run(0.25);
  RC_ASSERT(yard.PositionOf(left).x < yard.PositionOf(right).x);
  RC_ASSERT(Length(yard.StateOf(left).velocity_mps) < velocity_mps.x * 0.1);
}

RC_GTEST_PROP(FastBodies, HammerKnocksASleepingPane, (uint64_t seed)) {
  Random random(seed, "swing");
  Yard yard(Space());
  const EntityId pane = yard.Add({.shape = {{Box{{0.01, 0.3, 0.3}}}}}, {1, 0, 0});
  Vec3 hammer_m{random.Uniform(), random.Uniform(-0.05, 0.05), 0};
  hammer_m.x *= 0.8;
  const EntityId hammer =
      yard.Add({.shape = DynamicShapes(0.04)[seed % 6], .motion = Motion::kKinematic}, hammer_m);
  yard.Run(1);
  RC_ASSERT(!yard.StateOf(pane).awake);
  for (int tick = 0; tick < 12; ++tick) {
    yard->Move(hammer, {hammer_m += kForward * (15.0 / 120)});
    yard->Step();
  }
  RC_ASSERT(yard.StateOf(pane).velocity_mps.x > 5);
}

}  // namespace
}  // namespace afield
