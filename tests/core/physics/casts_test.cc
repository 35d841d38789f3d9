#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <functional>
#include <limits>

#include "afield/random.h"
#include "tests/core/physics/yard.h"

namespace afield {
namespace {

constexpr double kMillimetre = 0.001;

using DistanceField = std::function<double(Vec3 point_m)>;

Vec3 AnyDirection(Random& random) {
  return Normalized(Vec3{random.Normal(), random.Normal(), random.Normal()});
}

// Half of all casts are made 50 km from the origin.
Vec3 AnyPlace(Random& random) { return random.Chance(0.5) ? Vec3{} : Vec3{40'000, -30'000, 800}; }

double DistanceToBox(Vec3 point_m, Vec3 size_m) {
  const auto outside = [](double at, double size) {
    return std::max(std::abs(at) - size / 2, 0.0);
  };
  return Length(
      {outside(point_m.x, size_m.x), outside(point_m.y, size_m.y), outside(point_m.z, size_m.z)});
}

// The gap between the cast's shape, centred on a point, and a convex solid.
double GapAt(const Cast& cast, Vec3 centre_m, const DistanceField& field) {
  double low_m = -cast.half_length_m;
  double high_m = cast.half_length_m;
  while (high_m - low_m > 1e-6) {
    const double third_m = (high_m - low_m) / 3;
    const bool lower =
        field(centre_m + kUp * (low_m + third_m)) < field(centre_m + kUp * (high_m - third_m));
    lower ? high_m -= third_m : low_m += third_m;
  }
  return field(centre_m + kUp * low_m) - cast.radius_m;
}

// A ray, sphere or capsule that passes within about a metre of `target_m`.
Cast AnyCastAt(Vec3 target_m, Random& random) {
  const Vec3 through_m = target_m + AnyDirection(random) * 0.6;
  const Vec3 direction = AnyDirection(random);
  Cast cast{.from_m = through_m - direction * random.Uniform(4, 60),
            .to_m = through_m + direction * 5};
  const int64_t kind = random.Integer(0, 2);
  if (kind > 0) cast.radius_m = random.Uniform(0.01, 0.4);
  if (kind > 1) cast.half_length_m = random.Uniform(0.1, 0.6);
  return cast;
}

// A hit touches the solid, and nothing before it, or on a miss, is inside.
void ExpectAgrees(const Cast& cast, const std::optional<CastHit>& hit, const DistanceField& field) {
  const Vec3 direction = Normalized(cast.to_m - cast.from_m);
  const double length_m = hit ? hit->distance_m : Distance(cast.from_m, cast.to_m);
  Cast slimmer = cast;
  slimmer.radius_m -= kMillimetre;
  for (double along_m = 0; along_m < length_m - 0.01;) {
    const double gap_m = GapAt(slimmer, cast.from_m + direction * along_m, field);
    RC_ASSERT(gap_m > 0);
    along_m += std::max(gap_m, 0.01);
  }
  if (!hit) return;
  RC_ASSERT(std::abs(GapAt(cast, cast.from_m + direction * length_m, field)) < kMillimetre);
  RC_ASSERT(std::abs(field(hit->point_m)) < kMillimetre);
  RC_ASSERT(field(hit->point_m + hit->normal * 0.1) > 0.1 - 2 * kMillimetre);
  RC_ASSERT(Dot(hit->normal, direction) <= 0);
}

// Negative inside.
DistanceField FieldOf(const Primitive& primitive, const Pose& pose) {
  return [primitive, back = Inverse(pose)](Vec3 point_m) {
    const Vec3 at_m = back * point_m;
    const double radial_m = Length(Horizontal(at_m));
    if (const auto* box = std::get_if<Box>(&primitive)) {
      const Vec3 out_m =
          Vec3{std::abs(at_m.x), std::abs(at_m.y), std::abs(at_m.z)} - box->size_m / 2;
      return DistanceToBox(at_m, box->size_m) +
             std::min(std::max({out_m.x, out_m.y, out_m.z}), 0.0);
    }
    if (const auto* sphere = std::get_if<Sphere>(&primitive))
      return Length(at_m) - sphere->radius_m;
    if (const auto* capsule = std::get_if<Capsule>(&primitive)) {
      const double beyond_m = std::abs(at_m.z) - (capsule->height_m / 2 - capsule->radius_m);
      return std::hypot(radial_m, std::max(beyond_m, 0.0)) - capsule->radius_m;
    }
    const auto& cylinder = std::get<Cylinder>(primitive);
    const double side_m = radial_m - cylinder.radius_m;
    const double end_m = std::abs(at_m.z) - cylinder.height_m / 2;
    return std::hypot(std::max(side_m, 0.0), std::max(end_m, 0.0)) +
           std::min(std::max(side_m, end_m), 0.0);
  };
}

RC_GTEST_PROP(Casts, MeetBodiesWithinAMillimetre, (uint64_t seed)) {
  Random random(seed, "casts");
  const Primitive primitive = std::vector<Primitive>{Box{{1, 0.6, 1.4}}, Sphere{0.5},
                                                     Capsule{0.3, 1.6}, Cylinder{0.4, 1}}[seed % 4];
  const Pose pose{AnyPlace(random), Quat::FromRotationVector(AnyDirection(random) * 2)};
  Yard yard({.ground_m = std::nullopt});
  yard.Add({.shape = {{primitive}}}, pose.position_m, pose.orientation);
  for (int i = 0; i < 8; ++i) {
    const Cast cast = AnyCastAt(pose.position_m, random);
    ExpectAgrees(cast, yard->FirstHit(cast), FieldOf(primitive, pose));
  }
}

RC_GTEST_PROP(Casts, MeetMeshesWithinAMillimetre, (uint64_t seed)) {
  Random random(seed, "casts");
  const Vec3 place_m = AnyPlace(random);
  const Vec3 size_m{1, 0.6, 1.4};
  Yard yard({.ground_m = std::nullopt, .geometry = {BoxChunk(place_m, size_m)}});
  for (int i = 0; i < 8; ++i) {
    const Cast cast = AnyCastAt(place_m, random);
    ExpectAgrees(cast, yard->FirstHit(cast), FieldOf(Box{size_m}, {place_m}));
  }
}

RC_GTEST_PROP(Casts, MeetHitCapsulesWithinAMillimetre, (uint64_t seed)) {
  Random random(seed, "casts");
  const Pose pose{AnyPlace(random), Quat::FromRotationVector(AnyDirection(random) * 2)};
  const double half_m = random.Chance(0.2) ? 0 : 0.5;
  const HitCapsule capsule{pose * (kUp * -half_m), pose * (kUp * half_m), 0.3};
  for (int i = 0; i < 8; ++i) {
    const Cast cast = AnyCastAt(pose.position_m, random);
    ExpectAgrees(cast, CastAtCapsule(cast, capsule), FieldOf(Capsule{0.3, 0.6 + 2 * half_m}, pose));
  }
}

TEST(Casts, StartingInsideAHitCapsuleHitsAtOnce) {
  const HitCapsule body{{0, 0, 0}, {0, 0, 1}, 0.3};
  for (const Vec3 from_m : {Vec3{0.1, 0, 0.5}, Vec3{0, 0, 0.5}}) {
    const auto hit = CastAtCapsule({.from_m = from_m, .to_m = {9, 0, 0.5}}, body);
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->distance_m, 0);
    EXPECT_NEAR(Length(hit->normal), 1, 1e-9);
  }
  EXPECT_FALSE(CastAtCapsule({.from_m = {0.301, 0, 0.5}, .to_m = {9, 0, 0.5}}, body));
}

TEST(Casts, GroundIsEndless) {
  Yard yard({.ground_m = 2});
  const auto hit = yard->FirstHit(
      {.from_m = {9e5, 0, 6}, .to_m = {9e5 + 8, 0, 0}, .radius_m = 0.25, .half_length_m = 0.75});
  ASSERT_TRUE(hit);
  EXPECT_EQ(hit->part, -1);
  EXPECT_NEAR(hit->distance_m, 5, 1e-9);
  EXPECT_THAT(hit->point_m, IsNear(Vec3{9e5 + 4, 0, 2}, 1e-9));
  EXPECT_FALSE(yard->FirstHit({.from_m = {0, 0, 2.25}, .to_m = {9, 0, 2.25}, .radius_m = 0.25}));
}

TEST(Casts, BothSidesOfATriangleBlock) {
  Yard yard({.geometry = {BoxChunk({0, 0, 5}, {4, 4, 4})}});
  for (const double radius_m : {0.0, 0.5}) {
    const auto hit = yard->FirstHit({.from_m = {0, 0, 5}, .to_m = {9, 0, 5}, .radius_m = radius_m});
    ASSERT_TRUE(hit);
    EXPECT_NEAR(hit->distance_m, 2 - radius_m, 1e-6);
    EXPECT_THAT(hit->normal, IsNear(-kForward, 1e-6));
  }
}

TEST(Casts, SweepThatTouchesAWallMaySlideOrLeaveButNotGoIn) {
  Yard yard({.geometry = {BoxChunk({1, 0, 2}, {1, 20, 4})}});
  const auto sweep = [&](Vec3 step_m) {
    const Vec3 from_m{0.21, 0, 1};
    return yard->FirstHit({.from_m = from_m, .to_m = from_m + step_m, .radius_m = 0.3});
  };
  EXPECT_FALSE(sweep({0, 0.2, 0}));
  EXPECT_FALSE(sweep({-1, 0, 0}));
  EXPECT_EQ(sweep({1, 1, 0}).value_or(CastHit{.distance_m = 9}).distance_m, 0);
}

TEST(Casts, FilterChoosesWhatBlocks) {
  Yard yard({.geometry = {BoxChunk({9.5, 0, 1}, {1, 9, 2}),
                          BoxChunk({3.5, 0, 1}, {1, 9, 2}, GeometryKind::kClip)}});
  yard.Add({.shape = {{Box{}}}, .motion = Motion::kStatic, .category = Category::kVolume},
           {1, 0, 1});
  const EntityId crate = yard.Add({.shape = {{Box{}}}}, {2.5, 0, 1});
  const EntityId door = yard.Add({.shape = {{Box{}}}, .motion = Motion::kKinematic}, {6.5, 0, 1});
  const auto cast = [&](CastFilter filter, EntityId ignore = {}) {
    return yard
        ->FirstHit({.from_m = {0, 0, 1}, .to_m = {20, 0, 1}, .filter = filter, .ignore = ignore})
        .value_or(CastHit{.part = 99});
  };
  EXPECT_EQ(cast(kBlocksShots).entity, crate);
  EXPECT_EQ(cast(kBlocksShots, crate).entity, door);
  EXPECT_EQ(cast(kBlocksSight).entity, door);
  EXPECT_EQ(cast(kBlocksWalking).part, 1);
  EXPECT_NEAR(cast(kBlocksSight, door).distance_m, 9, 1e-6);
  EXPECT_EQ(cast({.geometry = false, .fixed_bodies = false, .dynamic_bodies = false}).part, 99);
}

TEST(Casts, OfTwoBodiesInOnePlaceTheLowerHandleWins) {
  Yard yard;
  const BodyDef post{.shape = {{Box{}}}, .motion = Motion::kStatic};
  for (const uint32_t index : {7U, 3U, 5U}) yard->Add({index, 1}, post, {{3, 0, 1}});
  EXPECT_EQ(yard->FirstHit({.from_m = {0, 0, 1}, .to_m = {9, 0.1, 1}}).value_or(CastHit{}).entity,
            (EntityId{3, 1}));
}

TEST(Casts, MeetABodyWhereTheLastStepLeftIt) {
  Yard yard({.gravity_mps2 = 0});
  const EntityId ball = yard.Add({.shape = {{Sphere{0.1}}}, .velocity_mps = {60, 0, 0}}, {0, 0, 1});
  yard->Step();
  EXPECT_FALSE(yard->FirstHit({.from_m = {0, -1, 1}, .to_m = {0, 1, 1}}));
  EXPECT_EQ(
      yard->FirstHit({.from_m = {0.5, -1, 1}, .to_m = {0.5, 1, 1}}).value_or(CastHit{}).entity,
      ball);
}

TEST(Casts, SenselessOnesMeetNothing) {
  Yard yard({.geometry = {BoxChunk({0, 0, 0}, {4, 4, 4})}});
  for (const double bad : {std::numeric_limits<double>::quiet_NaN(), 1e300, -1e300}) {
    for (const Cast& cast : {Cast{.from_m = {0, 0, 9}, .to_m = {0, 0, bad}},
                             Cast{.from_m = {0, 0, 9}, .radius_m = bad}}) {
      EXPECT_FALSE(yard->FirstHit(cast));
      EXPECT_FALSE(CastAtCapsule(cast, {{}, kUp, 1}));
    }
  }
}

}  // namespace
}  // namespace afield
