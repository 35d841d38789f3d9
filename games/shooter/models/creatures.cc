#include <array>

#include "models.h"

namespace afield::frontend {
namespace {

constexpr std::array kBothSides{1.0, -1.0};

struct Legs {
  double hip_m = 0.85;
  double apart_m = 0.11;
  double radius_m = 0.1;
  Paint thigh{};
  Paint boot{};
};

void AddLegs(Figure& figure, const Legs& legs) {
  const double r = legs.radius_m;
  for (const double side : kBothSides) {
    const Vec3 hip{0, side * legs.apart_m, legs.hip_m};
    const Vec3 knee{0.04, hip.y * 1.15, legs.hip_m * 0.5};
    figure.Add(Swing(side > 0 ? Joint::kLeftLeg : Joint::kRightLeg), hip)
        .Taper(hip, knee, r, r * 0.8, legs.thigh)
        .Ball(knee, r * 0.95, legs.boot, 3)
        .Taper(knee, {0, knee.y, 0.08}, r * 0.9, r * 0.7, legs.boot)
        .Box({0.05, knee.y, 0.05}, {r * 2.9, r * 1.6, 0.1}, legs.boot);
  }
}

struct Arm {
  Vec3 shoulder_m;
  Vec3 elbow_m;
  Vec3 hand_m;
  double radius_m;
  Paint sleeve;
  Paint glove;
};

Mesh& AddArm(Figure& figure, Joint joint, const Arm& arm) {
  return figure.Add(Swing(joint), arm.shoulder_m)
      .Taper(arm.shoulder_m, arm.elbow_m, arm.radius_m, arm.radius_m * 0.85, arm.sleeve)
      .Ball(arm.elbow_m, arm.radius_m * 0.95, arm.sleeve, 3)
      .Taper(arm.elbow_m, arm.hand_m, arm.radius_m * 0.9, arm.radius_m * 0.7, arm.sleeve)
      .Ball(arm.hand_m, arm.radius_m * 1.1, arm.glove, 3);
}

// `at_m` is the left eye.
void AddEyes(Mesh& head, Vec3 at_m, double radius_m, const Paint& white) {
  for (const double side : kBothSides) {
    const Vec3 eye{at_m.x, side * at_m.y, at_m.z};
    head.Ball(eye, radius_m, white, 3)
        .Ball(eye + kForward * (radius_m * 0.6), radius_m * 0.5, kBlack, 3);
  }
}

Figure Grunt() {
  constexpr Paint kKhaki{{0.3, 0.62, 0.22}};
  constexpr Paint kSkin{{1, 0.68, 0.5}};
  Figure figure{Sway(Bearing::kBiped), 0.4};
  AddLegs(figure, {.thigh = kKhaki, .boot = kLeather});
  Mesh& trunk = figure.Add()
                    .Taper({0, 0, 0.86}, {0, 0, 1.4}, 0.18, 0.25, Tinted())
                    .Rod({0, 0, 0.82}, {0, 0, 0.92}, 0.2, kLeather, 6)
                    .Box({0.19, 0, 0.87}, {0.04, 0.09, 0.08}, kSteel)
                    .Box({-0.25, 0, 1.18}, {0.17, 0.3, 0.36}, kKhaki);
  for (const double side : kBothSides)
    trunk.Egg({0, side * 0.26, 1.38}, {0.12, 0.11, 0.08}, kKhaki);
  figure.Add(Swing(Joint::kHead), {0, 0, 1.42})
      .Ball({0.01, 0, 1.54}, 0.135, kSkin)
      .Egg({0, 0, 1.65}, {0.17, 0.165, 0.095}, kKhaki)
      .Box({0.12, 0, 1.56}, {0.06, 0.2, 0.055}, Glowing({1, 0.15, 0.1}))
      .Box({0.12, 0, 1.475}, {0.03, 0.09, 0.02}, kBlack);
  AddArm(figure, Joint::kAimingArm,
         {{0, 0.26, 1.33}, {0.18, 0.24, 1.12}, {0.44, -0.06, 1.17}, 0.07, Tinted(0.9), kSkin});
  AddArm(figure, Joint::kAimingArm,
         {{0, -0.26, 1.33}, {0, -0.3, 1.08}, {0.24, -0.12, 1.14}, 0.07, Tinted(0.9), kSkin})
      .Box({0.36, -0.1, 1.23}, {0.44, 0.07, 0.1}, kGunmetal)
      .Rod({0.5, -0.1, 1.25}, {0.82, -0.1, 1.25}, 0.026, kSteel);
  AddMuzzleFlash(figure, {0.82, -0.1, 1.25}, 0.3);
  return figure;
}

Figure Dog() {
  Figure figure{Sway(Bearing::kQuadruped), 0.45};
  Mesh& trunk = figure.Add()
                    .Egg({0.08, 0, 0.5}, {0.28, 0.19, 0.21}, Tinted())
                    .Egg({-0.22, 0, 0.5}, {0.24, 0.14, 0.15}, Tinted(0.85))
                    .Ring({0.28, 0, 0.62}, {1, 0, 0.6}, 0.135, 0.06, Paint{{0.1, 0.8, 1}});
  for (const double x : {-0.3, -0.17, -0.04, 0.09}) {
    trunk.Spike({x, 0, 0.6}, {x - 0.07, 0, 0.82 + x * 0.25}, 0.05, kGold);
  }
  Mesh& head = figure.Add(Swing(Joint::kHead), {0.28, 0, 0.62})
                   .Ball({0.38, 0, 0.69}, 0.14, Tinted())
                   .Box({0.54, 0, 0.67}, {0.2, 0.13, 0.08}, Tinted(0.9))
                   .Ball({0.64, 0, 0.7}, 0.035, kBlack, 3);
  AddEyes(head, {0.47, 0.07, 0.75}, 0.035, Glowing({1, 1, 0.2}));
  for (const double side : kBothSides) {
    head.Spike({0.34, side * 0.08, 0.76}, {0.3, side * 0.13, 0.95}, 0.06, Tinted(0.65))
        .Spike({0.6, side * 0.05, 0.64}, {0.61, side * 0.05, 0.56}, 0.02, kWhite);
    for (const double x : {0.18, -0.3}) {
      const Vec3 hip{x, side * 0.13, 0.48};
      const Vec3 knee{x - 0.05, hip.y, 0.25};
      figure.Add(Swing(side * x > 0 ? Joint::kLeftLeg : Joint::kRightLeg, Bearing::kQuadruped), hip)
          .Taper(hip, knee, 0.085, 0.05, Tinted(0.8))
          .Taper(knee, {x, hip.y, 0.04}, 0.05, 0.035, Tinted(0.8))
          .Box({x + 0.03, hip.y, 0.03}, {0.13, 0.09, 0.06}, kWhite);
    }
  }
  figure.Add(Swing(Joint::kJaw), {0.42, 0, 0.61}).Box({0.52, 0, 0.585}, {0.2, 0.1, 0.04}, kRed);
  figure.Add(Swing(Joint::kTail), {-0.42, 0, 0.54})
      .Spike({-0.42, 0, 0.54}, {-0.64, 0, 0.78}, 0.05, Tinted());
  return figure;
}

Figure Knight() {
  Figure figure{Sway(Bearing::kBiped), 0.4};
  AddLegs(figure, {.radius_m = 0.09, .thigh = kGunmetal, .boot = kSteel});
  Mesh& trunk = figure.Add()
                    .Taper({0, 0, 0.95}, {0, 0, 1.4}, 0.15, 0.24, Tinted())
                    .Taper({0, 0, 0.7}, {0, 0, 0.98}, 0.25, 0.16, Tinted(0.75))
                    .Rod({0, 0, 0.94}, {0, 0, 1}, 0.18, kGold, 6)
                    .Box({-0.26, 0, 1}, {0.03, 0.42, 0.8}, kRed, Quat::FromYawPitchRoll(0, -0.15));
  for (const double side : kBothSides) trunk.Egg({0, side * 0.26, 1.38}, {0.13, 0.12, 0.1}, kSteel);
  figure.Add(Swing(Joint::kHead), {0, 0, 1.42})
      .Rod({0, 0, 1.42}, {0, 0, 1.65}, 0.13, kSteel)
      .Taper({0, 0, 1.65}, {0, 0, 1.74}, 0.13, 0.02, kSteel, 8)
      .Box({0.11, 0, 1.58}, {0.04, 0.17, 0.035}, kBlack)
      .Box({0.11, 0, 1.52}, {0.04, 0.035, 0.12}, kBlack)
      .Egg({-0.07, 0, 1.76}, {0.16, 0.035, 0.08}, kRed, 4);
  AddArm(figure, Joint::kAimingArm,
         {{0, 0.26, 1.33}, {0.04, 0.33, 1.08}, {0.24, 0.26, 1.06}, 0.065, kGunmetal, kSteel})
      .Rod({0.28, 0.26, 1.06}, {0.31, 0.27, 1.06}, 0.27, kGold)
      .Taper({0.31, 0.27, 1.06}, {0.35, 0.283, 1.06}, 0.23, 0.08, Tinted(), 8)
      .Ball({0.35, 0.283, 1.06}, 0.06, kGold, 3);
  AddArm(figure, Joint::kStrikingArm,
         {{0, -0.26, 1.33}, {0.02, -0.33, 1.06}, {0.27, -0.32, 1}, 0.065, kGunmetal, kSteel})
      .Box({0.31, -0.32, 1.08}, {0.05, 0.24, 0.04}, kGold)
      .Taper({0.31, -0.32, 1.08}, {0.68, -0.32, 1.8}, 0.055, 0.012, Glowing({0.9, 1, 1}), 4);
  return figure;
}

Figure Ogre() {
  Figure figure{Sway(Bearing::kBiped), 0.6};
  AddLegs(figure, {0.62, 0.19, 0.15, Tinted(0.85), kLeather});
  figure.Add()
      .Egg({0, 0, 1.02}, {0.35, 0.39, 0.44}, Tinted())
      .Egg({0.14, 0, 0.96}, {0.25, 0.27, 0.3}, Paint{{1, 0.75, 0.55}})
      .Egg({-0.04, 0, 1.33}, {0.25, 0.48, 0.19}, Tinted())
      .Taper({0, 0, 0.52}, {0, 0, 0.76}, 0.38, 0.34, Paint{{0.45, 0.25, 0.8}}, 8);
  Mesh& head = figure.Add(Swing(Joint::kHead), {0.08, 0, 1.42})
                   .Ball({0.12, 0, 1.56}, 0.17, Tinted())
                   .Box({0.2, 0, 1.46}, {0.22, 0.27, 0.1}, Tinted(0.75))
                   .Box({0.26, 0, 1.645}, {0.06, 0.23, 0.03}, kBlack);
  AddEyes(head, {0.26, 0.065, 1.6}, 0.035, Glowing({1, 1, 0.3}));
  for (const double side : kBothSides) {
    head.Spike({0.3, side * 0.1, 1.49}, {0.33, side * 0.12, 1.6}, 0.028, kWhite)
        .Spike({0.1, side * 0.12, 1.65}, {0.12, side * 0.28, 1.82}, 0.055, kWhite);
  }
  AddArm(figure, Joint::kFreeArm,
         {{0, 0.43, 1.33}, {-0.03, 0.54, 1}, {0.12, 0.52, 0.72}, 0.12, Tinted(), Tinted(0.75)});
  Mesh& saw =
      AddArm(figure, Joint::kStrikingArm,
             {{0, -0.43, 1.33}, {0, -0.54, 1}, {0.28, -0.48, 0.92}, 0.12, Tinted(), Tinted(0.75)})
          .Box({0.44, -0.48, 0.94}, {0.26, 0.17, 0.2}, kGold)
          .Box({0.8, -0.48, 0.94}, {0.52, 0.03, 0.13}, kSteel);
  for (const double x : {0.62, 0.72, 0.82, 0.92, 1.02}) {
    for (const double side : kBothSides) {
      saw.Spike({x, -0.48, 0.94 + side * 0.06}, {x + 0.03, -0.48, 0.94 + side * 0.13}, 0.03,
                kWhite);
    }
  }
  return figure;
}

Figure Zombie() {
  constexpr Paint kRags{{0.6, 0.3, 0.9}};
  Figure figure{Sway(Bearing::kBiped), 0.35};
  AddLegs(figure, {0.82, 0.1, 0.075, kRags, Tinted(0.8)});
  Mesh& trunk = figure.Add()
                    .Taper({0, 0, 0.85}, {0.1, 0, 1.36}, 0.12, 0.2, Tinted(0.85))
                    .Taper({0, 0, 0.72}, {0.02, 0, 0.95}, 0.2, 0.15, kRags);
  for (const double z : {1.06, 1.14, 1.22}) {
    trunk.Box({0.2 + (z - 1.14) * 0.35, 0, z}, {0.04, 0.2, 0.03}, kWhite);
  }
  Mesh& head = figure.Add(Swing(Joint::kHead), {0.1, 0, 1.38})
                   .Egg({0.16, 0.02, 1.53}, {0.13, 0.125, 0.16}, Tinted())
                   .Egg({0.14, 0.05, 1.65}, {0.09, 0.08, 0.06}, Paint{{1, 0.45, 0.65}}, 4)
                   .Box({0.265, 0.02, 1.45}, {0.03, 0.09, 0.06}, kBlack);
  AddEyes(head, {0.265, 0.055, 1.56}, 0.04, Glowing({1, 1, 1}));
  AddArm(figure, Joint::kAimingArm,
         {{0.1, 0.21, 1.31}, {0.36, 0.23, 1.27}, {0.64, 0.19, 1.31}, 0.052, Tinted(), Tinted()});
  AddArm(figure, Joint::kStrikingArm,
         {{0.1, -0.21, 1.31}, {0.32, -0.25, 1.16}, {0.58, -0.2, 1.14}, 0.052, Tinted(), Tinted()});
  return figure;
}

Figure Enforcer() {
  constexpr Paint kCharge = Glowing({0.2, 1, 1});
  Figure figure{Sway(Bearing::kBiped), 0.45};
  AddLegs(figure, {0.85, 0.13, 0.115, Tinted(0.75), kWhite});
  Mesh& trunk = figure.Add()
                    .Box({0, 0, 0.92}, {0.24, 0.34, 0.24}, kGunmetal)
                    .Box({0, 0, 1.22}, {0.34, 0.46, 0.38}, Tinted())
                    .Rod({0.16, 0, 1.25}, {0.19, 0, 1.25}, 0.085, kCharge)
                    .Rod({-0.24, 0.12, 1.5}, {-0.26, 0.12, 1.9}, 0.012, kWhite, 4);
  for (const double side : kBothSides) {
    trunk.Box({0, side * 0.32, 1.4}, {0.26, 0.2, 0.16}, kWhite)
        .Rod({-0.24, side * 0.12, 1}, {-0.24, side * 0.12, 1.52}, 0.09, kGold);
  }
  figure.Add(Swing(Joint::kHead), {0, 0, 1.42})
      .Ball({0, 0, 1.57}, 0.165, Tinted(), 5)
      .Egg({0.09, 0, 1.58}, {0.1, 0.125, 0.065}, kCharge, 4);
  AddArm(figure, Joint::kFreeArm,
         {{0, 0.32, 1.33}, {-0.02, 0.37, 1.08}, {0.1, 0.36, 0.86}, 0.08, Tinted(0.75), kWhite});
  AddArm(figure, Joint::kAimingArm,
         {{0, -0.32, 1.33}, {0.02, -0.36, 1.14}, {0.24, -0.32, 1.16}, 0.08, Tinted(0.75), kWhite})
      .Taper({0.16, -0.32, 1.16}, {0.62, -0.3, 1.2}, 0.12, 0.08, kGunmetal, 8)
      .Rod({0.62, -0.3, 1.2}, {0.66, -0.3, 1.2}, 0.06, kCharge);
  AddMuzzleFlash(figure, {0.66, -0.3, 1.2}, 0.3);
  return figure;
}

}  // namespace

std::vector<Model> CreatureModels() {
  return {{"grunt", Grunt}, {"dog", Dog},       {"knight", Knight},
          {"ogre", Ogre},   {"zombie", Zombie}, {"enforcer", Enforcer}};
}

}  // namespace afield::frontend
