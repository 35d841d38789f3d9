// SDL is loaded when the first window opens. Linking it would load fifty libraries at the start of
// every command, which takes longer than a seek, and would make a headless machine install them.
#pragma once

#include <SDL.h>

#include "absl/status/status.h"

// One of SDL's functions, with its own type. Call it only if CheckSdlLibrary has passed.
#define AFIELD_SDL(name) \
  (reinterpret_cast<decltype(&SDL_##name)>(::afield::frontend::FindInSdl("SDL_" #name)))

namespace afield::frontend {

absl::Status CheckSdlLibrary();

// Looks in SDL and the libraries that it needs. Null if none has the function.
void* FindInSdl(const char* function);

}  // namespace afield::frontend
