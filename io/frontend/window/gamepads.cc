#include "io/frontend/window/gamepads.h"

#include <algorithm>

#include "io/frontend/window/sdl_library.h"

namespace afield::frontend {
namespace {

// SDL's axes are positive rightward and downward, and ours the other way.
double Deflection(SDL_GameController* pad, SDL_GameControllerAxis axis) {
  constexpr double kDeadZone = 0.15;
  const double value =
      std::clamp(AFIELD_SDL(GameControllerGetAxis)(pad, axis) / -32767.0, -1.0, 1.0);
  return (value - std::clamp(value, -kDeadZone, kDeadZone)) / (1 - kDeadZone);
}

}  // namespace

Gamepads::Gamepads()
    : started_(CheckSdlLibrary().ok() && AFIELD_SDL(InitSubSystem)(SDL_INIT_GAMECONTROLLER) == 0) {}

Gamepads::~Gamepads() {
  for (SDL_GameController* pad : pads_) AFIELD_SDL(GameControllerClose)(pad);
  if (started_) AFIELD_SDL(QuitSubSystem)(SDL_INIT_GAMECONTROLLER);
}

void Gamepads::Take(const SDL_Event& event) {
  if (event.type == SDL_CONTROLLERDEVICEADDED) {
    SDL_GameController* pad = AFIELD_SDL(GameControllerOpen)(event.cdevice.which);
    if (pad != nullptr && std::count(pads_.begin(), pads_.end(), pad) == 0) pads_.push_back(pad);
  } else if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
    SDL_GameController* pad = AFIELD_SDL(GameControllerFromInstanceID)(event.cdevice.which);
    if (std::erase(pads_, pad) > 0) AFIELD_SDL(GameControllerClose)(pad);
  }
}

Gamepads::Sticks Gamepads::sticks() const {
  Sticks sticks;
  for (SDL_GameController* pad : pads_) {
    sticks.forward += Deflection(pad, SDL_CONTROLLER_AXIS_LEFTY);
    sticks.left += Deflection(pad, SDL_CONTROLLER_AXIS_LEFTX);
    sticks.look_up += Deflection(pad, SDL_CONTROLLER_AXIS_RIGHTY);
    sticks.look_left += Deflection(pad, SDL_CONTROLLER_AXIS_RIGHTX);
  }
  return sticks;
}

void Gamepads::Rumble(std::span<const HapticPulse> pulses, Time now) {
  for (const HapticPulse& pulse : pulses) {
    if (pulse.start <= rumbled_until_ || pulse.start > now) continue;
    const auto strength = static_cast<Uint16>(std::clamp(pulse.strength, 0.0, 1.0) * 0xFFFF);
    const auto length_ms = static_cast<Uint32>(std::clamp(pulse.length.seconds(), 0.0, 5.0) * 1000);
    for (SDL_GameController* pad : pads_)
      AFIELD_SDL(GameControllerRumble)(pad, strength, strength, length_ms);
  }
  rumbled_until_ = now;
}

}  // namespace afield::frontend
