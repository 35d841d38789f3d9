// Feeds a run with a trace's samples, as far as they can be trusted. Every replay starts here.
#pragma once

#include <string>
#include <vector>

#include "afield/source.h"
#include "io/trace/trace_reader.h"

namespace afield {

class TraceSource final : public Source {
 public:
  TraceSource(const TraceReader& trace, Tick from)
      : rate_(trace.header().rate),
        cursor_(trace.Read({.samples = true, .from_tick = from})),
        next_(cursor_.Next()),
        polled_until_(rate_.StartOf(from)) {}

  const TraceCursor& cursor() const { return cursor_; }

  absl::Status Poll(Time until, const Simulation& /*seen*/, std::vector<Sample>& samples) override {
    for (; next_ != nullptr && std::get<Sample>(*next_).arrival < until; next_ = cursor_.Next()) {
      samples.push_back(std::get<Sample>(*next_));
      ended_ = std::holds_alternative<EndOfRun>(samples.back().payload);
      if (ended_) samples.pop_back();
    }
    polled_until_ = until;
    return absl::OkStatus();
  }

  bool has_more() const override {
    return !ended_ && (next_ != nullptr || polled_until_ < rate_.StartOf(cursor_.sound_ticks()));
  }

 private:
  TickRate rate_;
  TraceCursor cursor_;
  const TraceRecord* next_;
  Time polled_until_;
  bool ended_ = false;
};

// DataLoss, with the remedy, if the cursor has met a loss.
absl::Status LossMetBy(const TraceCursor& cursor, const std::string& path);

}  // namespace afield
