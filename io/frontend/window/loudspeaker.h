// A Window's sound, through SDL.
#pragma once

#include <cstdint>
#include <memory>

#include "absl/status/statusor.h"
#include "io/frontend/sound/mixer.h"

namespace afield::frontend {

// A Mixer that plays to the default sound device, on that device's own thread.
class Loudspeaker {
 public:
  static absl::StatusOr<std::unique_ptr<Loudspeaker>> Open(std::span<const Sound> sounds);
  Loudspeaker(const Loudspeaker&) = delete;
  Loudspeaker& operator=(const Loudspeaker&) = delete;
  ~Loudspeaker();

  void Hear(std::span<const SceneSound> sounds, const Pose& world_from_head, Time now);

 private:
  explicit Loudspeaker(std::span<const Sound> sounds) : mixer_(sounds) {}

  Mixer mixer_;
  uint32_t device_ = 0;
};

}  // namespace afield::frontend
