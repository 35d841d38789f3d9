#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/live/announcer.h"
#include "io/devices/stream_health.h"

namespace afield {

// Tells how the streams of a live run are doing: each change for the worse with its likely cause,
// each recovery and, if asked, a line that sums them up.
class StatusDisplay final : public Sink {
 public:
  explicit StatusDisplay(Announcer& announcer) : announcer_(announcer) {}

  void ShowLine() { shows_line_ = true; }
  // For devices that were started when the run was already under way.
  void BeginAt(Time time) { began_ = time; }

  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override {
    return monitor_.OnInputs(tick, samples);
  }
  // Call it often: it knows when anything is due. `recording` is a word for the line, or empty.
  void Update(Time now, std::string_view recording);
  // Tells of what has changed since the last update.
  void Finish(Time now);
  // For a window: the streams that do not work, such as "gun vrpn: down". Empty if all do.
  const std::string& alarm() const { return alarm_; }

 private:
  struct Told {
    StreamState state = StreamState::kWorking;
    std::string trouble{};
    Time time{};
  };

  std::vector<StreamHealth> Review(Time now);
  void TellOfChange(const StreamHealth& health, Time now, Told& told);

  Announcer& announcer_;
  bool shows_line_ = false;
  HealthMonitor monitor_;
  std::vector<Told> told_;  // By stream.
  std::string alarm_;
  Time began_;
  Time review_due_;
  Time line_due_;
};

}  // namespace afield
