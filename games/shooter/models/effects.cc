#include "models.h"

namespace afield::frontend {
namespace {

// Spreads `count` directions evenly over the sphere.
Vec3 Scattered(int index, int count) {
  constexpr double kGoldenAngle = 2.399963;
  const double z = 1 - (2 * index + 1.0) / count;
  const double across = std::sqrt(1 - z * z);
  return {across * std::cos(index * kGoldenAngle), across * std::sin(index * kGoldenAngle), z};
}

Figure Nail() {
  Figure figure;
  figure.Add()
      .Spike({-0.1, 0, 0}, {0.05, 0, 0}, 0.018, Glowing({0.9, 0.95, 1}))
      .Spike({-0.1, 0, 0}, {-0.6, 0, 0}, 0.012, Glowing({0.7, 0.4, 1}));
  return figure;
}

Figure Grenade() {
  Figure figure{Sway(Bearing::kTumbling), 0.08};
  figure.Add()
      .Ball({}, 0.07, {{0.25, 0.85, 0.2}})
      .Rod({0, 0, -0.012}, {0, 0, 0.012}, 0.076, Glowing({1, 0.2, 0.1}))
      .Rod({0, 0, 0.06}, {0, 0, 0.1}, 0.02, kGold);
  return figure;
}

Figure Rocket() {
  Figure figure{Sway(Bearing::kSpinning), 0.1};
  figure.Add()
      .Rod({-0.25, 0, 0}, {-0.04, 0, 0}, 0.05, kWhite)
      .Taper({-0.04, 0, 0}, {0.08, 0, 0}, 0.05, 0, kRed, 8)
      .Box({-0.22, 0, 0}, {0.08, 0.2, 0.01}, kRed)
      .Box({-0.22, 0, 0}, {0.08, 0.01, 0.2}, kRed)
      .Ball({-0.3, 0, 0}, 0.06, kFlame, 3)
      .Spike({-0.32, 0, 0}, {-0.85, 0, 0}, 0.06, Glowing({1, 0.45, 0.1}));
  return figure;
}

Figure Lump() {
  Figure figure{Sway(Bearing::kTumbling), 0.1};
  Mesh& mesh = figure.Add().Ball({}, 0.07, {{0.6, 1, 0.15}}, 3);
  for (int i = 0; i < 5; ++i) mesh.Ball(Scattered(i, 5) * 0.06, 0.04, {{1, 0.45, 0.65}}, 3);
  return figure;
}

Figure Bolt() {
  Figure figure{Sway(Bearing::kSpinning)};
  figure.Add()
      .Egg({}, {0.12, 0.06, 0.06}, Glowing({0.8, 1, 1}), 4)
      .Spike({-0.04, 0, 0}, {-0.7, 0, 0}, 0.07, Glowing({0.1, 0.9, 1}));
  return figure;
}

// Its fragments reach a radius of 1. The fire keeps well within that, so as not to fill the view.
Figure Explosion() {
  constexpr int kBillows = 11;
  constexpr int kFragments = 40;
  Figure figure;
  Mesh& mesh = figure.Add().Ball({}, 0.17, Glowing({1, 1, 0.8}));
  for (int i = 0; i < kBillows; ++i) {
    mesh.Ball(Scattered(i, kBillows) * 0.19, 0.08 + 0.02 * (i % 3),
              i % 3 == 0 ? kFlame : kTintedGlow);
  }
  for (int i = 0; i < kFragments; ++i) {
    const Vec3 tip = Scattered(i, kFragments) * (0.5 + 0.125 * (i * 3 % 5));
    mesh.Taper(tip, tip * 0.8, 0.014, 0, i % 2 == 0 ? kFlame : Glowing({1, 0.25, 0.1}), 3);
  }
  return figure;
}

}  // namespace

void AddMuzzleFlash(Figure& figure, Vec3 muzzle_m, double size_m) {
  Mesh& mesh = figure.Add(Swing(Joint::kFlash), muzzle_m);
  mesh.Spike(muzzle_m, muzzle_m + kForward * size_m, size_m * 0.2, Glowing({1, 1, 0.8}));
  for (int i = 0; i < 6; ++i) {
    const Vec3 way{0.4, 0.45 * std::cos(i * kPi / 3), 0.45 * std::sin(i * kPi / 3)};
    mesh.Spike(muzzle_m, muzzle_m + way * size_m, size_m * 0.1, Glowing({1, 0.75, 0.15}));
  }
}

std::vector<Model> EffectModels() {
  return {{"nail", Nail}, {"grenade", Grenade}, {"rocket", Rocket},
          {"lump", Lump}, {"bolt", Bolt},       {"explosion", Explosion}};
}

}  // namespace afield::frontend
