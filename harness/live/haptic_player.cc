#include "harness/live/haptic_player.h"

#include <algorithm>
#include <utility>

namespace afield {

HapticPlayer::HapticPlayer(const std::vector<HapticOutput*>& outputs, int own_player) {
  for (HapticOutput* output : outputs) {
    const int player = output->role().player;
    holders_[player == 1 ? own_player : player].outputs.push_back(output);
  }
}

void HapticPlayer::Update(const Simulation& simulation) {
  if (std::exchange(ticks_, simulation.ticks()) == simulation.ticks()) return;
  const Time now = simulation.world().now();
  for (auto& [player, holder] : holders_) {
    std::erase_if(holder.begun, [now](const HapticPulse& p) { return p.start + p.length <= now; });
    simulation.Present({player}, scene_);
    for (const HapticPulse& pulse : scene_.haptics) {
      const Duration left = pulse.start + pulse.length - now;
      if (pulse.role.player != player || pulse.start > now || left <= Duration{}) continue;
      const auto same = [&pulse](const HapticPulse& other) {
        return other.role == pulse.role && other.start == pulse.start &&
               other.length == pulse.length;
      };
      if (std::any_of(holder.begun.begin(), holder.begun.end(), same)) continue;
      holder.begun.push_back(pulse);
      for (HapticOutput* output : holder.outputs) {
        const std::string& part = output->role().part;
        if (part == pulse.role.part || part == "head") output->Play({left, pulse.strength});
      }
    }
  }
}

}  // namespace afield
