// What the samples mean once the rig is applied: poses and actions in the world.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "afield/math.h"
#include "afield/role.h"
#include "afield/time.h"

namespace afield {

enum class PoseQuality : uint8_t {
  kLost,          // Never tracked, or silent for too long. The pose is the last known one.
  kPredicted,     // Later than the newest measurement.
  kInterpolated,  // Between two measurements.
  kMeasured,      // Within a tick of a measurement.
};

// "lost", "predicted", "interpolated" or "measured".
std::string_view NameOf(PoseQuality quality);

struct TrackedPose {
  Pose world_from_body{};  // Always finite, with a unit quaternion.
  Vec3 velocity_mps{};
  PoseQuality quality = PoseQuality::kLost;
  Duration age{};  // Since the newest measurement at or before the time asked for.
  double position_sigma_m = 0;
  // Whether any sensor has ever measured that half of the pose. Where none has, a head stands at
  // eye height and faces where it is going, and any other part goes with its player's head.
  bool has_position = false;
  bool has_orientation = false;
  // False where the height is assumed rather than measured, as with GNSS.
  bool has_height = false;

  bool tracked() const { return quality != PoseQuality::kLost; }
};

// A button's press or release, under the name that the rig binds it to.
struct Action {
  Role role{};
  std::string name;
  bool pressed = false;
  Time time{};                 // When it happened, never after the end of this tick.
  std::optional<Time> seen{};  // The time of the world that the player was looking at.
};

// Where a player's tracked room lies in the level. Steering moves it.
struct PlaySpace {
  Pose world_from_space{};
  double scale = 1;  // World metres per real metre.
};

}  // namespace afield
