// Client-side prediction: a player sees their own head and gun move without waiting for the server.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "afield/simulation.h"

namespace afield {

class Tracker;

// Where a client's own player is, by samples that the server has not yet sent back. They go through
// a tracker of their own, with the same rig and filters, and are placed in the shared world's play
// space. So they agree with World::PoseAsSeen on the server, and change nothing in the simulation.
class OwnPoses {
 public:
  // The simulation, which was made from that setup, must outlive it.
  OwnPoses(const Simulation& simulation, const RunSetup& setup, int player);
  OwnPoses(const OwnPoses&) = delete;
  OwnPoses& operator=(const OwnPoses&) = delete;
  ~OwnPoses();

  // Call it after the simulation has been stepped, with the samples since the last call. They are
  // numbered as one Source's, and they and `now` are on the clock by which the world is shown.
  void Take(std::span<const Sample> samples, Time now);

  // On a screen that shows the world of `seen`. Missing while no sample has measured this player.
  std::optional<TrackedPose> PoseOf(const Role& role, Time when, Time seen) const;
  // Those in the last Take.
  std::span<const Action> actions() const { return actions_; }

 private:
  const Simulation& simulation_;
  int player_;
  std::unique_ptr<Tracker> tracker_;
  Tick tick_ = 0;
  std::vector<Action> actions_;
};

// Where a weapon is sighted from. One whose position is not tracked is held to the eye.
inline Pose SightOf(const TrackedPose& weapon, const TrackedPose& head) {
  return {(weapon.has_position ? weapon : head).world_from_body.position_m,
          weapon.world_from_body.orientation};
}

}  // namespace afield
