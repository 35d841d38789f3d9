#include "io/frontend/window/sdl_library.h"

#include <dlfcn.h>

namespace afield::frontend {
namespace {

void* SdlHandle() {
  static void* const kHandle = dlopen("libSDL2-2.0.so.0", RTLD_LAZY | RTLD_LOCAL);
  return kHandle;
}

}  // namespace

void* FindInSdl(const char* function) {
  return SdlHandle() == nullptr ? nullptr : dlsym(SdlHandle(), function);
}

absl::Status CheckSdlLibrary() {
  // This is the newest of the functions that are used.
  if (AFIELD_SDL(GameControllerRumble) != nullptr) return absl::OkStatus();
  return absl::UnavailableError(
      "a window needs SDL 2.0.9 or later. Install it, as with `apt-get install libsdl2-2.0-0`.");
}

}  // namespace afield::frontend
