// A rigid body: the record that checkpoints keep, and the caches that each part of a step adds.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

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

  Pose At(double fraction) const {
    const Vec3 position_m = start.position_m + shift_m * fraction;
    if (turn_rad == Vec3{}) return {position_m, start.orientation};
    const Quat q = Quat::FromRotationVector(turn_rad * fraction) * start.orientation;
    // It is a unit quaternion but for rounding, which this takes out with no root or division.
    const double scale = 1.5 - Dot(q, q) / 2;
    return {position_m, {q.x * scale, q.y * scale, q.z * scale, q.w * scale}};
  }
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
  bool present = true;
  // Takes part in the next step. One that is not dynamic does so once after each move.
  bool awake = true;
  bool falling = false;
  // It is carried, but its joints lead to something that does not give. So it stays dynamic, and is
  // only drawn towards its target.
  bool tied = false;
  Pose pose{};
  Twist twist{};
  double still_s = 0;
  double fall_from_m = 0;  // Its height when something last held it up.
  BodyDef def{};
  Grip grip{};
  std::optional<Pose> target{};  // Where the next step sweeps it.
  Twist carried{};               // Its twist while kinematic, with a tracker's jitter smoothed out.

  bool IsSound() const;
  void Visit(StateVisitor& state);
};

struct BodyPair;
struct Joint;
struct Touch;

// What a step asks of a body for each of its pairs and contacts, gathered into one cache line.
struct alignas(64) BodyTraits {
  // No point of its surface has moved further than this has.
  double odometer_m = 0;
  uint64_t searched = 0;  // The step in which its contacts were last found.
  double size_m = 0;      // Its collider's.
  double friction = 0;    // These three are its definition's.
  double restitution = 0;
  Category category = Category::kNone;
  Motion moves = Motion::kStatic;  // Kinematic while it is carried and not tied.
  bool rolls = false;              // So its contact points do not stay on it.
  bool clip = false;               // Only casts meet it.
  bool stirred = false;            // It takes part in the step under way, or did in the last.
  bool listed = false;             // In Stepper::moving.
  uint32_t slot = 0;               // The solver's. Zero between steps.
  uint32_t island = 0;
  uint64_t order = 0;

  // Geometry comes first, then bodies in handle order.
  uint64_t rank() const { return order; }
  Motion motion() const { return moves; }
  bool dynamic() const { return moves == Motion::kDynamic; }
  bool watched() const { return category != Category::kNone; }
  bool sensor() const { return category == Category::kVolume || category == Category::kFlow; }
};

// A rigid body, or a chunk of the level's geometry.
struct Body : btCollisionObject, BodyTraits, BodyRecord {
  // Bullet's own would not align it.
  static void* operator new(size_t bytes, std::align_val_t by) { return ::operator new(bytes, by); }
  static void operator delete(void* memory, std::align_val_t by) { ::operator delete(memory, by); }

  struct Pairing {
    Body* other;
    BodyPair* pair;
    // They cannot touch until their odometers add up to this.
    double apart_until_m = 0;
  };
  struct Touching {
    uint64_t rank;  // Of the other body.
    Touch* touch;
  };

  // DynamicsWorld's.
  std::vector<Pairing> pairs{};
  Aabb bounds{};
  Aabb roomy_bounds{};         // Those of its leaf.
  btDbvtNode* leaf = nullptr;  // Null while it is not in the dynamics world.
  uint64_t queried = 0;
  uint8_t tree = 0;
  uint8_t crowded_steps = 0;  // Until it asks again for the pairs that it was refused.

  int chunk = 0;  // If it has no entity.
  std::optional<Collider> collider{};
  Vec3 inertia_kgm2{};  // About its own axes, if it can be dynamic.

  std::vector<Touching> touches{};  // In order of rank.
  std::vector<Joint*> joints{};     // In the order that they were made.
  uint64_t gathered = 0;
  bool hung = true;  // If it has joints: they lead to something that is not free.

  // The solver's. All are zero between steps.
  double stiffening_kgm2 = 0;
  Vec3 push_m{};
  Vec3 push_rad{};

  // Whether the next hash lists its motion, or all of it.
  enum class Change : uint8_t { kNone, kMotion, kAll } change = Change::kNone;

  // What a tracker measured of the move to `target`. The step of the same tick uses it up.
  std::optional<Twist> measured{};

  // These describe the step under way, or the last one. A sleeper's path stays where it is.
  Path path{};
  // Before contacts were resolved.
  Pose pose_before{};
  Twist before{};

  // After a change to its collider or grip.
  void UpdateTraits();
  // While it is in the dynamics world.
  const btTransform& transform() const { return getWorldTransform(); }
  // The spin that an angular impulse gives a dynamic body.
  Vec3 SpinFrom(Vec3 impulse_nms) const {
    const btMatrix3x3& turn = transform().getBasis();
    return FromBullet(turn * (ToBullet(impulse_nms) * turn / ToBullet(inertia_kgm2)));
  }
  Party party() const { return {id, chunk}; }
  bool tracked() const { return def.follows || grip.mode != Mode::kFree; }
  // Whether its path could skip over something that it ought to meet.
  bool IsFast(double travel_m) const { return travel_m > collider->core_radius_m() / 2; }

  static Body& Of(const btCollisionObject* object) {
    return const_cast<Body&>(static_cast<const Body&>(*object));
  }
};

}  // namespace afield
