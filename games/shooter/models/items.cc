#include <array>

#include "models.h"

namespace afield::frontend {
namespace {

Figure Pickup() { return {Sway(Bearing::kPickup), 0.25}; }

Figure Health() {
  Figure figure = Pickup();
  figure.Add()
      .Box({0, 0, 0.17}, {0.18, 0.42, 0.34}, kWhite)
      .Box({0, 0, 0.17}, {0.2, 0.26, 0.08}, kTintedGlow)
      .Box({0, 0, 0.17}, {0.2, 0.08, 0.26}, kTintedGlow)
      .Box({0, 0, 0.36}, {0.04, 0.16, 0.04}, kGunmetal);
  return figure;
}

Figure Armour() {
  Figure figure = Pickup();
  const std::array<Vec3, 8> shield{{{0, 0.22, 0.48},
                                    {0, -0.22, 0.48},
                                    {0, 0.2, 0.2},
                                    {0, -0.2, 0.2},
                                    {0, 0, 0},
                                    {0, 0, 0.55},
                                    {0.08, 0, 0.32},
                                    {-0.08, 0, 0.32}}};
  figure.Add().Hull(shield, Tinted()).Egg({0, 0, 0.32}, {0.1, 0.07, 0.07}, kGold, 4);
  return figure;
}

Figure Shells() {
  Figure figure = Pickup();
  Mesh& mesh = figure.Add().Box({0, 0, 0.07}, {0.15, 0.42, 0.14}, Tinted());
  for (const double y : {-0.15, -0.05, 0.05, 0.15}) {
    mesh.Rod({0, y, 0.14}, {0, y, 0.28}, 0.04, kRed).Rod({0, y, 0.28}, {0, y, 0.33}, 0.044, kGold);
  }
  return figure;
}

Figure Nails() {
  Figure figure = Pickup();
  Mesh& mesh = figure.Add()
                   .Box({0, 0, 0.08}, {0.18, 0.38, 0.16}, Tinted())
                   .Box({0, 0, 0.08}, {0.19, 0.39, 0.05}, {{0.7, 0.3, 1}});
  for (const double y : {-0.14, -0.07, 0.0, 0.07, 0.14}) {
    mesh.Spike({0, y, 0.16}, {0, y * 1.3, 0.4}, 0.028, kWhite);
  }
  return figure;
}

Figure Rockets() {
  Figure figure = Pickup();
  Mesh& mesh = figure.Add().Box({0, 0, 0.06}, {0.17, 0.42, 0.12}, kGunmetal);
  for (const double y : {-0.13, 0.0, 0.13}) {
    mesh.Rod({0, y, 0.12}, {0, y, 0.36}, 0.052, Tinted())
        .Taper({0, y, 0.36}, {0, y, 0.5}, 0.052, 0, kWhite, 8);
  }
  return figure;
}

Figure Key() {
  Figure figure = Pickup();
  figure.Add()
      .Ring({0, 0, 0.55}, kForward, 0.12, 0.07, Tinted())
      .Rod({0, 0, 0}, {0, 0, 0.44}, 0.032, Tinted())
      .Box({0, 0.07, 0.04}, {0.04, 0.14, 0.06}, Tinted())
      .Box({0, 0.06, 0.16}, {0.04, 0.11, 0.06}, Tinted());
  return figure;
}

Figure Invulnerability() {
  Figure figure = Pickup();
  const Vec3 centre{0, 0, 0.35};
  figure.Add()
      .Egg(centre, {0.2, 0.2, 0.26}, Tinted(), 2)
      .Ring(centre, {1, 0, 1}, 0.3, 0.03, kFlame)
      .Ring(centre, {-1, 0, 1}, 0.3, 0.03, kFlame);
  return figure;
}

// About its centre.
Figure Goal() {
  Figure figure{Sway(Bearing::kTumbling)};
  figure.Add()
      .Egg({}, {0.25, 0.25, 0.36}, kGold, 2)
      .Ring({}, kForward, 0.55, 0.06, Glowing({0.2, 1, 0.5}))
      .Ring({}, kLeft, 0.68, 0.06, Glowing({0.2, 0.9, 1}));
  return figure;
}

Figure Start() {
  constexpr Paint kBeacon = Glowing({0.2, 1, 0.5});
  Figure figure;
  figure.Add()
      .Ring({0, 0, 0.04}, kUp, 0.5, 0.07, kBeacon)
      .Spike({0, 0, 1.3}, {0, 0, 0.8}, 0.2, kBeacon);
  return figure;
}

}  // namespace

std::vector<Model> ItemModels() {
  return {{"health", Health},   {"armour", Armour},
          {"shells", Shells},   {"nails", Nails},
          {"rockets", Rockets}, {"silver_key", Key},
          {"gold_key", Key},    {"invulnerability", Invulnerability},
          {"goal", Goal},       {"start", Start}};
}

}  // namespace afield::frontend
