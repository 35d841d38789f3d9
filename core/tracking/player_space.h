#pragma once

#include <optional>

#include "afield/tracking.h"
#include "core/tracking/time_series.h"

namespace afield {

// Where one player's real frame lies in the world, from some time on.
struct Placement {
  Time time;
  PlaySpace space;
  Pose space_from_real;

  Vec3 FromSpace(Vec3 point_m) const { return space.world_from_space * (point_m * space.scale); }
  Vec3 ToWorld(Vec3 real_m) const { return FromSpace(space_from_real * real_m); }
  Vec3 ToReal(Vec3 world_m) const {
    return Inverse(space_from_real) * (Inverse(space.world_from_space) * world_m / space.scale);
  }
  Quat rotation() const { return space.world_from_space.orientation * space_from_real.orientation; }

  void Visit(StateVisitor& state);
};

// A player's play space, and the corrections that lie between it and their sensors.
class PlayerSpace {
 public:
  PlayerSpace() : PlayerSpace(PlaySpace{}) {}
  explicit PlayerSpace(const PlaySpace& space) : space_(space) { Place({-1}, {}); }

  // Each of these three shows in the placement from the next Place.
  // A space that is not finite, or absurd, is ignored.
  void Set(const PlaySpace& space);
  // Puts a head that is at `position_m` in the world over the space's origin, and turns it.
  void Recentre(Vec3 position_m, double turn_rad);
  // Says where markers show a drifting tracker's frame to be: turned by `yaw_rad`, and with its
  // point `tracked_m` at `surveyed_m`.
  void Survey(Time now, double yaw_rad, Vec3 tracked_m, Vec3 surveyed_m);

  // Once a tick, moves a little towards what the survey shows.
  void Ease(Time now, double tick_s);
  // Fixes the placement for the tick that began at `since`.
  void Place(Time since, const Pose& start_from_real);

  const PlaySpace& space() const { return space_; }
  const Placement& At(Time when) const { return history_.Around(when).before; }

  void Visit(StateVisitor& state);

 private:
  PlaySpace space_;
  Pose centring_;
  Pose survey_;
  Pose survey_target_;
  std::optional<Time> surveyed_;
  int surveys_ = 0;  // In the present run of them.
  TimeSeries<Placement> history_;
};

bool IsSameSpace(const PlaySpace& a, const PlaySpace& b);
void Visit(StateVisitor& state, PlaySpace& space);

}  // namespace afield
