#include "absl/strings/str_split.h"
#include "afield/text.h"
#include "core/base/number_text.h"
#include "harness/live/viewing/playback_options.h"

namespace afield {
namespace {

absl::Status ParsePoint(const std::string& text, std::optional<Vec3>& point_m) {
  const std::vector<std::string> parts = absl::StrSplit(text, ',');
  Vec3 read_m;
  if (parts.size() != 3 || !ParseInto(parts[0], read_m.x) || !ParseInto(parts[1], read_m.y) ||
      !ParseInto(parts[2], read_m.z) || !(Length(read_m) < 1e6)) {
    return BadInput("\"", text, "\" is not a point. Give X,Y,Z in metres, such as 0,-5,2.");
  }
  point_m = read_m;
  return absl::OkStatus();
}

void DeclarePlaybackFlags(Flags& flags, PlaybackOptions& options, std::string at_help) {
  flags.Trace(options.trace);
  flags.Number("--at", "S", kRunSeconds, options.at_s, std::move(at_help));
  DeclareViewFlags(flags, options.view);
  flags.Text("--video", "FILE", options.video, "A video or picture of the real world.");
  flags.Number("--video-offset", "S", {-kRunSeconds.max, kRunSeconds.max}, options.video_offset_s,
               "The time in the video at which the run begins.");
  flags.Integer("--player", {0, kMaxPlayers}, options.player,
                "Whose eyes to look through, or 0 for a view of the whole scene.");
  flags.Custom("--eye", "X,Y,Z", "Look from this point instead.",
               [&options](const std::string& text) { return ParsePoint(text, options.eye_m); });
  flags.Custom("--look-at", "X,Y,Z", "What --eye looks at.",
               [&options](const std::string& text) { return ParsePoint(text, options.look_at_m); });
  flags.Switch("--hit-shapes", options.hit_shapes, "Show the shapes that shots can hit.");
  flags.Switch("--poses", options.poses, "Show raw positions in orange, and fused ones in blue.");
  flags.Texts("--watch", "GLOB", options.watched,
              "Show these fields of the state, such as game.score.");
}

class RenderCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    DeclarePlaybackFlags(flags, options_.playback,
                         "The picture's time, by default halfway; or the film's start.");
    flags.Writes("FILE", options_.output, "The picture (.png) or film (.mp4) to write.");
    flags.Number("--from", "S", kRunSeconds, options_.playback.at_s, "The same as --at.");
    flags.Number("--to", "S", kRunSeconds, options_.to_s, "The film's end. Default: the run's.");
    flags.Number("--fps", "N", {1, 240}, options_.frames_per_second,
                 "The film's frame rate. Default: 30.");
  }
  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    return RenderTrace(call, options_);
  }

 private:
  RenderOptions options_;
};

class ViewCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    DeclarePlaybackFlags(flags, options_.playback, "The time to start from.");
    flags.Number("--speed", "X", {1.0 / 16, 64}, options_.speed, "How fast to play.");
    flags.Switch("--paused", options_.paused, "Start paused.");
    flags.Switch("--once", options_.once, "Close the window at the trace's end.");
  }
  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    return WatchTrace(call, options_);
  }

 private:
  WatchOptions options_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeRenderCommand() { return std::make_unique<RenderCommand>(); }
std::unique_ptr<Subcommand> MakeViewCommand() { return std::make_unique<ViewCommand>(); }

}  // namespace afield
