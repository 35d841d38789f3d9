// Rays, sweeps and swings through the world.
#pragma once

#include <cstdint>
#include <optional>
#include <variant>

#include "afield/bodies.h"
#include "afield/entity.h"
#include "afield/math.h"
#include "afield/time.h"

namespace afield {

// A piece of a player, monster or projectile that casts can hit: every point within the radius of
// a segment, in the entity's frame. With both ends equal it is a sphere.
struct HitCapsule {
  Vec3 from_m{};
  Vec3 to_m{};
  double radius_m = 0;

  friend constexpr bool operator==(const HitCapsule&, const HitCapsule&) = default;
};

// What a cast can hit.
struct CastFilter {
  bool geometry = true;  // The ground, and solid and real chunks.
  bool clip = false;
  bool fixed_bodies = true;  // Static and kinematic ones, such as doors.
  bool dynamic_bodies = true;
  bool hit_shapes = true;
};

inline constexpr CastFilter kBlocksShots{};
inline constexpr CastFilter kBlocksSight{.dynamic_bodies = false, .hit_shapes = false};
inline constexpr CastFilter kBlocksWalking{
    .clip = true, .dynamic_bodies = false, .hit_shapes = false};

struct Cast {
  Vec3 from_m{};
  Vec3 to_m{};
  double radius_m = 0;  // Zero casts a ray, and more sweeps a sphere.
  // With a radius, sweeps an upright capsule whose caps' centres lie this far above and below.
  double half_length_m = 0;
  CastFilter filter{};
  EntityId ignore{};
  // Meets hit shapes where they were at this time, up to World::kHistory ago. Geometry and bodies
  // are always met as they are now.
  std::optional<Time> when{};
};

struct CastHit {
  EntityId entity{};      // None for geometry.
  int part = 0;           // The index of the hit capsule or geometry chunk; -1 for the ground.
  double distance_m = 0;  // Travelled from `from_m`. Zero if it starts inside a hit capsule.
  Vec3 point_m{};         // On the surface that was hit.
  Vec3 normal{};          // Of that surface, facing the cast.
};

// A blade, bat or fist on its way from one pose to another, such as a hand's over the last tick.
// The grip moves in a straight line while it turns steadily, the short way round.
struct Swing {
  std::variant<Capsule, Box> blade{};
  Pose grip_from_blade{};
  Pose from{};  // Of the grip.
  Pose to{};
  std::optional<Duration> lasts{};  // One tick, unless given.
  CastFilter filter{};
  EntityId ignore{};
  // When the swing ends, for hit shapes: up to World::kHistory ago. They move during it as they did
  // then. A body moves at its present velocity, and ends where it is now.
  std::optional<Time> when{};
};

struct SwingHit {
  EntityId entity{};  // None for geometry.
  int part = 0;       // As a CastHit's.
  // How far through the swing they met, from 0 to 1. Zero if the blade was in it already.
  double fraction = 0;
  Time time{};
  Vec3 point_m{};       // On the surface that was hit.
  Vec3 normal{};        // Of that surface, facing the blade.
  Vec3 velocity_mps{};  // Of the blade at that point, relative to what it hit.

  double speed_mps() const { return Length(velocity_mps); }
};

}  // namespace afield
