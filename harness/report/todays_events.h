// Where the events of today's simulation are not those that the trace recorded.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "harness/checks/recorded_outputs.h"
#include "io/base/sink.h"

namespace afield {

class TodaysEvents final : public Sink {
 public:
  explicit TodaysEvents(const TraceReader& trace) : recorded_(trace, 0) {}

  absl::Status OnTick(const Simulation& simulation) override;

  // The first of those that the recording lacks in their tick, each named as "hit (now)".
  const std::vector<std::pair<Time, Event>>& added() const { return added_; }
  // By name, when an event was first added, lost or changed. Appends a line for what was left out.
  Value Finish(std::vector<std::string>& thinned) const;

 private:
  RecordedOutputs recorded_;
  std::vector<std::pair<Time, Event>> added_;
  int64_t count_ = 0;
  std::map<std::string, Time> first_differences_;
};

}  // namespace afield
