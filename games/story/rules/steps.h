// Carrying out one action: getting there, saying its lines, and having its effect.
#pragma once

#include <string_view>

#include "state.h"

namespace afield::story {

struct Attempt {
  bool done = false;
  std::string_view failure{};  // The reason, if it has failed.
  EntityId obstacle{};         // The prop or the person that it failed over.
};

// One beat's worth of the action.
Attempt CarryOut(const Play& play, size_t index, const Step& step);

// Stops the actor's present action, and lets its partner go.
void EndAction(const Play& play, size_t index);

void SetGesture(const Play& play, Actor& actor, Gesture gesture);

}  // namespace afield::story
