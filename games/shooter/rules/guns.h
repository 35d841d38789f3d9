// The buttons on a player's gun.
#pragma once

#include <optional>

#include "match.h"

namespace afield::shooter {

struct Aim {
  Pose pose;
  Vec3 head_m;
  bool by_gun = false;  // Otherwise the gun is only buttons, and the head aims.
  Duration age;
  PoseQuality quality = PoseQuality::kLost;
};

// Missing while the head or a tracked gun is lost. With `seen`, as the player's screen had it.
std::optional<Aim> AimOf(View view, int player, Time when, std::optional<Time> seen = {});
// Adds this tick's shots to the pending ones, and switches weapons.
void WorkGuns(Match& match);
void SwitchWeapon(Match& match, EntityId id, size_t weapon);

}  // namespace afield::shooter
