// The sounds that a scene names. They are synthesised, so a game needs no sound files.
#pragma once

#include <string_view>

namespace afield::frontend {

// A gliding tone and a hiss, which die away together.
struct Sound {
  std::string_view name;
  double length_s = 0.4;
  double from_hz = 440;
  double to_hz = 440;
  double rasp = 0;         // From a pure tone, 0, to a sawtooth, 1.
  double noise = 0;        // The hiss's share.
  double noise_hz = 4000;  // Above which it is muffled.
  double tremble_hz = 0;
  double loudness = 0.7;
};

}  // namespace afield::frontend
