#pragma once

#include <optional>
#include <vector>

#include "afield/random.h"
#include "afield/world.h"
#include "harness/report/player_shots.h"

namespace afield {

// What tracking gets wrong about one shot, in the world frame.
struct ShotError {
  Vec3 muzzle_m{};
  Quat turn{};  // Of the aim, about the muzzle.
  Vec3 target_m{};
};

// Says whether a shot would have met its target if the aim or the target had been elsewhere. It
// refers to the world and to the shot, and is good only until the next step.
class ShotJudge {
 public:
  // Missing unless the shot, with no error, ends in this world as its events say that it did.
  static std::optional<ShotJudge> For(const World& world, const PlayerShot& shot);

  // `scatter` places the pellets.
  bool Lands(const ShotError& error, Random& scatter);

 private:
  // Where a shot stops.
  struct Impact {
    bool on_target = false;
    Vec3 point_m{};
  };

  ShotJudge(const World& world, const PlayerShot& shot, Time when);

  // Chooses how to follow the shot. False if no way of doing so gives the recorded result.
  bool FitToRecord();
  void Scatter(Random& scatter);
  bool AnyPelletLands(const ShotError& error) const;
  bool PelletLands(Vec3 direction, const ShotError& error) const;
  bool ProjectileLands(const ShotError& error) const;
  std::optional<Impact> Fly(const ShotError& error) const;
  std::optional<Impact> Follow(Cast cast, Vec3 target_error_m) const;
  std::optional<CastHit> MeetShapes(const Cast& cast, Vec3 target_error_m) const;
  bool BlastReaches(Vec3 centre_m, Vec3 target_error_m) const;

  const World* world_;
  const PlayerShot* shot_;
  Time when_;
  // The target's, in the world frame. Empty if it is a body.
  std::vector<HitCapsule> shapes_;
  // The one direction that is known to give the recorded result.
  Vec3 known_direction_;
  std::vector<Vec3> pellets_;
  // A projectile that ended away from its free flight has bounced, and only its end is known.
  bool bounced_ = false;
};

}  // namespace afield
