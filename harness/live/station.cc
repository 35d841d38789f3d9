#include "harness/live/station.h"

#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "harness/console/recording.h"
#include "harness/live/pacing.h"
#include "io/devices/device_driver.h"
#include "io/formats/words.h"
#include "io/trace/bookmarks.h"
#include "io/trace/trace_output.h"

namespace afield {
namespace {

constexpr Duration kBookmarkShown = Seconds(2);
// Eight streams of 1 kHz fill this in about half an hour.
constexpr uintmax_t kLittleSpaceBytes = 500'000'000;

void WarnOfLittleSpace(const std::string& path, const Warn& warn) {
  std::error_code error;
  const uintmax_t free_bytes = std::filesystem::space(path, error).available;
  if (error || free_bytes >= kLittleSpaceBytes) return;
  warn(Cat(path, ": its disk has only ", free_bytes / 1'000'000,
           " MB free. The recording will stop when that is used up."));
}

// The station keeps its devices, for their haptics and to stop them before its clock goes.
class LentSource final : public Source {
 public:
  explicit LentSource(Source& source) : source_(source) {}

  absl::Status Poll(Time until, const Simulation& seen, std::vector<Sample>& samples) override {
    return source_.Poll(until, seen, samples);
  }
  bool has_more() const override { return source_.has_more(); }

