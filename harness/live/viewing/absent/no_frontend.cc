// Takes the frontend's place in a build that has none.
#include "harness/live/viewing/game_window.h"
#include "harness/live/viewing/playback_options.h"

namespace afield {
namespace {

absl::Status NoFrontend() {
  return absl::UnavailableError(
      "this afield was built without its frontend, so it cannot draw. Build it with "
      "-DAFIELD_FRONTEND=ON.");
}

}  // namespace

absl::StatusOr<std::unique_ptr<GameWindow>> GameWindow::Open(const Program& /*program*/,
                                                             const ViewOptions& /*options*/,
                                                             const RunSetup& /*setup*/,
                                                             bool /*has_camera*/,
                                                             const Warn& /*warn*/, int /*player*/) {
  return NoFrontend();
}

absl::StatusOr<Verdict> RenderTrace(const Invocation& /*call*/, const RenderOptions& /*options*/) {
  return NoFrontend();
}

absl::StatusOr<Verdict> WatchTrace(const Invocation& /*call*/, const WatchOptions& /*options*/) {
  return NoFrontend();
}

}  // namespace afield
