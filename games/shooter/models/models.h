// The shooter's monsters, weapons, items and effects, and the ways in which they move. A scene's
// animation is "walk", "attack", "flinch", "die" or "fire". Anything else stands.
#pragma once

#include <cstdint>
#include <vector>

#include "afield/figure.h"

namespace afield::frontend {

enum class Joint : uint8_t {
  kHead,
  kJaw,
  kTail,
  kLeftLeg,
  kRightLeg,
  kFreeArm,      // Hangs, and swings with the stride.
  kAimingArm,    // Is held out.
  kStrikingArm,  // Goes up and comes down in an attack.
  kFlash,        // Is there only at the moment of a shot.
};

enum class Bearing : uint8_t {
  kBiped,  // Its origin is between its feet, as for the next two.
  kQuadruped,
  kPickup,    // Hovers and turns.
  kWeapon,    // Its origin is its muzzle. A pickup, unless somebody holds it.
  kSpinning,  // About its forward axis.
  kTumbling,
};

std::function<Pose(const Moment&)> Sway(Bearing bearing);
Movement Swing(Joint joint, Bearing bearing = Bearing::kBiped);
void AddMuzzleFlash(Figure& figure, Vec3 muzzle_m, double size_m);

std::vector<Model> CreatureModels();
std::vector<Model> WeaponModels();
std::vector<Model> ItemModels();
std::vector<Model> EffectModels();

}  // namespace afield::frontend
