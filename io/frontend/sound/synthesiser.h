// Makes the wave of a Sound, once, for the Mixer.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "afield/sound.h"

namespace afield::frontend {

inline constexpr int kSoundRateHz = 44100;

// One channel, within -1 to 1. A name that has no recipe gets a chime of its own pitch.
std::vector<float> Synthesise(std::string_view sound, std::span<const Sound> own = {});

}  // namespace afield::frontend
