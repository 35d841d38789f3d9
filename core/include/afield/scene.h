// What one viewer sees and hears, as plain data. Frontends and bots know games only through this.
// The level's static geometry is not repeated here.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "afield/bodies.h"
#include "afield/entity.h"
#include "afield/level.h"
#include "afield/math.h"
#include "afield/role.h"
#include "afield/time.h"
#include "afield/value.h"

namespace afield {

struct Viewer {
  int player = 1;  // Zero is a spectator.
};

struct SceneModel {
  std::string model;  // One of the program's models or the level's assets. Empty draws `shape`.
  EntityId entity{};  // Lets a frontend interpolate between ticks.
  Pose pose{};
  double scale = 1;
  Colour colour{};
  const Shape* shape = nullptr;  // Valid until the next step.
  std::string animation{};
  Time animation_start{};
  std::optional<Role> follows{};  // Draw it at this role's newest pose instead, as for one's gun.
};

struct SceneLine {
  Vec3 from_m{};
  Vec3 to_m{};
  Colour colour{};
  double width_m = 0.01;
  EntityId entity{};  // What it moves with between ticks, if anything.
  // For a laser sight: draw it from this role's newest pose instead, to the first thing ahead.
  std::optional<Role> follows{};
};

// Listed for as long as it may be heard. The name, start and position together identify it.
struct SceneSound {
  std::string sound;
  Time start{};
  std::optional<Vec3> position_m{};
};

struct HapticPulse {
  Role role{};
  Time start{};
  Duration length{};
  double strength = 1;
};

struct HudItem {
  enum class Kind : uint8_t { kStatus, kMessage, kCrosshair };

  Kind kind = Kind::kStatus;
  std::string label{};
  std::string text{};
  std::optional<double> fill{};  // From 0 to 1, to show as a gauge.
};

// What matters to the viewer, for radars, maps and bots.
struct PointOfInterest {
  // A threat is something to dodge and not to shoot at, such as a rocket.
  enum class Kind : uint8_t { kHostile, kFriend, kPickup, kProp, kGoal, kAimSpot, kThreat };

  Kind kind = Kind::kProp;
  EntityId entity{};
  Vec3 position_m{};  // Its centre.
  Vec3 velocity_mps{};
  double radius_m = 0;
};

struct Scene {
  std::vector<SceneModel> models;
  std::vector<SceneLine> lines;
  std::vector<SceneSound> sounds;
  std::vector<HapticPulse> haptics;
  std::vector<HudItem> hud;
  std::vector<PointOfInterest> points;
  // What the viewer knows that has no place, for the game's bots: `facts["funds"] = 120`. The HUD
  // is for people, and its wording may change.
  Value facts;

  // Keeps the memory for the next frame.
  void Clear() {
    models.clear();
    lines.clear();
    sounds.clear();
    haptics.clear();
    hud.clear();
    points.clear();
    facts = {};
  }
};

}  // namespace afield
