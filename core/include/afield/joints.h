// Joints between rigid bodies, which Bodies::Join makes. docs/physics.md describes each kind.
//
//   world.bodies().Join({.kind = JointKind::kHinge,
//                        .body = door,
//                        .anchor_m = {2, 0.45, 1},
//                        .limits = JointLimits{0, Radians(100)}});
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "afield/entity.h"
#include "afield/math.h"

namespace afield {

// Names one joint for ever. The default matches nothing.
struct JointId {
  uint64_t serial = 0;

  constexpr explicit operator bool() const { return serial != 0; }
  friend constexpr auto operator<=>(JointId, JointId) = default;
};

enum class JointKind : uint8_t {
  kFixed,
  kHinge,   // Turns about the axis.
  kSlider,  // Moves along the axis.
  kBall,    // Turns any way about the anchor.
  kRope,    // Keeps two anchors within a length of each other.
  kSpring,  // Pulls and pushes two anchors towards a length.
};

// A joint's position is a hinge's or ball's turn about the axis in radians, or a slider's travel
// along it in metres, each from where it was made. For a rope or spring it is the length in metres.
struct JointLimits {
  double low = 0;
  double high = 0;
};

// Drives a hinge or slider. With no speed it is a brake, or the joint's friction.
struct JointMotor {
  double speed = 0;     // Radians or metres a second.
  double strength = 0;  // The most that it exerts, in newton metres or newtons.
};

// Points and directions are in the world's frame, with the bodies where they are when it is made.
struct JointDef {
  JointKind kind = JointKind::kFixed;
  EntityId body{};
  EntityId other{};    // None joins the body to the world.
  std::string name{};  // For the event `joint_broke`.
  Vec3 anchor_m{};
  // Where a rope or spring is tied to `other`. Its end on `body` is `anchor_m`.
  Vec3 other_anchor_m{};
  Vec3 axis = kUp;

  std::optional<JointLimits> limits{};  // Not for a fixed joint or a rope.
  std::optional<double> cone_rad{};     // How far a ball's axis may lean.
  std::optional<JointMotor> motor{};
  std::optional<double> length_m{};  // Of a rope or spring. By default, that between its anchors.
  double stiffness_npm = 100;        // Of a spring.
  double damping_nspm = 1;

  // It breaks in the tick in which it would bear more than either.
  std::optional<double> break_force_n{};
  std::optional<double> break_torque_nm{};
  // Whether the two bodies collide with each other. By default only a rope's or spring's do.
  std::optional<bool> collide{};
};

// Why Bodies::Join would refuse the definition, whatever its bodies are, if it would.
std::optional<std::string> FindJointMistake(const JointDef& def);

struct JointState {
  double position = 0;  // See JointLimits. A hinge's counts whole turns.
  double speed = 0;
  // What it bore when its bodies last moved. The torque is about the anchor.
  double force_n = 0;
  double torque_nm = 0;
};

}  // namespace afield
