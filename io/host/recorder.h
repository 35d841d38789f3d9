// The Sink that writes a trace, for commands, tests and hosts. `afield live` has a LiveRecorder
// instead, which keeps the disk off the game's thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/host/run.h"
#include "io/trace/trace_reader.h"
#include "io/trace/trace_writer.h"

namespace afield {

// "0.1.0"
std::string_view Version();

// Another trace, whose camera frames go with the same ticks of a new one.
struct FrameOrigin {
  TraceReader trace;
  Tick first_tick = 0;  // The one that is the new trace's tick 0.
};

// Where a trace came from.
struct Provenance {
  std::vector<std::string> command{};
  bool synthetic = false;
  std::vector<std::string> made_from{};
  std::vector<std::string> recovered_from{};
  std::optional<FrameOrigin> frames{};
  std::optional<uint32_t> made_from_digest{};  // By default, of those files as they are now.
};

TraceHeader TraceHeaderOf(const Run& run, Provenance provenance);

// Writes a run, from its first tick, as a trace.
class Recorder final : public Sink {
 public:
  // Nothing appears at the path until Close. CreateTraceFile says what it may replace.
  static absl::StatusOr<std::unique_ptr<Recorder>> Create(const Output& output,
                                                          std::span<const std::string> inputs,
                                                          const Run& run, Provenance provenance);
  // For a run that cannot be made again. The path must be new, and the file is never more than
  // `lag` of the run behind.
  static absl::StatusOr<std::unique_ptr<Recorder>> CreateInPlace(const std::string& path,
                                                                 const Run& run,
                                                                 Provenance provenance,
                                                                 Duration lag);

  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override;
  absl::Status OnTick(const Simulation& simulation) override;
  absl::Status Close() { return writer_.Close(); }

 private:
  explicit Recorder(TraceWriter writer) : writer_(std::move(writer)) {}
  absl::Status CopyFrames(Tick tick);

  TraceWriter writer_;
  std::optional<FrameOrigin> frame_origin_;
  std::optional<TraceCursor> frames_;
  const TraceRecord* next_frame_ = nullptr;
};

}  // namespace afield
