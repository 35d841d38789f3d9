#pragma once

#include <deque>
#include <map>
#include <set>
#include <string>

#include "harness/checks/check.h"
#include "harness/checks/recorded_outputs.h"

namespace afield {

// Compares each subject's events with the recorded ones, by name, object and order, allowing each
// to come a little early or late.
class EventCheck final : public Check {
 public:
  // `from` and `recorded_rate` count the trace's ticks, which may not be the run's.
  EventCheck(RecordedOutputs& recorded, TickRate recorded_rate, Tick from, Duration tolerance,
             Findings& findings)
      : recorded_(recorded),
        recorded_rate_(recorded_rate),
        next_recorded_tick_(from),
        tolerance_(tolerance),
        findings_(findings) {}

  absl::Status OnTick(const Simulation& simulation) override;
  absl::Status Finish(const Simulation& simulation) override;

  // A trace says nothing about the ticks that it has no hash for.
  Tick compared_ticks() const { return compared_ticks_; }
  int64_t uncompared_events() const { return uncompared_events_; }

 private:
  struct Timed {
    Time time;
    Event event;
  };
  // What has happened on one side and not yet on the other, which are matched in order.
  struct Unmatched {
    std::deque<Timed> events;
    bool recorded = false;
  };

  void Take(Timed timed, bool recorded);
  void Differ(const std::string& subject, const Timed* recorded, const Timed* now);
  void Expire(Time before);

  RecordedOutputs& recorded_;
  TickRate recorded_rate_;
  Tick next_recorded_tick_;
  Duration tolerance_;
  Findings& findings_;
  bool recording_over_ = false;
  Tick tick_ = 0;
  Tick compared_ticks_ = 0;
  Time compared_until_{};
  int64_t uncompared_events_ = 0;
  std::map<std::string, Unmatched> unmatched_;
  // After its first difference, all that a subject does may differ, so it is followed no further.
  std::set<std::string> differing_;
  std::map<std::string, std::pair<int64_t, int64_t>> counts_;  // By name: recorded, and now.
  std::optional<size_t> failure_;
};

}  // namespace afield
