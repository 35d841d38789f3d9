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
  kPredicted,     // Later than the newest measurement, or carried on from it by steps.
  kInterpolated,  // Between two measurements.
  kMeasured,      // Within a tick of a measurement.
};

// "lost", "predicted", "interpolated" or "measured".
std::string_view NameOf(PoseQuality quality);

struct TrackedPose {
  Pose world_from_body{};  // Always finite, with a unit quaternion.
  // From measurements. The difference of two ticks' poses is much noisier, since each is predicted.
  Vec3 velocity_mps{};
  PoseQuality quality = PoseQuality::kLost;  // Of the worse half.
  Duration age{};  // Since the newest measurement at or before the time asked for.
  double position_sigma_m = 0;
  // Whether any sensor has ever measured that half of the pose. Where none has, a head stands at
  // eye height and faces where it is going, and a gun or hand goes with its player's head. Any
  // other part needs one of the two to be tracked.
  bool has_position = false;
  bool has_orientation = false;
  // False where the height is assumed rather than measured, as with GNSS.
  bool has_height = false;
  // The angular velocity about the world's axes, from measurements.
  Vec3 spin_radps{};
  // Of each half. One that is assumed, or taken from the course, is lost. One that goes with the
  // head has the head's.
  PoseQuality position_quality = PoseQuality::kLost;
  PoseQuality orientation_quality = PoseQuality::kLost;
  // When the position last leapt, as a tracker's does when it finds itself again. The body did not
  // travel from where it was before then, so nothing is to be swept along the way.
  Time continuous_since{};

  bool tracked() const { return quality != PoseQuality::kLost; }
  // The velocity of a point that is fixed to the body, such as a blade's tip, for hit logic.
  Vec3 VelocityOf(Vec3 point_in_body_m) const {
    return velocity_mps + Cross(spin_radps, world_from_body.orientation * point_in_body_m);
  }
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
