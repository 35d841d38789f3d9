// What `render` and `view` are asked to do.
#pragma once

#include <optional>
#include <string>

#include "harness/console/subcommand.h"
#include "harness/live/viewing/view_options.h"

namespace afield {

struct PlaybackOptions {
  std::string trace{};
  ViewOptions view{};
  std::optional<double> at_s{};
  std::string video{};
  double video_offset_s = 0;
  int64_t player = 1;
  std::optional<Vec3> eye_m{};
  std::optional<Vec3> look_at_m{};
  bool hit_shapes = false;
  bool poses = false;
  std::vector<std::string> watched{};
};

struct RenderOptions {
  PlaybackOptions playback{};
  Output output{};
  std::optional<double> to_s{};
  std::optional<double> frames_per_second{};
};

struct WatchOptions {
  PlaybackOptions playback{};
  double speed = 1;
  bool paused = false;
  bool once = false;
};

// In a build without the frontend, these say so.
absl::StatusOr<Verdict> RenderTrace(const Invocation& call, const RenderOptions& options);
absl::StatusOr<Verdict> WatchTrace(const Invocation& call, const WatchOptions& options);

}  // namespace afield
