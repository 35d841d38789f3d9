#include "io/base/sequencer.h"

#include <algorithm>
#include <cassert>

#include "afield/simulation.h"
#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {

void Sequencer::Add(std::unique_ptr<Source> source, StreamId declared_before) {
  assert(declared_before == 0 || inputs_.empty());
  inputs_.push_back({std::move(source)});
  for (; stream_count_ < declared_before; ++stream_count_) {
    inputs_.back().streams[stream_count_] = stream_count_;
  }
}

absl::StatusOr<std::span<const Sample>> Sequencer::Take(const Simulation& simulation) {
  const Tick tick = simulation.ticks();
  const TickRate rate = simulation.world().level().rate;
  const Time start = rate.StartOf(tick);
  const Time end = rate.EndOf(tick);
  polled_.clear();
  arrivals_.clear();
  taken_.clear();

  bool more = false;
  for (size_t input = 0; input < inputs_.size(); ++input) {
    Source& source = *inputs_[input].source;
    AFIELD_RETURN_IF_ERROR(source.Poll(end, simulation, polled_));
    more = more || source.has_more();
    // A source's own order is kept, whatever times it gives.
    Time time = start;
    for (size_t index = arrivals_.size(); index < polled_.size(); ++index) {
      time = std::clamp(polled_[index].arrival, time, end - Duration{1});
      arrivals_.push_back({time, input, index});
    }
  }
  std::sort(arrivals_.begin(), arrivals_.end(), [](const Arrival& a, const Arrival& b) {
    return a.time != b.time ? a.time < b.time : a.index < b.index;
  });

  for (const Arrival& arrival : arrivals_) {
    Sample& sample = polled_[arrival.index];
    if (std::holds_alternative<EndOfRun>(sample.payload)) continue;
    AFIELD_RETURN_IF_ERROR(Number(inputs_[arrival.input], sample));
    sample.arrival = arrival.time;
    taken_.push_back(std::move(sample));
  }
  ended_ = length_ ? tick + 1 >= *length_ : !more;
  if (ended_) {
    taken_.push_back({.arrival = arrivals_.empty() ? start : arrivals_.back().time,
                      .payload = EndOfRun{},
                      .sequence = next_sequence_++});
  }
  return std::span<const Sample>(taken_);
}

absl::Status Sequencer::Number(Input& input, Sample& sample) {
  if (const auto* declaration = std::get_if<StreamDeclaration>(&sample.payload)) {
    if (!input.streams.emplace(sample.stream, stream_count_).second) {
      return BadInput("A source declared its stream ", sample.stream,
                      " twice, the second time as \"", declaration->name,
                      "\". Give each stream a number of its own.");
    }
    ++stream_count_;
  }
  const auto stream = input.streams.find(sample.stream);
  if (stream == input.streams.end()) {
    return BadInput("A source used its stream ", sample.stream, " at ", sample.arrival.seconds(),
                    " s without declaring it. Emit a StreamDeclaration first.");
  }
  sample.stream = stream->second;
  sample.sequence = next_sequence_++;
  return absl::OkStatus();
}

}  // namespace afield
