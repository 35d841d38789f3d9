// What a scenario can say about a fighter bot.
#pragma once

#include <cstdint>
#include <optional>

#include "afield/value.h"

namespace afield {

// A rectangle of floor.
struct Area {
  Vec3 low_m;
  Vec3 high_m;
};

// A scenario's source of kind "fighter". games/shooter/README.md describes the keys.
struct FighterOptions {
  enum class Moves : uint8_t {
    kWalking,   // Its position is tracked.
    kStanding,  // Only its orientation is.
    kKeyboard,  // Only its orientation is, and it steers with axes.
    kJoystick,  // It stands in a tracked room, which it steers with axes.
  };

  int player = 1;
  Moves moves = Moves::kWalking;
  bool aims_by_head = false;
  bool evades = true;
  // Both are measured from the level's start, so that a scenario suits any level.
  Vec3 start_m{};
  std::optional<Area> area{};
  double speed_mps = 1.5;
  double eye_height_m = 1.62;
  double range_m = 14;
  double wobble_rad = Radians(1.5);
  int64_t rate_hz = 90;
};

FighterOptions ReadFighterOptions(const ValueReader& in);

}  // namespace afield
