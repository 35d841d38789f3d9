#include "harness/checks/recorded_outputs.h"

namespace afield {

bool RecordedOutputs::MoveTo(Tick tick) {
  tick_ = tick;
  events_.clear();
  // A batch of hashes is recorded after the events of all its ticks.
  while (tick >= batch_.first_tick + static_cast<Tick>(batch_.hashes.size())) {
    while (batches_.empty()) {
      if (!ReadOne()) return false;
    }
    batch_ = std::move(batches_.front());
    batches_.pop_front();
  }
  for (; !waiting_.empty() && waiting_.front().tick <= tick; waiting_.pop_front()) {
    if (waiting_.front().tick == tick) events_.push_back(std::move(waiting_.front().event));
  }
  while (!checkpoints_.empty() && checkpoints_.front().tick < tick) checkpoints_.pop_front();
  return tick >= batch_.first_tick;
}

const Checkpoint* RecordedOutputs::checkpoint() {
  // It is recorded no later than the batch after its tick's.
  while (checkpoints_.empty() && batches_.empty() && ReadOne()) {
  }
  return !checkpoints_.empty() && checkpoints_.front().tick == tick_ ? &checkpoints_.front()
                                                                     : nullptr;
}

bool RecordedOutputs::ReadOne() {
  const TraceRecord* record = cursor_.Next();
  if (const auto* event = std::get_if<RecordedEvent>(record)) waiting_.push_back(*event);
  if (const auto* batch = std::get_if<HashBatch>(record)) batches_.push_back(*batch);
  if (const auto* checkpoint = std::get_if<Checkpoint>(record)) {
    CheckpointGeometry& geometry = checkpoints_.emplace_back(*checkpoint).geometry;
    FillInGeometry(geometry_, geometry);
    geometry_ = geometry;
  }
  return record != nullptr;
}

}  // namespace afield
