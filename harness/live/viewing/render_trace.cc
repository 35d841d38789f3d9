#include "absl/strings/match.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/live/viewing/playback.h"
#include "io/frontend/draw/offscreen.h"
#include "io/frontend/sound/mixer.h"
#include "io/frontend/sound/synthesiser.h"
#include "io/video/film_writer.h"
#include "io/xr/frame_files.h"

namespace afield {
namespace {

// A playback, and the means to draw it without a display.
class Studio {
 public:
  Studio(Playback& playback, std::unique_ptr<frontend::Offscreen> offscreen)
      : playback_(playback), offscreen_(std::move(offscreen)), renderer_(playback.MakeRenderer()) {}

  absl::StatusOr<Picture> PictureAt(Time time) {
    AFIELD_ASSIGN_OR_RETURN(const frontend::Snapshot snapshot,
                            playback_.SnapshotAt(time, playback_.showing()));
    playback_.ShowVideo(time, *renderer_);
    return offscreen_->Draw(*renderer_, snapshot);
  }

 private:
  Playback& playback_;
  std::unique_ptr<frontend::Offscreen> offscreen_;
  std::unique_ptr<frontend::Renderer> renderer_;
};

struct Reel {
  Time start{};
  int64_t frames = 1;
  double frames_per_second = 30;

  double SecondsTo(int64_t frame) const { return static_cast<double>(frame) / frames_per_second; }
  Time TimeOf(int64_t frame) const { return start + Seconds(SecondsTo(frame)); }
};

absl::Status RecordSound(Playback& playback, const Reel& reel, FilmWriter& film) {
  const auto samples_to = [&reel](int64_t frame) {
    return 2 * static_cast<size_t>(reel.SecondsTo(frame) * frontend::kSoundRateHz);
  };
  frontend::Mixer mixer(playback.sounds());
  std::vector<float> samples;
  for (int64_t frame = 0; frame < reel.frames; ++frame) {
    AFIELD_ASSIGN_OR_RETURN(const frontend::Snapshot snapshot,
                            playback.SnapshotAt(reel.TimeOf(frame), {playback.showing().camera}));
    mixer.Hear(snapshot.scene.sounds, snapshot.viewpoint.world_from_head, snapshot.time);
    samples.resize(samples_to(frame + 1) - samples_to(frame));
    mixer.Mix(samples);
    AFIELD_RETURN_IF_ERROR(film.AddSound(samples));
  }
  return absl::OkStatus();
}

absl::Status WriteFilm(Playback& playback, Studio& studio, const Reel& reel, Console& console,
                       OutputFile& file) {
  FilmWriter film(reel.frames_per_second, frontend::kSoundRateHz);
  AFIELD_RETURN_IF_ERROR(RecordSound(playback, reel, film));
  for (int64_t frame = 0; frame < reel.frames; ++frame) {
    console.Progress(Cat("Frame ", frame + 1, " of ", reel.frames));
    AFIELD_ASSIGN_OR_RETURN(const Picture picture, studio.PictureAt(reel.TimeOf(frame)));
    if (const absl::Status status = film.AddFrame(picture); !status.ok()) {
      return BadInput(file.path(), ": cannot be made: ", status.message());
    }
  }
  return film.Finish(file);
}

absl::StatusOr<Reel> ReelOf(const RenderOptions& options, const Playback& playback, bool film) {
  const double end_s = playback.end().seconds();
  const double start_s = std::min(options.playback.at_s.value_or(film ? 0 : end_s / 2), end_s);
  Reel reel{Time{} + Seconds(start_s)};
  if (!film) {
    if (!options.to_s && !options.frames_per_second) return reel;
    return BadInput("--to and --fps are for films. Leave them out, or write an .mp4.");
  }
  if (options.to_s && *options.to_s <= start_s)
    return BadInput("--to must be later than ", start_s, " s.");
  reel.frames_per_second = options.frames_per_second.value_or(reel.frames_per_second);
  const double length_s = std::min(options.to_s.value_or(end_s), end_s) - start_s;
  reel.frames = std::max<int64_t>(std::llround(length_s * reel.frames_per_second), 1);
  return reel;
}

}  // namespace

absl::StatusOr<Verdict> RenderTrace(const Invocation& call, const RenderOptions& options) {
  const bool film = absl::EndsWithIgnoreCase(options.output.path, ".mp4");
  if (!film && !absl::EndsWithIgnoreCase(options.output.path, ".png")) {
    return BadInput(options.output.path,
                    ": render writes a picture or a film. End the name in .png or .mp4.");
  }
  AFIELD_ASSIGN_OR_RETURN(Playback playback,
                          Playback::Open(call.games, options.playback, call.console.warner()));
  if (playback.look().display.stereo == frontend::Stereo::kQuadBuffer) {
    return BadInput("a file cannot hold quad-buffered stereo. Give another --stereo.");
  }
  AFIELD_ASSIGN_OR_RETURN(const Reel reel, ReelOf(options, playback, film));
  const std::array inputs{options.playback.trace, options.playback.video,
                          options.playback.view.display};
  AFIELD_ASSIGN_OR_RETURN(OutputFile file,
                          OutputFile::Create(options.output, "a picture or film", inputs));
  using Edges = frontend::Offscreen::Edges;
  const PictureSize size = playback.size();
  AFIELD_ASSIGN_OR_RETURN(auto offscreen, frontend::Offscreen::Open(
                                              size, film ? Edges::kSmoothIfCheap : Edges::kSmooth));
  Studio studio(playback, std::move(offscreen));
  if (film) {
    AFIELD_RETURN_IF_ERROR(WriteFilm(playback, studio, reel, call.console, file));
  } else {
    AFIELD_ASSIGN_OR_RETURN(const Picture picture, studio.PictureAt(reel.start));
    AFIELD_RETURN_IF_ERROR(file.Write(xr::PngOf(picture)));
  }
  AFIELD_RETURN_IF_ERROR(file.Commit());
  call.console.Say(Cat("Wrote ", options.output.path, ": ", size.width, "x", size.height, ", ",
                       film ? Counted(reel.frames, "frame") + " from " : "at ",
                       reel.start.seconds(), " s."));
  call.console.Result(Value::Object{{"ok", true},
                                    {"path", options.output.path},
                                    {"width", size.width},
                                    {"height", size.height},
                                    {"frames", reel.frames},
                                    {"t_s", reel.start.seconds()}});
  return Verdict::kPassed;
}

}  // namespace afield
