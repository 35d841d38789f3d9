#include "io/frontend/sound/mixer.h"

#include <algorithm>
#include <cmath>

#include "io/frontend/sound/synthesiser.h"

namespace afield::frontend {
namespace {

constexpr size_t kMostVoices = 32;
// After a seek, older sounds than this are not caught up on.
constexpr Duration kStale = Milliseconds(250);
constexpr double kFullLoudnessM = 4;
constexpr double kEarToEarS = 0.0006;

// From -1 on the right to 1 on the left. What is as near as one's own gun is drawn to the middle.
double SideOf(Vec3 from_head_m) { return from_head_m.y / std::max(Length(from_head_m), 1.0); }

}  // namespace

void Mixer::Hear(std::span<const SceneSound> sounds, const Pose& world_from_head, Time now) {
  head_from_world_ = Inverse(world_from_head);
  for (const SceneSound& sound : sounds) {
    const bool known = std::any_of(known_.begin(), known_.end(), [&](const SceneSound& old) {
      return old.start == sound.start && old.sound == sound.sound &&
             old.position_m == sound.position_m;
    });
    if (!known && now - sound.start < kStale) Start(sound);
  }
  known_.assign(sounds.begin(), sounds.end());
}

void Mixer::Start(const SceneSound& sound) {
  if (!IsFinite(sound.position_m.value_or(Vec3{}))) return;
  std::vector<float>& wave = waves_[sound.sound];
  if (wave.empty()) wave = Synthesise(sound.sound, own_);
  Voice voice{&wave, sound.position_m};
  const double side = sound.position_m ? SideOf(head_from_world_ * *sound.position_m) : 0;
  voice.delays[side > 0 ? 1 : 0] = static_cast<size_t>(std::abs(side) * kEarToEarS * kSoundRateHz);
  voice.gains = GainsOf(voice);
  if (voices_.size() == kMostVoices) voices_.erase(voices_.begin());
  voices_.push_back(voice);
}

std::array<float, 2> Mixer::GainsOf(const Voice& voice) const {
  const Vec3 from_head_m = voice.position_m ? head_from_world_ * *voice.position_m : Vec3{};
  const double gain = kFullLoudnessM / std::max(Length(from_head_m), kFullLoudnessM);
  const double pan_rad = kPi / 4 * (1 - 0.75 * SideOf(from_head_m));
  return {static_cast<float>(gain * std::cos(pan_rad)),
          static_cast<float>(gain * std::sin(pan_rad))};
}

void Mixer::Mix(std::span<float> samples) {
  // Gains glide to their marks, since a step would click.
  constexpr float kGlide = 0.002F;
  std::fill(samples.begin(), samples.end(), 0.0F);
  for (Voice& voice : voices_) {
    const std::array<float, 2> marks = GainsOf(voice);
    for (size_t i = 0; i < samples.size(); ++i) {
      const size_t ear = i % 2;
      const size_t at = voice.played + i / 2;
      voice.gains[ear] += kGlide * (marks[ear] - voice.gains[ear]);
      if (at < voice.delays[ear] || at - voice.delays[ear] >= voice.wave->size()) continue;
      samples[i] += voice.gains[ear] * (*voice.wave)[at - voice.delays[ear]];
    }
    voice.played += samples.size() / 2;
  }
  std::erase_if(voices_, [](const Voice& voice) { return voice.played > voice.wave->size(); });
  for (float& sample : samples) sample = std::tanh(sample);
}

}  // namespace afield::frontend
