// Reads a trace's records in order. It unpacks the messages that a MessageWalker finds, and lets
// through only what a sound run could hold.
#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "io/trace/trace_loss.h"
#include "io/trace/trace_records.h"

namespace afield {

class TraceFile;

enum class OnLoss : uint8_t {
  kStop,  // What is handed out is exactly the start of what was recorded.
  kSkip,  // Goes on with whatever can be trusted.
};

// What a cursor hands out: `reader.Read({.samples = true})`.
struct TraceQuery {
  bool samples = false;
  bool events = false;
  bool hashes = false;
  bool checkpoints = false;
  bool frames = false;
  // Earlier ticks are left out, and so are the declarations in them: see TraceReader::Streams.
  Tick from_tick = 0;
  OnLoss on_loss = OnLoss::kStop;
};

// Reads records in the order of their recording, holding one chunk at a time. A batch of hashes
// comes after the samples and events of all its ticks, so a replay gives each kind its own cursor.
//
// Whatever the file holds: times and ticks never go back, and keep the limits in trace_records.h;
// streams are declared in order, with valid roles, before their samples; no sample follows
// EndOfRun; and sequence numbers and hashed ticks skip nothing except at a reported loss. After a
// loss, a declaration that was in it is handed out from a spare copy when it is first needed.
class TraceCursor {
 public:
  TraceCursor(std::shared_ptr<const TraceFile> file, const TraceQuery& query);
  TraceCursor(TraceCursor&& other) noexcept;
  TraceCursor& operator=(TraceCursor&& other) noexcept;
  ~TraceCursor();

  // Null at the end. The record lasts until the next call, which reuses its memory.
  const TraceRecord* Next();

  // The losses of records that have been met so far; at most one with OnLoss::kStop. Only
  // TraceReader::Verify can say that a file is good.
  std::span<const TraceLoss> losses() const;
  // Damage that has been passed, and cost no record.
  std::span<const TraceLoss> harmless_damage() const;
  // Up to the last tick that has had a record of any kind. It is final once Next has returned null.
  Tick ticks() const;
  // How many ticks, from tick 0, are known to have all their samples before any loss. It is final
  // once Next has returned null, and is then the number of ticks to replay.
  Tick sound_ticks() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace afield
