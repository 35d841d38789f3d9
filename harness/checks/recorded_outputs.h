#pragma once

#include <deque>
#include <vector>

#include "io/trace/trace_reader.h"

namespace afield {

// A trace's events, hashes and checkpoints, asked for in order of tick.
class RecordedOutputs {
 public:
  RecordedOutputs(const TraceReader& trace, Tick from)
      : cursor_(
            trace.Read({.events = true, .hashes = true, .checkpoints = true, .from_tick = from})) {}

  // Moves on to a later tick. False if the trace has no hash for it, and so says nothing about it.
  bool MoveTo(Tick tick);

  // Whole for the last tick of a run.
  HashTag hash() const { return batch_.TagAt(static_cast<size_t>(tick_ - batch_.first_tick)); }
  std::span<const Event> events() const { return events_; }
  // Null unless this tick has one. It lacks any geometry that was stored before the first tick
  // read.
  const Checkpoint* checkpoint();
  std::span<const TraceLoss> losses() const { return cursor_.losses(); }

 private:
  bool ReadOne();

  TraceCursor cursor_;
  Tick tick_ = 0;
  HashBatch batch_;
  std::vector<Event> events_;
  // Read ahead, on the way to a batch of hashes or a checkpoint.
  std::deque<HashBatch> batches_;
  std::deque<RecordedEvent> waiting_;
  std::deque<Checkpoint> checkpoints_;
  CheckpointGeometry geometry_;  // Of the last checkpoint read.
};

}  // namespace afield
