#include <array>

#include "models.h"

namespace afield::frontend {
namespace {

// A tracked one is held in one hand, near the body, where a full-length one would not fit.
Figure Weapon() { return {.sway = Sway(Bearing::kWeapon), .shadow_m = 0.25, .held_scale = 0.7}; }

// What every gun has: a body, a grip, a sight and a flash.
Figure Gun(const Paint& paint, double girth_m) {
  Figure figure = Weapon();
  AddMuzzleFlash(figure, {}, 0.16);
  figure.Add()
      .Box({-0.36, 0, -0.012}, {0.2, girth_m, girth_m * 1.1}, paint)
      .Box({-0.36, 0, girth_m * 0.55 - 0.01}, {0.16, girth_m * 0.3, 0.01}, kWhite)
      .Box({-0.43, 0, -0.09}, {0.045, 0.036, 0.12}, kLeather, Quat::FromYawPitchRoll(0, -0.3))
      .Box({-0.5, 0, -0.025}, {0.1, girth_m * 0.7, girth_m * 0.8}, kLeather);
  return figure;
}

Mesh& BodyOf(Figure& gun) { return gun.limbs.back().mesh; }

void AddBarrel(Mesh& mesh, Vec3 muzzle_m, double radius_m, const Paint& paint) {
  mesh.Rod(muzzle_m - kForward * 0.3, muzzle_m, radius_m, paint)
      .Rod(muzzle_m - kForward * 0.03, muzzle_m + kForward * 0.001, radius_m * 1.2, kGunmetal)
      .Rod(muzzle_m, muzzle_m + kForward * 0.002, radius_m * 0.75, kBlack);
}

Figure Axe() {
  Figure figure = Weapon();
  const std::array<Vec3, 6> blade{{{-0.06, 0.014, 0.07},
                                   {-0.06, -0.014, 0.07},
                                   {-0.1, 0.014, 0.03},
                                   {-0.1, -0.014, 0.03},
                                   {0.07, 0, 0.03},
                                   {-0.04, 0, -0.09}}};
  figure.Add()
      .Rod({-0.42, 0, -0.2}, {-0.05, 0, 0.08}, 0.016, kLeather)
      .Rod({-0.12, 0, 0.027}, {-0.06, 0, 0.072}, 0.024, kRed)
      .Spike({-0.09, 0, 0.05}, {-0.14, 0, 0.12}, 0.018, kSteel)
      .Hull(blade, kSteel);
  return figure;
}

Figure Shotgun() {
  Figure gun = Gun({{0.1, 0.6, 1}}, 0.055);
  AddBarrel(BodyOf(gun), {}, 0.017, kSteel);
  BodyOf(gun)
      .Rod({-0.24, 0, -0.028}, {-0.1, 0, -0.028}, 0.024, kLeather)
      .Box({-0.02, 0, 0.026}, {0.015, 0.006, 0.014}, Glowing({1, 0.3, 0.1}));
  return gun;
}

Figure SuperShotgun() {
  Figure gun = Gun({{1, 0.45, 0.08}}, 0.07);
  for (const double y : {-0.02, 0.02}) AddBarrel(BodyOf(gun), {0, y, 0}, 0.02, kSteel);
  BodyOf(gun).Box({-0.19, 0, -0.022}, {0.15, 0.09, 0.035}, kLeather);
  return gun;
}

Figure Nailgun() {
  Figure gun = Gun({{0.7, 0.3, 1}}, 0.07);
  for (const Vec3 muzzle_m : {Vec3{0, 0, 0.02}, Vec3{0, 0.018, -0.012}, Vec3{0, -0.018, -0.012}}) {
    AddBarrel(BodyOf(gun), muzzle_m, 0.01, kSteel);
  }
  BodyOf(gun)
      .Rod({-0.12, 0, 0}, {-0.09, 0, 0}, 0.038, kGold)
      .Rod({-0.3, -0.04, -0.07}, {-0.3, 0.04, -0.07}, 0.055, kGunmetal);
  return gun;
}

Figure GrenadeLauncher() {
  Figure gun = Gun({{0.25, 0.85, 0.2}}, 0.07);
  AddBarrel(BodyOf(gun), {}, 0.034, {{0.25, 0.85, 0.2}});
  BodyOf(gun).Rod({-0.3, 0, -0.02}, {-0.19, 0, -0.02}, 0.066, kGold, 6);
  return gun;
}

Figure RocketLauncher() {
  Figure gun = Gun(kRed, 0.08);
  AddBarrel(BodyOf(gun), {}, 0.042, kWhite);
  BodyOf(gun)
      .Rod({-0.2, 0, 0}, {-0.14, 0, 0}, 0.046, kRed)
      .Rod({-0.34, 0.035, 0.055}, {-0.22, 0.035, 0.055}, 0.016, kGunmetal);
  return gun;
}

}  // namespace

std::vector<Model> WeaponModels() {
  return {{"axe", Axe},
          {"shotgun", Shotgun},
          {"super_shotgun", SuperShotgun},
          {"nailgun", Nailgun},
          {"grenade_launcher", GrenadeLauncher},
          {"rocket_launcher", RocketLauncher}};
}

}  // namespace afield::frontend
