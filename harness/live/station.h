#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/checks/live_checks.h"
#include "harness/console/subcommand.h"
#include "harness/live/announcer.h"
#include "harness/live/camera_feed.h"
#include "harness/live/haptic_player.h"
#include "harness/live/headset.h"
#include "harness/live/live_options.h"
#include "harness/live/live_recorder.h"
#include "harness/live/phone_feed.h"
#include "harness/live/run_clock.h"
#include "harness/live/status_display.h"
#include "harness/live/viewing/game_window.h"
#include "harness/run/run_counts.h"
#include "harness/run/run_options.h"
#include "io/devices/devices.h"
#include "io/video/video_file.h"

namespace afield {

// All that one machine brings to a run in real time: its clock, devices, window or headset,
// recording, output and signals. `live`, a server and a joiner differ in what they do with its
// sources and sinks:
//
//   Open, TakeSources, Record, then Play (or a loop of one's own over sinks and Frame), and Finish.
//
// As a sink it feeds all of its parts. It must outlive the use of its sources.
class Station final : public Sink {
 public:
  // `devices` are the options', opened before the run was made since they amend its rig. This
  // starts them. The view and the controls are those of `player`. Player 0 is a spectator, who has
  // none.
  static absl::StatusOr<std::unique_ptr<Station>> Open(const Invocation& call, LiveOptions options,
                                                       std::unique_ptr<Devices> devices,
                                                       const RunSetup& setup, int player = 1);
  ~Station() override;

  // Devices, keyboard and mouse, and the operator's commands. Call it once.
  std::vector<std::unique_ptr<Source>> TakeSources() { return std::move(sources_); }
  // Starts the recording, if one was asked for. The run must not have been stepped.
  absl::Status Record(const Run& run);

  // Plays in real time, until the user stops it or --duration is over. `others` are further sinks.
  absl::Status Play(Run& run, const std::vector<Sink*>& others = {});
  // Closes the recording and the output, and prints the result, after `result` with --json.
  Verdict Finish(const PreparedRun& prepared, Value result = {});
  Verdict Finish(const Simulation& simulation, Value result = {});

  // From then on it is the caller who feeds it.
  StatusDisplay& TakeStatus() {
    std::erase(parts_, &status_);
    return status_;
  }
  std::vector<Sink*> sinks() { return {this}; }
  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override;
  absl::Status OnTick(const Simulation& simulation) override;
  // Between ticks: draws, rumbles and shows the status. False once the user has asked to stop or,
  // with no --duration, once every device is a log that has ended. What a phone's driver holds back
  // by then is first waited for.
  bool Frame(const Simulation& simulation, Time now);
  // For a loop that may go on for a while without a frame.
  bool AskedToStop();

  // Devices' samples are stamped with it. A loop of one's own has to allow it to run.
  RunClock& clock() { return clock_; }
  // Any thread may use it, and it never waits. Use it, and not the console, during the run.
  Warn warner();
  void Say(std::string_view line) { announcer_.Say(line); }
  // Failures that are added here fail the command.
  Findings& findings() { return findings_; }
  // Each is null if there is none.
  GameWindow* window() { return window_.get(); }
  LiveRecorder* recorder() { return recorder_.get(); }

 private:
  Station(const Invocation& call, LiveOptions options, std::unique_ptr<Devices> devices,
          int player);
  absl::Status OpenWindow(const RunSetup& setup);
  absl::Status OpenHeadset(const RunSetup& setup);
  void AddSources(const Value& rig);
  void TellOfBookmarks(std::span<const Sample> samples);
  // False if the run should end.
  bool Present(const Simulation& simulation, Time now);
  std::string Notice(Time now) const;

  const Invocation& call_;
  const LiveOptions options_;
  const int player_;
  RunSignals signals_;
  Announcer announcer_;
  SystemClock real_clock_;
  RunClock clock_{real_clock_};
  const std::unique_ptr<Devices> devices_;
  HapticPlayer haptics_;
  CameraFeed camera_{*devices_, options_.record_camera};
  PhoneFeed phones_{PhoneDriversOf(*devices_), player_, announcer_};
  StatusDisplay status_{announcer_};
  Findings findings_;
  InvariantCheck invariants_{findings_};
  RunCounts counts_;
  std::unique_ptr<LiveRecorder> recorder_;
  std::unique_ptr<Emitter> emitter_;
  std::optional<VideoFile> video_;
  std::unique_ptr<GameWindow> window_;
  std::unique_ptr<Headset> headset_;  // In the window's place.
  std::vector<std::unique_ptr<Source>> sources_;
  std::vector<Sink*> parts_{&invariants_, &counts_, &status_};
  int64_t bookmarks_ = 0;
  Time last_bookmark_;
  std::optional<Time> end_;
};

}  // namespace afield
