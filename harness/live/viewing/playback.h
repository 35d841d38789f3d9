// A trace to be watched at any time, which `view` and `render` share.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "harness/live/viewing/overlays.h"
#include "harness/live/viewing/overview.h"
#include "harness/live/viewing/playback_options.h"
#include "harness/run/state_watch.h"
#include "harness/run/trace_run.h"
#include "io/devices/camera/recorded_camera.h"
#include "io/frontend/draw/renderer.h"
#include "io/video/video_file.h"

namespace afield {

struct Showing {
  std::optional<Pose> camera{};  // Instead of the player's eyes.
  bool hit_shapes = false;
  bool poses = false;
};

class Playback {
 public:
  // Warns of damage and of another revision. `games` must outlive it.
  static absl::StatusOr<Playback> Open(const GameCatalog& games, const PlaybackOptions& options,
                                       const Warn& warn);

  const frontend::Look& look() const { return look_; }
  PictureSize size() const { return size_; }
  std::span<const frontend::Sound> sounds() const { return games_->program().sounds; }
  TickRate rate() const { return trace_.header().rate; }
  Time end() const { return rate().StartOf(ticks_); }
  const TraceReader& trace() const { return trace_; }
  const std::vector<Bookmark>& bookmarks() const { return bookmarks_; }
  // What the options asked for.
  const Showing& showing() const { return showing_; }
  // An OpenGL context must be current.
  std::unique_ptr<frontend::Renderer> MakeRenderer() const;

  // It lasts until the next call.
  absl::StatusOr<frontend::Snapshot> SnapshotAt(Time time, const Showing& showing);
  void ShowVideo(Time time, frontend::Renderer& renderer);

 private:
  Playback(const GameCatalog& games, TraceReader trace)
      : games_(&games), trace_(std::move(trace)) {}
  absl::Status Prepare(const PlaybackOptions& options, const Warn& warn);
  absl::Status ChooseLook(const PlaybackOptions& options, const Warn& warn);
  absl::Status CheckPlayer() const;
  absl::Status Restart(Tick from);
  absl::Status GoTo(Time time);

  const GameCatalog* games_;
  TraceReader trace_;
  Tick ticks_ = 0;
  std::vector<Bookmark> bookmarks_;
  int player_ = 1;
  frontend::Look look_;
  PictureSize size_;
  Showing showing_;
  StateWatch watch_{{}};
  std::optional<VideoFile> video_;
  std::optional<RecordedCamera> camera_;
  Duration video_offset_;
  Overview overview_;
  std::unique_ptr<TraceRun> run_;
  std::unique_ptr<PoseTrails> trails_;
};

}  // namespace afield
