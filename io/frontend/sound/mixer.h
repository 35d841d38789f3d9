// Turns a scene's sounds into samples, for a Loudspeaker or a film.
#pragma once

#include <array>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "afield/scene.h"
#include "afield/sound.h"

namespace afield::frontend {

// Plays a scene's sounds to two ears: fainter with distance, and fainter and later in the far ear.
class Mixer {
 public:
  // The program's sounds must outlive it.
  explicit Mixer(std::span<const Sound> own = {}) : own_(own) {}

  // Starts each sound that is new and was made at about `now`. Sounds stay put as the head moves.
  void Hear(std::span<const SceneSound> sounds, const Pose& world_from_head, Time now);
  // The next stretch of sound, left and right in turn, at kSoundRateHz.
  void Mix(std::span<float> samples);

 private:
  struct Voice {
    const std::vector<float>* wave = nullptr;
    std::optional<Vec3> position_m{};
    std::array<size_t, 2> delays{};  // In samples.
    std::array<float, 2> gains{};
    size_t played = 0;
  };

  void Start(const SceneSound& sound);
  std::array<float, 2> GainsOf(const Voice& voice) const;

  std::span<const Sound> own_;
  std::map<std::string, std::vector<float>> waves_;
  std::vector<SceneSound> known_;
  std::vector<Voice> voices_;
  Pose head_from_world_;
};

}  // namespace afield::frontend
