// The input side of Run: from any number of sources to each tick's samples.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/source.h"

namespace afield {

// Merges the sources into the one order that is recorded and stepped. It gives each sample its
// stream's number in the run, its final arrival and its sequence number, and it ends the run.
// Samples that have been through it pass through again unchanged.
class Sequencer {
 public:
  // Of samples that arrive together, those of the source added first come first. For a run that is
  // taken up in the middle, `declared_before` says how many streams the source had by then; only
  // the first source may have any.
  void Add(std::unique_ptr<Source> source, StreamId declared_before = 0);
  // Makes the run exactly this long, whatever its sources have left.
  void SetLength(Tick ticks) { length_ = ticks; }

  // The samples of the tick that `simulation` steps next. They last until the next call.
  absl::StatusOr<std::span<const Sample>> Take(const Simulation& simulation);
  // The last Take held the end of the run.
  bool ended() const { return ended_; }

 private:
  struct Input {
    std::unique_ptr<Source> source;
    std::map<StreamId, StreamId> streams;  // From the source's numbers to the run's.
  };
  struct Arrival {
    Time time;
    size_t input = 0;
    size_t index = 0;  // In `polled_`.
  };

  absl::Status Number(Input& input, Sample& sample);

  std::vector<Input> inputs_;
  std::optional<Tick> length_;
  StreamId stream_count_ = 0;
  uint64_t next_sequence_ = 0;
  bool ended_ = false;
  std::vector<Sample> polled_;
  std::vector<Arrival> arrivals_;
  std::vector<Sample> taken_;
};

}  // namespace afield
