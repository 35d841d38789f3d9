// Writes a trace. Recorder, a live recording's scribe and recovery all go through it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "absl/status/statusor.h"
#include "io/base/output_file.h"
#include "io/trace/trace_records.h"

namespace afield {

// A chunk goes to the file at the first boundary between ticks at which it has reached either.
struct ChunkLimits {
  Duration duration = Seconds(1);
  size_t bytes = size_t{1} << 20;
  // The header's chunk is written with the next one, so that the file never has a run of no ticks.
  bool header_waits = false;
  // A chunk costs 300 bytes, so one with little in it stays open for this long. Not in a file that
  // is written in place, where a kill would then lose more.
  Duration sparse_duration = Seconds(5);
};

// Writes a trace as its run goes on. For each tick, in this order: its samples, its events, its
// hash, and its checkpoint if it has one. Any of them may be left out, except that hashes start at
// tick 0 and skip none. Samples are as the Sequencer gives them, and end with EndOfRun.
//
// A record that the reader would not accept is refused. After an error, every call returns it
// again. A writer that is destroyed before Close leaves what a crash would.
class TraceWriter {
 public:
  // The header is in the file when this returns, unless `limits` has it wait.
  static absl::StatusOr<TraceWriter> Create(OutputFile file, const TraceHeader& header,
                                            const ChunkLimits& limits = {});
  TraceWriter(TraceWriter&& other) noexcept;
  TraceWriter& operator=(TraceWriter&& other) noexcept;
  ~TraceWriter();

  absl::Status WriteSample(const Sample& sample);
  absl::Status WriteEvents(Tick tick, std::span<const Event> events);
  // Most ticks keep only a tag of it: see HashBatch.
  absl::Status WriteHash(Tick tick, uint64_t hash);
  // Passes over some of a real recording's, which would be most of its trace.
  absl::Status WriteCheckpoint(const Checkpoint& checkpoint);
  // Between two ticks. The frame goes with the last tick that has a hash, whatever its own `tick`.
  absl::Status WriteFrame(const CameraFrame& frame);
  // For copying a trace: takes records in the order that a cursor gives them, and keeps all.
  absl::Status Write(const TraceRecord& record);

  // Hands all that has been written to the operating system. Not to be called between the samples
  // of one tick, since a reader takes the ticks that it finds to be whole.
  absl::Status Flush();
  // Writes the index and commits the file.
  absl::Status Close();

 private:
  class Impl;
  explicit TraceWriter(std::unique_ptr<Impl> impl);

  std::unique_ptr<Impl> impl_;
};

}  // namespace afield
