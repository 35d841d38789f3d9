#pragma once

#include <cstdint>
#include <memory>
#include <optional>

#include "afield/bodies.h"
#include "afield/state.h"
#include "core/physics/collider.h"
#include "core/physics/step_report.h"

namespace afield {

inline Vec3 NoLongerThan(Vec3 v, double most) {
  return Dot(v, v) > most * most ? v * (most / Length(v)) : v;
}

// Further than anywhere on Earth, and near enough that a double resolves a micrometre.
inline bool IsPlaceable(const Pose& pose) {
  return IsFinite(pose) && Length(pose.position_m) < 1e9;
}

// A steady motion that lasts from fraction 0 to fraction 1.
struct Path {
  Pose start{};
  Vec3 shift_m{};
  Vec3 turn_rad{};

  Pose At(double fraction) const;
  // No point of the collider travels further than this.
  double TravelOf(const Collider& collider) const {
    return Length(shift_m) + Length(turn_rad) * collider.reach_m();
  }
};

struct Twist {
  Vec3 velocity_mps{};
  Vec3 spin_radps{};

  Vec3 At(Vec3 offset_m) const { return velocity_mps + Cross(spin_radps, offset_m); }
  // Within limits that keep every later product finite.
  Twist Limited() const;
  // What covers the path in that time.
  static Twist Along(const Path& path, double time_s) {
    return Twist{path.shift_m / time_s, path.turn_rad / time_s}.Limited();
  }
  void Visit(StateVisitor& state);
};

// All that a checkpoint keeps of a body. Bullet's objects are made from it, and are only caches.
struct BodyRecord {
  EntityId id{};
  BodyDef def{};
  Grip grip{};
  bool present = true;

  Pose pose{};
  Twist twist{};
  // Takes part in the next step. One that is not dynamic does so once after each move.
  bool awake = true;
  double still_s = 0;
  double fall_from_m = 0;  // Its height when something last held it up.
  bool falling = false;
  std::optional<Pose> target{};  // Where the next step sweeps it.
  Twist carried{};               // Its twist while kinematic, with a tracker's jitter smoothed out.

  bool IsSound() const;
  void Visit(StateVisitor& state);
  // Only what a step can change.
  void VisitMotion(StateVisitor& state);
};

// A rigid body, or a chunk of the level's geometry.
struct Body : BodyRecord {
  int chunk = 0;      // If it has no entity.
  bool clip = false;  // Only casts meet it.
  std::optional<Collider> collider{};
  std::unique_ptr<btRigidBody> rigid{};  // Null while it is not in the dynamics world.

  // Whether the next hash lists its motion, or all of it.
  enum class Change : uint8_t { kNone, kMotion, kAll } change = Change::kNone;

  // What a tracker measured of the move to `target`. The step of the same tick uses it up.
  std::optional<Twist> measured{};

  // These describe the step under way, or the last one. A sleeper's path stays where it is.
  bool stirred = false;  // It takes part.
  Path path{};
  // Before contacts were resolved.
  Pose pose_before{};
  Twist before{};

  Party party() const { return {id, chunk}; }
  // Geometry comes first, then bodies in handle order.
  uint64_t rank() const {
    return id ? (uint64_t{1} << 32) + id.index : static_cast<uint64_t>(chunk - kGroundChunk);
  }
  Motion motion() const { return grip.mode == Mode::kFree ? def.motion : Motion::kKinematic; }
  bool dynamic() const { return motion() == Motion::kDynamic; }
  bool watched() const { return def.category != Category::kNone; }
  bool sensor() const {
    return def.category == Category::kVolume || def.category == Category::kFlow;
  }
  bool tracked() const { return def.follows || grip.mode != Mode::kFree; }
  // Whether its path could skip over something that it ought to meet.
  bool fast() const { return path.TravelOf(*collider) > collider->core_radius_m() / 2; }

  static Body& Of(const btCollisionObject* object) {
    return *static_cast<Body*>(object->getUserPointer());
  }
};

}  // namespace afield
