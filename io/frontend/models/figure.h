// A model: rigid limbs, and how they move. It faces forward, in metres.
#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <string_view>

#include "io/frontend/models/mesh.h"

namespace afield::frontend {

enum class Joint : uint8_t {
  kTrunk,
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
  kStill,
  kBiped,  // Its origin is between its feet, as for the next two.
  kQuadruped,
  kPickup,    // Hovers and turns.
  kWeapon,    // Its origin is its muzzle. A pickup, unless somebody holds it.
  kSpinning,  // About its forward axis.
  kTumbling,
};

struct Limb {
  Joint joint = Joint::kTrunk;
  Vec3 pivot_m{};
  Mesh mesh{};  // At rest, in the figure's frame.
};

struct Figure {
  Bearing bearing = Bearing::kStill;
  double shadow_m = 0;  // Its shadow's radius.
  std::deque<Limb> limbs{};

  Mesh& Add(Joint joint = Joint::kTrunk, Vec3 pivot_m = {}) {
    return limbs.emplace_back(Limb{joint, pivot_m}).mesh;
  }
};

struct FigureEntry {
  std::string_view name;
  Figure (*make)();
};

// The built-in models, by the names that scenes use.
std::span<const FigureEntry> CreatureFigures();
std::span<const FigureEntry> WeaponFigures();
std::span<const FigureEntry> ItemFigures();
std::span<const FigureEntry> EffectFigures();
std::span<const FigureEntry> CityFigures();
// For a name that nothing has: a gem in the model's colour, which shows where it faces.
Figure UnknownFigure();

void AddMuzzleFlash(Figure& figure, Vec3 muzzle_m, double size_m);

}  // namespace afield::frontend
