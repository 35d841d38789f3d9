// The position that a game is shown. An estimate jumps at every fix; this follows it as a person
// could, with no step in position or velocity and at a bounded speed.
#pragma once

#include <optional>

#include "afield/math.h"
#include "afield/state.h"

namespace afield {

// Where the player is thought to be at the end of a tick.
struct Whereabouts {
  Vec3 position_m;
  Vec3 velocity_mps;
  double sigma_m = 0;
  bool standing = false;
  double fix_speed_mps = 0;  // How fast the fixes that are believed have lately been moving.
  std::optional<double> pace_mps{};  // The receiver's own speed, while it is under way.
  double pace_doubt_mps = 0;
};

class PathFollower {
 public:
  // Returns false if it had to leap: the first time, or because the estimate is too far away.
  bool Follow(const Whereabouts& estimate, double tick_s);
  // Shows how much a standing player's fixes wander, which is not to shake the world.
  void SeeFixMove(double distance_m, double elapsed_s);
  // The estimate has been out of reach, and the way back to it may be taken at a run.
  void Rejoin() { rejoining_ = true; }
  void Halt() { velocity_mps_ = {}; }

  Vec3 position_m() const { return position_m_.value_or(Vec3{}); }
  Vec3 velocity_mps() const { return velocity_mps_; }
  // How far it still has to go.
  double lag_m() const { return lag_m_; }

  void Visit(StateVisitor& state);

 private:
  Vec3 Hold(const Whereabouts& estimate);

  std::optional<Vec3> position_m_;
  Vec3 velocity_mps_;
  double lag_m_ = 0;
  bool rejoining_ = false;
  std::optional<Vec3> held_m_;
  double wander_mps_ = 0;
};

}  // namespace afield
