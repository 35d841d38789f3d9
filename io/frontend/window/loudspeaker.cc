#include "io/frontend/window/loudspeaker.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/frontend/sound/synthesiser.h"
#include "io/frontend/window/sdl_library.h"

namespace afield::frontend {
namespace {

void IgnoreComplaint(const char* /*file*/, int /*line*/, const char* /*function*/, int /*error*/,
                     const char* /*format*/, ...) {}

// Where there is no sound card, ALSA would print a page of its own on the way to saying so.
void HushAlsa() {
  using Handler = void (*)(const char*, int, const char*, int, const char*, ...);
  void* set = FindInSdl("snd_lib_error_set_handler");
  if (set == nullptr) return;
  reinterpret_cast<int (*)(Handler)>(set)(IgnoreComplaint);
}

}  // namespace

absl::StatusOr<std::unique_ptr<Loudspeaker>> Loudspeaker::Open(std::span<const Sound> sounds) {
  const auto failure = [] {
    return absl::UnavailableError(Cat("there is no sound device (", AFIELD_SDL(GetError)(), ")."));
  };
  AFIELD_RETURN_IF_ERROR(CheckSdlLibrary());
  HushAlsa();
  if (AFIELD_SDL(InitSubSystem)(SDL_INIT_AUDIO) != 0) return failure();
  std::unique_ptr<Loudspeaker> loudspeaker(new Loudspeaker(sounds));
  SDL_AudioSpec wanted{};
  wanted.freq = kSoundRateHz;
  wanted.format = AUDIO_F32SYS;
  wanted.channels = 2;
  wanted.samples = 512;
  wanted.userdata = &loudspeaker->mixer_;
  wanted.callback = [](void* mixer, Uint8* bytes, int count) {
    static_cast<Mixer*>(mixer)->Mix(
        {reinterpret_cast<float*>(bytes), static_cast<size_t>(count) / sizeof(float)});
  };
  loudspeaker->device_ = AFIELD_SDL(OpenAudioDevice)(nullptr, 0, &wanted, nullptr, 0);
  if (loudspeaker->device_ == 0) return failure();
  AFIELD_SDL(PauseAudioDevice)(loudspeaker->device_, 0);
  return loudspeaker;
}

Loudspeaker::~Loudspeaker() {
  if (device_ != 0) AFIELD_SDL(CloseAudioDevice)(device_);
  AFIELD_SDL(QuitSubSystem)(SDL_INIT_AUDIO);
}

void Loudspeaker::Hear(std::span<const SceneSound> sounds, const Pose& world_from_head, Time now) {
  AFIELD_SDL(LockAudioDevice)(device_);
  mixer_.Hear(sounds, world_from_head, now);
  AFIELD_SDL(UnlockAudioDevice)(device_);
}

}  // namespace afield::frontend