 private:
  Source& source_;
};

std::vector<HapticOutput*> HapticOutputsOf(const Devices& devices) {
  std::vector<HapticOutput*> outputs;
  for (DeviceDriver* driver : devices.drivers()) {
    if (auto* output = dynamic_cast<HapticOutput*>(driver)) outputs.push_back(output);
  }
  for (PhoneDriver* phone : PhoneDriversOf(devices)) {
    for (PhoneScreen* screen : phone->screens()) outputs.push_back(screen);
  }
  return outputs;
}

// What the devices leave to the window and the terminal.
struct Leftovers {
  WindowControls controls{};
  bool standard_input = true;
};

Leftovers LeftBy(const std::vector<std::string>& devices, const Value& rig) {
  Leftovers left;
  for (const std::string& argument : devices) {
    const DeviceUri uri = DeviceUri::Parse(argument).value_or(DeviceUri{});
    // Only a surveyed marker shows where a camera is.
    const bool tracks = uri.scheme == "camera"
                            ? rig.Find("markers") != nullptr
                            : !IsAmong(uri.scheme, "gamepad mouse solenoid speech");
    // Any other device may yet report a marker or a hand.
    if (!IsAmong(uri.scheme, "gamepad mouse solenoid speech")) left.controls.mouse_hand = false;
    if (tracks && uri.role.value_or(Role{}) == Role{}) left.controls.mouse_look = false;
    if (uri.scheme == "gamepad") left.controls.gamepads = false;
    if (uri.path == "-" || uri.path == "/dev/stdin") left.standard_input = false;
  }
  return left;
}

}  // namespace

Station::Station(const Invocation& call, LiveOptions options, std::unique_ptr<Devices> devices,
                 int player)
    : call_(call),
      options_(std::move(options)),
      player_(player),
      devices_(std::move(devices)),
      haptics_(HapticOutputsOf(*devices_), player) {}

absl::StatusOr<std::unique_ptr<Station>> Station::Open(const Invocation& call, LiveOptions options,
                                                       std::unique_ptr<Devices> devices,
                                                       const RunSetup& setup, int player) {
  AFIELD_RETURN_IF_ERROR(CheckTraceName(options.record));
  std::unique_ptr<Station> station(
      new Station(call, std::move(options), std::move(devices), player));
  if (station->options_.record_camera &&
      (station->options_.record.empty() || !station->camera_.exists())) {
    return BadInput("--record-camera needs --record, and a camera such as camera:///dev/video0.");
  }
  if (const Emissions emit = station->options_.emit; emit.any()) {
    AFIELD_ASSIGN_OR_RETURN(station->emitter_,
                            Emitter::Create(emit, STDOUT_FILENO, station->warner()));
    station->parts_.push_back(station->emitter_.get());
  }
  if (station->options_.headset) {
    AFIELD_RETURN_IF_ERROR(station->OpenHeadset(setup));
  } else if (!station->options_.headless) {
    AFIELD_RETURN_IF_ERROR(station->OpenWindow(setup));
  }
  if (station->window_ == nullptr) station->status_.ShowLine();
  if (player > 0) station->AddSources(setup.rig);
  return station;
}

// The devices' threads read the headset's clock.
Station::~Station() { devices_->Stop(); }

Warn Station::warner() {
  return [this](std::string_view message) { announcer_.Warning(message); };
}

absl::Status Station::OpenWindow(const RunSetup& setup) {
  ViewOptions view = options_.video.empty() ? camera_.ThroughLens(options_.view) : options_.view;
  if (!options_.video.empty()) {
    if (view.mode.empty()) view.mode = "video";
    AFIELD_ASSIGN_OR_RETURN(video_, VideoFile::Open(options_.video, warner()));
  }
  auto window = GameWindow::Open(call_.games.program(), view, setup, video_ || camera_.exists(),
                                 warner(), player_);
  if (window.ok()) {
    window_ = *std::move(window);
    return absl::OkStatus();
  }
  // Without a window or a device nobody can play, and only a duration says that nobody meant to.
  const bool can_go_on = options_.unattended || options_.duration_s || !options_.devices.empty();
  if (!absl::IsUnavailable(window.status()) || !can_go_on) return window.status();
  announcer_.Warning(Cat(window.status().message(), " The run goes on without a window."));
  return absl::OkStatus();
}

absl::Status Station::OpenHeadset(const RunSetup& setup) {
  auto headset = Headset::Open(call_.games.program(), options_, setup, warner());
  if (!headset.ok()) return BadInput("openxr://: ", headset.status().message());
  headset_ = *std::move(headset);
  clock_.Follow(*headset_);
  return absl::OkStatus();
}

void Station::AddSources(const Value& rig) {
  const Leftovers left = LeftBy(options_.devices, rig);
  devices_->Start(clock_);
  // The headset has every role, so no button is then in want of a device.
  if (headset_ != nullptr) {
    sources_.push_back(WithCommandButtons(std::make_unique<LentSource>(headset_->controls()),
                                          options_.buttons, nullptr));
  }
  sources_.push_back(WithCommandButtons(std::make_unique<LentSource>(*devices_), options_.buttons,
                                        headset_ != nullptr ? nullptr : warner()));
  if (window_ != nullptr) sources_.push_back(window_->Controls(left.controls));
  const int terminal = left.standard_input && isatty(STDIN_FILENO) != 0 ? STDIN_FILENO : -1;
  People people = PeopleWith(options_.devices, player_);
  if (window_ != nullptr || headset_ != nullptr) people[player_] = true;
  // A bot works this player's gun, and would never say that it is ready.
  if (options_.has_bot) people.erase(player_);
  sources_.push_back(MakeOperatorSource(player_, signals_, terminal, std::move(people)));
}

absl::Status Station::Record(const Run& run) {
  if (options_.record.empty()) return absl::OkStatus();
  AFIELD_ASSIGN_OR_RETURN(OutputFile file, OutputFile::CreateInPlace(options_.record));
  AFIELD_ASSIGN_OR_RETURN(
      recorder_,
      LiveRecorder::Start(std::move(file), TraceHeaderOf(run, {call_.arguments}), warner()));
  // First, since the others call the game, which may crash.
  parts_.insert(parts_.begin(), recorder_.get());
  WarnOfLittleSpace(options_.record, warner());
  return absl::OkStatus();
}

absl::Status Station::Play(Run& run, const std::vector<Sink*>& others) {
  run.SetLength(TicksIn(Seconds(options_.duration_s.value_or(kRunSeconds.max)), run.rate()));
  if (headset_ != nullptr) headset_->Start(run.rate());
  std::vector<Sink*> all = sinks();
  all.insert(all.end(), others.begin(), others.end());
  return PlayInRealTime(run, all, clock_, [&](Time now) { return Frame(run.simulation(), now); });
}

absl::Status Station::OnInputs(Tick tick, std::span<const Sample> samples) {
  if (recorder_ != nullptr) camera_.Record(*recorder_);
  for (Sink* part : parts_) AFIELD_RETURN_IF_ERROR(part->OnInputs(tick, samples));
  TellOfBookmarks(samples);
  return absl::OkStatus();
}

absl::Status Station::OnTick(const Simulation& simulation) {
  for (Sink* part : parts_) AFIELD_RETURN_IF_ERROR(part->OnTick(simulation));
  return absl::OkStatus();
}

void Station::TellOfBookmarks(std::span<const Sample> samples) {
  for (const Sample& sample : samples) {
    const std::optional<Bookmark> bookmark = BookmarkOf(sample);
    if (!bookmark) continue;
    last_bookmark_ = bookmark->time;
    const bool kept = recorder_ != nullptr && recorder_->recording();
    announcer_.Say(absl::StrFormat("Bookmark %d at %.1f s%s%s%s", ++bookmarks_,
                                   last_bookmark_.seconds(), kept ? "" : " (not recorded)",
                                   bookmark->note.empty() ? "" : ": ", bookmark->note));
  }
}

std::string Station::Notice(Time now) const {
  if (recorder_ != nullptr && !recorder_->recording()) return "The recording has stopped";
  if (bookmarks_ > 0 && now < last_bookmark_ + kBookmarkShown) return Cat("Bookmark ", bookmarks_);
  return status_.alarm();
}

bool Station::Frame(const Simulation& simulation, Time now) {
  if (Present(simulation, now)) return true;
  if (!end_) {
    Duration wait;
    for (const PhoneDriver* phone : PhoneDriversOf(*devices_)) {
      wait = std::max(wait, phone->TimeToDeliver());
    }
    end_ = now + wait;
  }
  return now < *end_;
}

bool Station::Present(const Simulation& simulation, Time now) {
  const bool recording = recorder_ != nullptr && recorder_->recording();
  haptics_.Update(simulation);
  const std::string_view recorded = recorder_ == nullptr ? "" : recording ? "REC" : "NOT RECORDING";
  phones_.Update(simulation, now, recorded, bookmarks_);
  status_.Update(now, recorded);
  if (window_ != nullptr) {
    if (video_) {
      window_->ShowCamera(video_->At(now - Time{}));
    } else {
      camera_.Show(*window_);
    }
    window_->Draw(simulation, now, {recording, Notice(now)});
    if (window_->closed()) return false;
  }
  if (headset_ != nullptr) {
    headset_->Draw(simulation, {recording, Notice(now)});
    return !headset_->closed() && !signals_.stop_requested();
  }
  const bool played_out =
      !options_.devices.empty() && !options_.duration_s && !devices_->has_more();
  return !signals_.stop_requested() && !played_out;
}

bool Station::AskedToStop() {
  if (window_ != nullptr) window_->Pump();
  return signals_.stop_requested() || (window_ != nullptr && window_->closed());
}

Verdict Station::Finish(const PreparedRun& prepared, Value result) {
  if (const absl::Status idle = CheckFaultsApplied(prepared); !idle.ok()) {
    findings_.failures.push_back(
        {Failure::Kind::kEmpty, "faults", {}, std::string(idle.message())});
  }
  return Finish(prepared.run.simulation(), std::move(result));
}

Verdict Station::Finish(const Simulation& simulation, Value result) {
  if (const absl::Status status = recorder_ != nullptr ? recorder_->Close() : absl::OkStatus();
      !status.ok()) {
    const std::string_view cause(status.message().data(), status.message().size());
    const std::string place = Cat(options_.record, ": ");
    findings_.failures.push_back(
        {.kind = Failure::Kind::kDamage,
         .name = "recording",
         .message = Cat("the recording is incomplete: ",
                        cause.substr(cause.starts_with(place) ? place.size() : 0), " `",
                        call_.program, " recover` makes a good trace of what it has.")});
  }
  const std::string rescue = recorder_ != nullptr ? recorder_->rescued_as() : "";
  if (!rescue.empty()) {
    findings_.failures.push_back({Failure::Kind::kDamage,
                                  "recording",
                                  {},
                                  Cat("the run is saved here, because ", options_.record,
                                      " was deleted, moved or replaced.")});
  }
  devices_->Stop();
  if (const absl::Status status = headset_ != nullptr ? headset_->Close() : absl::OkStatus();
      !status.ok()) {
    findings_.failures.push_back(
        {Failure::Kind::kEmpty, "headset", {}, Cat("openxr://: ", status.message())});
  }
  const Duration stalled = headset_ != nullptr ? headset_->stalled() : clock_.lost();
  status_.Finish(simulation.world().now());
  const bool output_is_read = emitter_ == nullptr || emitter_->Finish();
  if (stalled > Duration{}) {
    announcer_.Warning(Cat("stalls left the run ", HumanDuration(stalled.seconds()),
                           " shorter than the time it took."));
  }
  announcer_.Drain();
  result.Merge(Value::Object{{"bookmarks", bookmarks_}, {"stalled_s", stalled.seconds()}});
  if (emitter_ != nullptr) result["unemitted_lines"] = emitter_->dropped_lines();
  // While lines are emitted, standard output is for JSON alone.
  const bool aside = emitter_ != nullptr && !(call_.console.json && output_is_read);
  Console standard_error(stderr, stderr);
  const Invocation call{call_.games, aside ? standard_error : call_.console, {}, call_.program};
  return TellOfRun(call, simulation, rescue.empty() ? options_.record : rescue, counts_, findings_,
                   std::move(result));
}

}  // namespace afield
