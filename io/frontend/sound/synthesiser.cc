#include "io/frontend/sound/synthesiser.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <random>

#include "afield/math.h"

namespace afield::frontend {
namespace {

// A gliding tone and a hiss, which die away together.
struct Recipe {
  std::string_view sound;
  double length_s;
  double from_hz;
  double to_hz;
  double rasp = 0;         // From a pure tone, 0, to a sawtooth, 1.
  double noise = 0;        // The hiss's share.
  double noise_hz = 4000;  // Above which it is muffled.
  double tremble_hz = 0;
  double loudness = 0.7;
};

constexpr auto kRecipes = std::to_array<Recipe>({
    {"axe", 0.2, 500, 200, 0, 0.9, 1500, 0, 0.5},
    {"shotgun", 0.35, 170, 45, 0.2, 0.7, 3500, 0, 0.9},
    {"super_shotgun", 0.55, 130, 35, 0.3, 0.7, 2400, 0, 1},
    {"nailgun", 0.09, 1100, 300, 0.6, 0.4, 6000, 0, 0.6},
    {"grenade_launcher", 0.22, 260, 70, 0, 0.2, 900, 0, 0.9},
    {"rocket_launcher", 0.8, 80, 190, 0.6, 0.75, 1800, 0, 0.9},
    {"explosion", 1, 75, 25, 0.2, 0.7, 550, 0, 1},
    {"rifle", 0.22, 240, 70, 0.3, 0.75, 5000},
    {"bite", 0.12, 700, 150, 0.8, 0.5},
    {"sword", 0.4, 2400, 2200, 0.1, 0.3, 9000, 0, 0.5},
    {"saw", 0.7, 95, 150, 1, 0.25, 3000, 32},
    {"bomb", 0.22, 220, 60, 0, 0.2, 900},
    {"lump", 0.25, 140, 330, 0.2, 0.4, 700, 24},
    {"bolt", 0.3, 1900, 250, 0.4},
    {"grunt", 0.35, 150, 105, 0.9, 0.15, 1500},
    {"dog", 0.45, 420, 250, 0.9, 0.25, 2000, 7},
    {"knight", 0.45, 190, 290, 0.7, 0.1},
    {"ogre", 0.9, 90, 55, 1, 0.25, 700, 21},
    {"zombie", 0.95, 135, 85, 0.6, 0.15, 900, 6},
    {"enforcer", 0.4, 520, 780, 0.5, 0, 4000, 14},
    {"pain", 0.22, 330, 170, 0.7, 0.15},
    {"death", 0.8, 300, 50, 0.8, 0.2, 1200, 11},
    {"pickup", 0.25, 660, 1500, 0.15, 0, 4000, 16, 0.5},
    {"door", 0.9, 60, 85, 0.9, 0.4, 400, 18, 0.6},
    {"button", 0.1, 880, 870, 0.3, 0.1, 4000, 0, 0.5},
});

Recipe RecipeFor(std::string_view sound) {
  for (const Recipe& recipe : kRecipes) {
    if (recipe.sound == sound) return recipe;
  }
  unsigned semitones = 0;
  for (const char letter : sound) semitones = semitones * 31 + static_cast<unsigned char>(letter);
  const double pitch_hz = 330 * std::exp2(semitones % 24 / 12.0);
  return {sound, 0.4, pitch_hz, pitch_hz, 0.1};
}

}  // namespace

std::vector<float> Synthesise(std::string_view sound) {
  constexpr double kOnsetS = 0.003;
  const Recipe recipe = RecipeFor(sound);
  const double smoothing = 1 - std::exp(-2 * kPi * recipe.noise_hz / kSoundRateHz);
  std::vector<float> wave(static_cast<size_t>(recipe.length_s * kSoundRateHz));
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
