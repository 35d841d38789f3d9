// Players' shots, as any game's events tell of them. docs/robustness.md lists the fields.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "afield/event.h"
#include "afield/role.h"
#include "afield/time.h"

namespace afield {

// From `fired`.
struct ShotLaunch {
  Time time{};
  Role role{};  // The one that aimed.
  std::string weapon{};
  Vec3 from_m{};
  Vec3 direction{};  // Of unit length, or zero if the event does not say where the shot went.
  double range_m = 0;
  double radius_m = 0;
  Duration rewind{};
  int pellets = 1;
  double spread_across = 0;
  double spread_up = 0;
  std::optional<Vec3> velocity_mps{};  // Only for a projectile.
  double gravity_mps2 = 0;
  double blast_m = 0;

  bool placed() const { return direction != Vec3{}; }
};

// A `shot_hit` or `shot_missed`, with the `fired` that it answers.
struct PlayerShot {
  ShotLaunch launch{};
  Time ended{};
  bool landed = false;
  Participant shooter{};
  Participant target{};  // After a miss, the nearest one, if there was any.
  std::optional<Vec3> point_m{};
  std::optional<double> distance_m{};  // To the target.
};

// The number in "player2", which only the engine's players may be called.
std::optional<int> PlayerNumberOf(const Participant& participant);
// A field that holds a finite number, whole or not.
std::optional<double> NumberField(const Event& event, std::string_view field);
std::optional<Vec3> VectorField(const Event& event, std::string_view field);
// Empty if there is no such text.
std::string TextField(const Event& event, std::string_view field);

// Pairs each shot's end with its launch.
class ShotPairer {
 public:
  // Takes every event in order, with the end of its tick. Returns the shot that it ends, if any.
  std::optional<PlayerShot> Take(Time time, const Event& event);

 private:
  // By player and number.
  std::map<std::pair<int, int64_t>, ShotLaunch> in_flight_;
};

}  // namespace afield
