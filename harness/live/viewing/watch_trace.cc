#include <chrono>
#include <thread>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/live/viewing/playback.h"
#include "io/frontend/window/playback_controls.h"
#include "io/frontend/window/window.h"

namespace afield {
namespace {

using SteadyClock = std::chrono::steady_clock;

// For a display that does not pace its own frames.
constexpr auto kShortestFrame = std::chrono::milliseconds(8);
constexpr auto kHintShown = std::chrono::seconds(4);

absl::Status Watch(Playback& playback, frontend::Window& window,
                   frontend::PlaybackControls& controls, bool once) {
  const std::unique_ptr<frontend::Renderer> renderer = playback.MakeRenderer();
  const frontend::Watching& watching = controls.watching();
  const SteadyClock::time_point began = SteadyClock::now();
  for (SteadyClock::time_point last = began; !window.closed();) {
    const Showing showing{watching.free_camera ? watching.free_camera : playback.showing().camera,
                          watching.hit_shapes, watching.poses};
    AFIELD_ASSIGN_OR_RETURN(frontend::Snapshot snapshot,
                            playback.SnapshotAt(watching.time, showing));
    snapshot.readout.caption = controls.Caption();
    snapshot.readout.progress = watching.time.seconds() / playback.end().seconds();
    if (last - began < kHintShown) snapshot.readout.notice = "F1 shows the keys";
    snapshot.readout.bookmarks = controls.BookmarkPlaces();
    if (std::string notice = controls.BookmarkNotice(); !notice.empty()) {
      snapshot.readout.notice = std::move(notice);
    }
    if (watching.help) snapshot.readout.notice = frontend::PlaybackControls::kHelp;
    renderer->look().outline = watching.outline;
    renderer->look().hud = watching.hud || watching.help;
    playback.ShowVideo(watching.time, *renderer);
    window.Show(*renderer, snapshot);
    if (once && watching.time >= playback.end()) break;

    std::this_thread::sleep_until(last + kShortestFrame);
    const SteadyClock::time_point now = SteadyClock::now();
    controls.Advance({std::chrono::nanoseconds(now - last).count()},
                     snapshot.viewpoint.world_from_head);
    last = now;
    window.Pump([&controls](const SDL_Event& event) { controls.Take(event); });
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Verdict> WatchTrace(const Invocation& call, const WatchOptions& options) {
  AFIELD_ASSIGN_OR_RETURN(Playback playback,
                          Playback::Open(call.games, options.playback, call.console.warner()));
  const auto window = frontend::Window::Open(
      {Cat("afield: ", options.playback.trace), playback.size(),
       playback.look().display.stereo == frontend::Stereo::kQuadBuffer, playback.sounds()},
      call.console.warner());
  if (absl::IsUnavailable(window.status())) {
    return BadInput(window.status().message(), " `", call.program,
                    " render` draws pictures and films without a window.");
  }
  AFIELD_RETURN_IF_ERROR(window.status());
  const frontend::Watching start{.time = Time{} + Seconds(options.playback.at_s.value_or(0)),
                                 .paused = options.paused,
                                 .speed = options.speed,
                                 .hit_shapes = options.playback.hit_shapes,
                                 .poses = options.playback.poses,
                                 .outline = playback.look().outline,
                                 .hud = playback.look().hud};
  frontend::PlaybackControls controls(start, playback.rate(), playback.end(), playback.bookmarks());
  AFIELD_RETURN_IF_ERROR(Watch(playback, **window, controls, options.once));
  const double stopped_s = controls.watching().time.seconds();
  call.console.Say(Cat("Stopped at ", stopped_s, " s."));
  call.console.Result(Value::Object{{"ok", true}, {"t_s", stopped_s}});
  return Verdict::kPassed;
}

}  // namespace afield
