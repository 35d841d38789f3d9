#include "tests/bench/physics/pen.h"

#include <algorithm>
#include <cmath>

#include "afield/random.h"

namespace afield {
namespace {

constexpr double kBodySizeM = 0.2;
constexpr double kPaddleTipMps = 1;
constexpr int kLayers = 3;

constexpr int kLinks = 10;

// Points near an ellipsoid.
ConvexHull Pebble(Random& random, double size_m) {
  ConvexHull hull;
  for (int i = 0; i < 12; ++i) {
    const double z = (i - 5.5) / 6;
    const double turn_rad = 2.4 * i + random.Uniform(0, 0.5);
    const double across = std::sqrt(1 - z * z);
    hull.points_m.push_back(Vec3{across * Cos(turn_rad), 0.8 * across * Sin(turn_rad), 0.7 * z} *
                            (size_m / 2));
  }
  return hull;
}

Shape AnyShape(Pen::Kind kind, Random& random) {
  constexpr double kSizeM = kBodySizeM;
  if (kind == Pen::Kind::kRoom) {
    const uint64_t choice = random.Bits() % 3;
    if (choice == 0) return {{Capsule{kSizeM / 4, kSizeM}}};
    if (choice == 1) return {{Pebble(random, kSizeM)}};
    return {{Box{{kSizeM, kSizeM / 3, kSizeM / 3}}, {kUp * (kSizeM / 4)}},
            {Capsule{kSizeM / 8, kSizeM * 0.8}, {kUp * (-kSizeM / 8)}}};
  }
  if (kind == Pen::Kind::kBarrels) {
    const double size_m = kSizeM * random.Uniform(0.5, 1);
    const uint64_t choice = random.Bits() % 3;
    if (choice == 0) return {{Cylinder{size_m * 0.4, size_m}}};
    if (choice == 1) return {{Box{{size_m, size_m / 2, size_m / 5}}}};
    return {{Pebble(random, size_m)}};
  }
  if (random.Bits() % 2 == 0) return {{Box{Vec3{1, 1, 1} * kSizeM}}};
  return {{Sphere{kSizeM / 2}}};
}

// A floor with a vertex every 8 cm and 3 mm of noise, which curls up into walls.
GeometryChunk Scan(double side_m, Random& random) {
  constexpr double kPitchM = 0.08;
  const auto points = static_cast<uint32_t>(side_m / kPitchM) + 6;
  GeometryChunk scan{"scan", GeometryKind::kReal};
  for (uint32_t y = 0; y < points; ++y) {
    for (uint32_t x = 0; x < points; ++x) {
      const Vec3 at_m = Vec3{x - (points - 1) / 2.0, y - (points - 1) / 2.0, 0} * kPitchM;
      const double beyond_m = std::max(std::abs(at_m.x), std::abs(at_m.y)) - side_m / 2 + kPitchM;
      scan.vertices_m.push_back(at_m +
                                kUp * (random.Normal(0, 0.003) + 4 * std::max(beyond_m, 0.0)));
      if (x == 0 || y == 0) continue;
      const uint32_t at = y * points + x;
      const uint32_t below = at - points;
      scan.triangles.insert(scan.triangles.end(), {below - 1, below, at, below - 1, at, at - 1});
    }
  }
  return scan;
}

// They hang, or lie along x.
void AddChains(Pen& pen, bool hanging, int chains) {
  constexpr double kLinkM = 0.1;
  const int row = static_cast<int>(std::ceil(std::sqrt(chains)));
  const int columns = hanging ? row : static_cast<int>(pen.side_m / 1.1);
  const int lines = (chains + columns - 1) / columns;
  for (int chain = 0; chain < chains; ++chain) {
    const int line = chain / columns;
    Vec3 anchor_m =
        Vec3{(chain % columns + 0.5) / columns - 0.5, (line + 0.5) / lines - 0.5, 0} * pen.side_m;
    anchor_m += hanging ? kUp * (kLinks * kLinkM + 0.05) : Vec3{-kLinks * kLinkM / 2, 0, 0.2};
    const Vec3 step_m = (hanging ? -kUp : kForward) * kLinkM;
    for (int link = 0; link < kLinks; ++link, anchor_m += step_m) {
      BodyDef def{.shape = {{Box{{kLinkM, 0.06, 0.06}}}},
                  .spin_drag_per_s = 0,
                  .category = Category::kActor};
      if (hanging) def.shape = {{Capsule{0.025, kLinkM}}};
      if (hanging && link == kLinks - 1) {
        def.shape = {{Sphere{0.07}}};
        def.mass_kg = 5;
      }
      if (hanging || link > 0) {
        pen.links.push_back({pen.items.size(), link == 0, anchor_m});
        if (!hanging) pen.links.back().hinge_axis = link % 2 == 0 ? kUp : kLeft;
      }
      pen.items.push_back({def, anchor_m + step_m / 2});
    }
  }
}

}  // namespace

Pen::Pen(Kind kind, int bodies) : gravity_mps2(kind == Kind::kGas ? 0 : 9.81) {
  const int layers = kind == Kind::kAsleep ? 1 : kLayers;
  const double pitch_m = kBodySizeM * (kind == Kind::kHeap || kind == Kind::kBarrels ? 1.15 : 1.8);
  const int row = static_cast<int>(std::ceil(std::sqrt(static_cast<double>(bodies) / layers)));
  side_m = (row + 1) * pitch_m;
  const double height_m = (kLayers + 1) * pitch_m;
  if (kind == Kind::kSnakes) side_m *= 1.2;
  if (kind == Kind::kAsleep) paddle_height_m = height_m / 2;
  paddle = {.shape = {{Box{{side_m * 0.7, 0.1, 0.1}}}},
            .motion = Motion::kKinematic,
            .restitution = 1,
            .category = Category::kMarker,
            .follows = Role{1, "marker/paddle"}};

  const BodyDef wall{.shape = {{Box{Vec3{1, 1, 1} * 2 * std::max(side_m, height_m)}}},
                     .motion = Motion::kStatic,
                     .friction = 1,
                     .restitution = 1,
                     .category = Category::kSurface};
  const double half_wall_m = std::max(side_m, height_m);
  for (const Vec3 outward : {kForward, -kForward, kLeft, -kLeft}) {
    items.push_back({wall, outward * (half_wall_m + side_m / 2)});
  }
  if (kind != Kind::kRoom) items.push_back({wall, kUp * -half_wall_m});
  items.push_back({wall, kUp * (half_wall_m + height_m)});

  Random random(1, "pen");
  if (kind == Kind::kRoom) scan = Scan(side_m, random);
  if (kind == Kind::kChains || kind == Kind::kSnakes) {
    AddChains(*this, kind == Kind::kChains, bodies / kLinks);
    return;
  }
  for (int i = 0; i < bodies; ++i) {
    BodyDef actor{
        .shape = AnyShape(kind, random),
        .friction = kind == Kind::kGas ? 0 : 0.6,
        .restitution = kind == Kind::kGas ? 0.95 : 0,
        .velocity_mps = {random.Normal(0, 0.5), random.Normal(0, 0.5), random.Normal(0, 0.5)},
        .spin_drag_per_s = 0,
        .category = Category::kActor};
    const int layer = i / (row * row);
    const int line = i / row % row;
    Vec3 cell{i % row - (row - 1) / 2.0, line - (row - 1) / 2.0, layer + 1.2};
    if (kind == Kind::kAsleep) {
      actor.velocity_mps = {};
      cell.z = kBodySizeM / 2 / pitch_m;
    }
    items.push_back({actor, cell * pitch_m});
  }
}

Pose Pen::PaddleAt(Time time) const {
  const double stirred_s = std::min(time.seconds(), kStirring.seconds());
  return {kUp * paddle_height_m,
          Quat::FromYawPitchRoll(stirred_s * kPaddleTipMps / (side_m * 0.35))};
}

}  // namespace afield
