#pragma once

#include <string>
#include <vector>

#include "harness/run/run.h"
#include "io/trace/trace_writer.h"

namespace afield {

// "0.1.0"
std::string_view Version();

// Where a trace came from.
struct Provenance {
  std::vector<std::string> command{};
  bool synthetic = false;
  std::vector<std::string> recovered_from{};
};

TraceHeader TraceHeaderOf(const Run& run, Provenance provenance);

// Writes a run, from its first tick, as a trace.
class Recorder final : public Sink {
 public:
  // Nothing appears at the path until Close. Refuses to overwrite any of `inputs`.
  static absl::StatusOr<std::unique_ptr<Recorder>> Create(const std::string& path,
                                                          std::span<const std::string> inputs,
                                                          const Run& run, Provenance provenance);

  absl::Status OnInputs(Tick tick, std::span<const Sample> samples) override;
  absl::Status OnTick(const Simulation& simulation) override;
  absl::Status Close() { return writer_.Close(); }

 private:
  explicit Recorder(TraceWriter writer) : writer_(std::move(writer)) {}

  TraceWriter writer_;
};

}  // namespace afield
