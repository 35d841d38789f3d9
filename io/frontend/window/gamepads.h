// Sticks and rumble through SDL, for DesktopControls.
#pragma once

#include <span>
#include <vector>

#include "afield/scene.h"

union SDL_Event;
struct _SDL_GameController;  // NOLINT(readability-identifier-naming): SDL's own name.

namespace afield::frontend {

// Every gamepad that is plugged in, now or later, as if they were one.
class Gamepads {
 public:
  // Each from -1 to 1, and 0 near the middle.
  struct Sticks {
    double forward = 0;
    double left = 0;
    double look_left = 0;
    double look_up = 0;
  };

  Gamepads();
  Gamepads(const Gamepads&) = delete;
  Gamepads& operator=(const Gamepads&) = delete;
  ~Gamepads();

  // Opens and closes them as they come and go.
  void Take(const SDL_Event& event);
  Sticks sticks() const;
  // Starts each pulse that has fallen due since the last call.
  void Rumble(std::span<const HapticPulse> pulses, Time now);

 private:
  bool started_;
  std::vector<_SDL_GameController*> pads_;
  Time rumbled_until_{};
};

}  // namespace afield::frontend
