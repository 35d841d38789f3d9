// The check that `replay` uses when hashes cannot agree: today's events against the recorded ones.
#pragma once

#include "harness/checks/check.h"
#include "harness/checks/event_comparison.h"
#include "harness/checks/recorded_outputs.h"

namespace afield {

class EventCheck final : public Check {
 public:
  // `from` and `recorded_rate` count the trace's ticks, which may not be the run's.
  EventCheck(RecordedOutputs& recorded, TickRate recorded_rate, Tick from, EventTolerance tolerance,
             Findings& findings)
      : recorded_(recorded),
        recorded_rate_(recorded_rate),
        next_recorded_tick_(from),
        comparison_(std::move(tolerance)),
        findings_(findings) {}

  absl::Status OnTick(const Simulation& simulation) override;
  absl::Status Finish(const Simulation& simulation) override;

  // A trace says nothing about the ticks that it has no hash for.
  Tick compared_ticks() const { return compared_ticks_; }
  int64_t uncompared_events() const { return uncompared_events_; }

 private:
  RecordedOutputs& recorded_;
  TickRate recorded_rate_;
  Tick next_recorded_tick_;
  EventComparison comparison_;
  Findings& findings_;
  bool recording_over_ = false;
  Tick compared_ticks_ = 0;
  int64_t uncompared_events_ = 0;
};

}  // namespace afield
