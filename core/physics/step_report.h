// What a step of physics tells the events about bodies that have a category.
#pragma once

#include <compare>
#include <string>
#include <vector>

#include "afield/entity.h"
#include "afield/math.h"

namespace afield {

inline constexpr int kGroundChunk = -1;

// A body or, if it has no entity, a chunk of the level's geometry.
struct Party {
  EntityId entity{};
  int chunk = 0;

  friend constexpr auto operator<=>(const Party&, const Party&) = default;
};

// Two solid bodies in contact, or a body that overlaps a volume or flow. The subject is the one
// that ran into the other, and stays so until they part.
struct TouchingPair {
  Party subject{};
  Party object{};
};

struct Contact {
  TouchingPair pair{};
  // False if they were touching already, and the subject has now met the top of a surface as well
  // as its side, or the side as well as the top.
  bool first = true;
  Vec3 point_m{};
  Vec3 normal{};        // Out of the object.
  Vec3 velocity_mps{};  // The subject's at that point relative to the object's, before they met.
  double impulse_ns = 0;

  // Negative if they were moving apart.
  double closing_mps() const { return -Dot(velocity_mps, normal); }
  Contact Reversed() const {
    return {{pair.object, pair.subject}, first, point_m, -normal, -velocity_mps, impulse_ns};
  }
};

struct BrokenJoint {
  EntityId body{};
  EntityId other{};
  std::string name;
  Vec3 point_m{};
  double force_n = 0;  // What it would have had to bear.
  double torque_nm = 0;
};

struct StepReport {
  std::vector<BrokenJoint> breaks;  // Whether or not their bodies have a category.
  std::vector<Contact> contacts;
  std::vector<TouchingPair> partings;
  std::vector<EntityId> falls;  // The actors that have just dropped by Tolerances::fall_m.
};

struct Tolerances {
  // A touch lasts until the gap is wider than this.
  double release_m = 0.005;
  // Trackers jitter, so a body that one moves must stay further off, and for a while.
  double tracked_release_m = 0.02;
  double tracked_release_s = 0.1;
  double fall_m = 0.05;
};

// Whether a normal is within 45 degrees of `up`.
constexpr bool IsOnTop(Vec3 normal, Vec3 up = kUp) { return Dot(normal, up) > 0.7071; }

}  // namespace afield
