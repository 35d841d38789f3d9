#pragma once

#include <map>
#include <vector>

#include "afield/simulation.h"
#include "io/devices/guns/haptic_output.h"

namespace afield {

// Plays a game's haptic pulses on the devices of a live run, each pulse once.
class HapticPlayer {
 public:
  // A device gets its role's pulses, and one whose role is the head gets all of its player's. For
  // devices, player 1 stands for `own_player`. The outputs must outlive this.
  HapticPlayer(const std::vector<HapticOutput*>& outputs, int own_player);

  // Starts those that have fallen due. What is left of a late one is played.
  void Update(const Simulation& simulation);

 private:
  struct Holder {
    std::vector<HapticOutput*> outputs;
    std::vector<HapticPulse> begun;
  };

  std::map<int, Holder> holders_;  // By player.
  Scene scene_;
  Tick ticks_ = 0;
};

}  // namespace afield
