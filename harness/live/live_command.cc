#include <csignal>

#include "core/base/status_macros.h"
#include "core/base/text.h"
#include "harness/checks/live_checks.h"
#include "harness/cli/recording.h"
#include "harness/live/pacing.h"
#include "harness/viewing/game_window.h"
#include "io/video/video_file.h"

namespace afield {
namespace {

volatile std::sig_atomic_t stop_requested = 0;

// While it lives, Ctrl-C and SIGTERM ask the run to end, instead of ending the process.
class StopSignals {
 public:
  StopSignals()
      : interrupt_(std::signal(SIGINT, Request)), terminate_(std::signal(SIGTERM, Request)) {}
  StopSignals(const StopSignals&) = delete;
  StopSignals& operator=(const StopSignals&) = delete;
  ~StopSignals() {
    std::signal(SIGINT, interrupt_);
    std::signal(SIGTERM, terminate_);
    stop_requested = 0;
  }

 private:
  static void Request(int /*signal*/) { stop_requested = 1; }

  void (*interrupt_)(int);
  void (*terminate_)(int);
};

// A disk that fails ends the recording, and not the game.
class ForgivingRecorder final : public Sink {
 public:
  ForgivingRecorder(std::unique_ptr<Recorder> recorder, Console& console)
      : recorder_(std::move(recorder)), console_(console) {}

  bool recording() const { return recorder_ != nullptr; }
  bool failed() const { return failed_; }

  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override {
    if (recording()) Heed(recorder_->OnInputs(tick, samples));
    return absl::OkStatus();
  }
  absl::Status OnTick(const Simulation& simulation) override {
    if (recording()) Heed(recorder_->OnTick(simulation));
    return absl::OkStatus();
  }
  void Close() {
    if (recording()) Heed(recorder_->Close());
  }

 private:
  void Heed(const absl::Status& status) {
    if (status.ok()) return;
    console_.Error(
        Cat(status.message(), " The recording has stopped; `recover` keeps what it has."));
    recorder_.reset();
    failed_ = true;
  }

  std::unique_ptr<Recorder> recorder_;
  Console& console_;
  bool failed_ = false;
};

class LiveCommand final : public Subcommand {
 public:
  void Declare(Flags& flags) override {
    flags.Text("--record", "TRACE", path_, "Record the run in this new file.");
    flags.Switch("--headless", headless_, "Open no window.");
    flags.Number("--duration", "S", {0.001, kRunSeconds.max}, duration_s_,
                 "End after this long. Default: at Escape or Ctrl-C.");
    DeclareRunFlags(options_, flags);
    flags.Seed(options_.seed);
    DeclareViewFlags(flags, view_);
    flags.Text("--video", "FILE", video_path_, "A video or picture to show as the real world.");
  }

  absl::StatusOr<Verdict> Execute(const Invocation& call) override {
    AFIELD_ASSIGN_OR_RETURN(Document level, call.games.FindLevel(options_.level));
    AFIELD_ASSIGN_OR_RETURN(Document rig, LoadRig(options_.rig));
    AFIELD_ASSIGN_OR_RETURN(PreparedRun prepared, PrepareRun(call.games, std::move(level),
                                                             std::move(rig), options_.seed));
    Run& run = prepared.run;
    std::vector<std::unique_ptr<Source>> sources;
    if (!headless_) {
      AFIELD_RETURN_IF_ERROR(OpenWindow(run.setup(), call.console));
      if (window_ != nullptr) sources.push_back(window_->Controls({}));
    }
    AFIELD_RETURN_IF_ERROR(AddSources(std::move(sources), options_, prepared));
    run.SetLength(TicksIn(Seconds(duration_s_.value_or(kRunSeconds.max)), run.rate()));
    std::unique_ptr<Recorder> recorder;
    if (!path_.empty()) {
      AFIELD_ASSIGN_OR_RETURN(recorder, Recorder::CreateLive(path_, run, {call.arguments}));
    }
    ForgivingRecorder recording(std::move(recorder), call.console);
    return Play(call, prepared, recording);
  }

 private:
  absl::Status OpenWindow(const RunSetup& setup, Console& console) {
    if (!video_path_.empty()) {
      AFIELD_ASSIGN_OR_RETURN(video_, VideoFile::Open(video_path_, console.warner()));
    }
    auto window = GameWindow::Open(view_, setup, video_.has_value(), console.warner());
    if (window.ok()) {
      window_ = *std::move(window);
      return absl::OkStatus();
    }
    // Without a window only a bot can play, and only a duration says that nobody meant to watch.
    if (!absl::IsUnavailable(window.status()) || (options_.bot.empty() && !duration_s_)) {
      return window.status();
    }
    console.Warning(Cat(window.status().message(), " The run goes on without a window."));
    return absl::OkStatus();
  }

  absl::StatusOr<Verdict> Play(const Invocation& call, PreparedRun& prepared,
                               ForgivingRecorder& recording) {
    Findings findings;
    InvariantCheck invariants(findings);
    RunCounts counts;
    SystemClock clock;
    const StopSignals signals;
    const auto frame = [&](Time now) {
      if (window_ == nullptr) return stop_requested == 0;
      if (video_) window_->ShowCamera(video_->At(now - Time{}));
      window_->Draw(prepared.run.simulation(), now,
                    {recording.recording(), recording.failed() ? "The recording has stopped" : ""});
      return stop_requested == 0 && !window_->closed();
    };
    AFIELD_ASSIGN_OR_RETURN(
        const Duration lost,
        PlayInRealTime(prepared.run, {&recording, &invariants, &counts}, clock, frame));
    recording.Close();
    if (lost > Duration{}) {
      call.console.Warning(Cat("stalls left the run ", HumanDuration(lost.seconds()),
                               " shorter than the time it took."));
    }
    if (recording.failed()) {
      findings.failures.push_back(
          {Failure::Kind::kDamage, "recording", {}, "the recording is incomplete."});
    }
    return TellOfRun(call, prepared, path_, counts, findings);
  }

  RunOptions options_;
  ViewOptions view_;
  std::string path_;
  std::string video_path_;
  std::optional<VideoFile> video_;
  bool headless_ = false;
  std::optional<double> duration_s_;
  std::unique_ptr<GameWindow> window_;
};

}  // namespace

std::unique_ptr<Subcommand> MakeLiveCommand() { return std::make_unique<LiveCommand>(); }

}  // namespace afield
