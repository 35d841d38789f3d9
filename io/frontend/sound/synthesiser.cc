#include "io/frontend/sound/synthesiser.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "afield/math.h"

namespace afield::frontend {
namespace {

constexpr auto kCommonSounds = std::to_array<Sound>({
    {"explosion", 1, 75, 25, 0.2, 0.7, 550, 0, 1},
    {"pickup", 0.25, 660, 1500, 0.15, 0, 4000, 16, 0.5},
    {"door", 0.9, 60, 85, 0.9, 0.4, 400, 18, 0.6},
    {"button", 0.1, 880, 870, 0.3, 0.1, 4000, 0, 0.5},
});

Sound RecipeFor(std::string_view sound, std::span<const Sound> own) {
  for (const std::span<const Sound> table : {own, std::span<const Sound>(kCommonSounds)}) {
    for (const Sound& recipe : table) {
      if (recipe.name == sound) return recipe;
    }
  }
  unsigned semitones = 0;
  for (const char letter : sound) semitones = semitones * 31 + static_cast<unsigned char>(letter);
  const double pitch_hz = 330 * std::exp2(semitones % 24 / 12.0);
  return {sound, 0.4, pitch_hz, pitch_hz, 0.1};
}

}  // namespace

std::vector<float> Synthesise(std::string_view sound, std::span<const Sound> own) {
  constexpr double kLongestS = 60;
  constexpr double kOnsetS = 0.003;
  const Sound recipe = RecipeFor(sound, own);
  const double smoothing = 1 - std::exp(-2 * kPi * recipe.noise_hz / kSoundRateHz);
  std::vector<float> wave(
      static_cast<size_t>(std::clamp(recipe.length_s, 0.0, kLongestS) * kSoundRateHz));
  std::minstd_rand random;
  double turns = 0;
  double hiss = 0;
  for (size_t i = 0; i < wave.size(); ++i) {
    const double time_s = static_cast<double>(i) / kSoundRateHz;
    const double done = time_s / recipe.length_s;
    turns += recipe.from_hz * std::pow(recipe.to_hz / recipe.from_hz, done) / kSoundRateHz;
    const double tone =
        std::lerp(std::sin(2 * kPi * turns), 2 * (turns - std::floor(turns)) - 1, recipe.rasp);
    hiss += smoothing * (2 * static_cast<double>(random()) / std::minstd_rand::max() - 1 - hiss);
    const double envelope = std::min(time_s / kOnsetS, 1.0) * (1 - done) * (1 - done) *
                            (0.6 + 0.4 * std::cos(2 * kPi * recipe.tremble_hz * time_s));
    const double mixed = std::lerp(tone, hiss / std::sqrt(smoothing) * 2, recipe.noise);
    wave[i] = static_cast<float>(std::tanh(1.5 * mixed) * envelope * recipe.loudness);
  }
  return wave;
}

}  // namespace afield::frontend
