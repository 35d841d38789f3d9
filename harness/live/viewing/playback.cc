#include "harness/live/viewing/playback.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/live/viewing/look_options.h"

namespace afield {
namespace {

absl::StatusOr<std::optional<Pose>> FixedCamera(const PlaybackOptions& options) {
  if (!options.eye_m && !options.look_at_m) return std::optional<Pose>();
  if (!options.eye_m || !options.look_at_m || options.eye_m == options.look_at_m) {
    return BadInput("--eye and --look-at go together. Give both, and two different points.");
  }
  return std::optional(Pose{*options.eye_m, Quat::Facing(*options.look_at_m - *options.eye_m)});
}

}  // namespace

absl::StatusOr<Playback> Playback::Open(const GameCatalog& games, const PlaybackOptions& options,
                                        const Warn& warn) {
  AFIELD_ASSIGN_OR_RETURN(TraceReader trace, TraceReader::Open(options.trace));
  Playback playback(games, std::move(trace));
  AFIELD_RETURN_IF_ERROR(playback.Prepare(options, warn));
  return playback;
}

absl::Status Playback::Prepare(const PlaybackOptions& options, const Warn& warn) {
  player_ = static_cast<int>(options.player);
  showing_ = {.hit_shapes = options.hit_shapes, .poses = options.poses};
  AFIELD_ASSIGN_OR_RETURN(showing_.camera, FixedCamera(options));
  AFIELD_RETURN_IF_ERROR(Restart(0));
  AFIELD_RETURN_IF_ERROR(CheckPlayer());
  const std::string& path = trace_.path();
  TraceSurvey survey = trace_.Outline();
  bookmarks_ = std::move(survey.bookmarks);
  ticks_ = survey.sound_ticks;
  if (run_->empty || ticks_ == 0)
    return BadInput(path, ": there is no tick to show. Record it again.");
  if (!survey.losses.empty()) {
    warn(Cat(path, ": it is damaged or was never closed. It can be shown up to ", end().seconds(),
             " s."));
  }
  if (!run_->same_revision) {
    warn(
        Cat(path, ": ", DescribeRevisions(trace_, run_->run), ", so it may play out differently."));
  }
  // To within what the end is printed to.
  if (options.at_s > end().seconds() * (1 + 1e-5)) {
    return BadInput("--at is ", *options.at_s, " s, but ", path, " ends at ", end().seconds(),
                    " s. Give an earlier time.");
  }
  watch_ = StateWatch(options.watched);
  if (!options.watched.empty()) {
    // A field in a list may exist for only a part of the run.
    for (Time time;
         time <= end() + Seconds(1) && !watch_.CheckPatterns(run_->run.simulation()).ok();
         time = time + Seconds(1)) {
      AFIELD_RETURN_IF_ERROR(GoTo(time));
      watch_.Fields(run_->run.simulation());
    }
    AFIELD_RETURN_IF_ERROR(watch_.CheckPatterns(run_->run.simulation()));
  }
  return ChooseLook(options, warn);
}

absl::Status Playback::ChooseLook(const PlaybackOptions& options, const Warn& warn) {
  ViewOptions view = options.view;
  if (options.video.empty()) {
    camera_ = RecordedCamera::Open(trace_, warn);
  } else if (view.mode.empty()) {
    view.mode = "video";
  }
  // Recorded frames go with the world only as it is seen from the player's eyes.
  AFIELD_ASSIGN_OR_RETURN(look_, LookFor(view, camera_ && player_ > 0 && !showing_.camera));
  look_.models = games_->program().models;
  video_offset_ = Seconds(options.video_offset_s);
  frontend::Display& display = look_.display;
  PictureSize size = DefaultSize(display);
  if (look_.reality != frontend::Reality::kVideo) {
    camera_.reset();
    if (!options.video.empty()) {
      warn(Cat(options.video, " is not shown, because the mode is not video."));
    }
  } else if (camera_) {
    if (view.display.empty() && !view.fov_deg) display.camera.lens = camera_->lens();
    size = DefaultSize(display, camera_->size());
  } else if (options.video.empty()) {
    return BadInput("video mode needs a video, and ", trace_.path(),
                    " has no camera frames. Give --video FILE, or another --mode.");
  } else {
    AFIELD_ASSIGN_OR_RETURN(video_, VideoFile::Open(options.video, warn));
    size = DefaultSize(display, video_->size());
  }
  size_ = display.size.value_or(size);
  return absl::OkStatus();
}

absl::Status Playback::CheckPlayer() const {
  if (player_ <= 1) return absl::OkStatus();
  // A rig may hand a stream to another player.
  const RunSetup& setup = run_->run.setup();
  const Rig rig = ReadRigIfSound(setup.rig, run_->run.simulation().vocabulary()).value_or(Rig{});
  for (const Sample& sample : trace_.Streams()) {
    const auto& stream = std::get<StreamDeclaration>(sample.payload);
    if (stream.role.player == player_) return absl::OkStatus();
    if (rig.ForStream(stream.name).role.value_or(Role{}).player == player_) return absl::OkStatus();
  }
  return BadInput(trace_.path(), ": there is no player ", player_,
                  ". `afield info` lists the roles.");
}

std::unique_ptr<frontend::Renderer> Playback::MakeRenderer() const {
  return std::make_unique<frontend::Renderer>(look_, run_->run.simulation().world().level(),
                                              AssetsOf(run_->run.setup()));
}

absl::Status Playback::Restart(Tick from) {
  AFIELD_ASSIGN_OR_RETURN(TraceRun run, StartTraceRun(*games_, trace_, {}, from));
  run_ = std::make_unique<TraceRun>(std::move(run));
  trails_ = std::make_unique<PoseTrails>(trace_.header().setup.rig, trace_.Streams(),
                                         run_->run.simulation().vocabulary());
  return absl::OkStatus();
}

absl::Status Playback::GoTo(Time time) {
  const Tick wanted = std::clamp<Tick>(TicksIn(time - Time{}, rate()), 1, ticks_);
  const Tick trails_begin =
      std::max<Tick>(wanted - TicksIn(PoseTrails::kLength + PoseTrails::kSpacing, rate()), 0);
  const Tick stepped = run_->run.simulation().ticks();
  const bool checkpoint_is_nearer =
      run_->can_seek() && trails_begin - stepped > TicksIn(Simulation::kCheckpointInterval, rate());
  if (wanted < stepped || checkpoint_is_nearer) AFIELD_RETURN_IF_ERROR(Restart(trails_begin));
  return run_->run.PlayTo(wanted, {trails_.get()});
}

absl::StatusOr<frontend::Snapshot> Playback::SnapshotAt(Time time, const Showing& showing) {
  AFIELD_RETURN_IF_ERROR(GoTo(time));
  const Simulation& simulation = run_->run.simulation();
  const World& world = simulation.world();
  time = std::max(time, rate().EndOf(0));
  const bool has_eyes = !showing.camera && std::any_of(world.roles().begin(), world.roles().end(),
                                                       [this](const Role& role) {
                                                         return role == Role{player_, "head"};
                                                       });
  frontend::Snapshot snapshot =
      frontend::TakeSnapshot(simulation, has_eyes ? player_ : 0, time, time);
  if (showing.camera) {
    snapshot.viewpoint = {*showing.camera};
  } else if (!has_eyes) {
    overview_.Frame(world, look_.display, snapshot);
  }
  if (showing.hit_shapes) AddHitShapes(world, snapshot);
  for (const StateField& field : watch_.Fields(simulation)) {
    const double* number = field.data.number();
    snapshot.readout.watched.push_back(
        Cat(field.path, " ", number != nullptr ? Cat(*number) : field.value));
  }
  if (showing.poses) trails_->AddTo(world, snapshot);
  return snapshot;
}

void Playback::ShowVideo(Time time, frontend::Renderer& renderer) {
  if (video_) renderer.SetVideo(video_->At(time + video_offset_ - Time{}));
  if (camera_) renderer.SetVideo(camera_->At(time + video_offset_));
}

}  // namespace afield
