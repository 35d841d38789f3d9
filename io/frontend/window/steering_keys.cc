#include "io/frontend/window/steering_keys.h"

#include <SDL.h>

#include <algorithm>

namespace afield::frontend {

void SteeringKeys::Take(const SDL_Event& event) {
  if (event.type == SDL_KEYDOWN) down_.insert(event.key.keysym.scancode);
  if (event.type == SDL_KEYUP) down_.erase(event.key.keysym.scancode);
}

void Gaze::Turn(double left_rad, double up_rad) {
  yaw_rad = WrapAngle(yaw_rad + left_rad);
  pitch_rad = std::clamp(pitch_rad + up_rad, Radians(-89), Radians(89));
}

}  // namespace afield::frontend
