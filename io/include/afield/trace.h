// Reading a trace: what was recorded, for any game, and without that game. To have its poses or its
// scene, play it with Host::Replay. docs/hosts.md has examples.
#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "afield/simulation.h"

namespace afield {

class TraceReader;

struct RecordedEvent {
  Tick tick = 0;
  Event event{};

  bool operator==(const RecordedEvent&) const = default;
};

// From `from` up to, but not including, `to`.
struct TickRange {
  Tick from = 0;
  Tick to = std::numeric_limits<Tick>::max();
};

// Copies share the open file. Use a trace and its copies from one thread at a time; to read on
// several at once, open it on each.
class Trace {
 public:
  // A trace that is damaged, or still being recorded, opens too.
  static absl::StatusOr<Trace> Open(const std::string& path);

  const RunSetup& setup() const;
  TickRate rate() const;
  Revision revision() const;
  // No sample came from a real sensor.
  bool synthetic() const;
  // The declaration of every stream, indexed by StreamId. ReadSamples leaves these out.
  std::span<const Sample> streams() const;

  // Each hands out its records in order, holding little of the file at a time. A record lasts until
  // the function returns. Where the trace is damaged or cut short, as by a crash, they hand out all
  // that comes before, and then return a DataLoss error.
  absl::Status ReadSamples(const std::function<void(const Sample&)>& take,
                           TickRange ticks = {}) const;
  absl::Status ReadEvents(const std::function<void(const RecordedEvent&)>& take,
                          TickRange ticks = {}) const;

 private:
  friend class Host;
  explicit Trace(std::shared_ptr<const TraceReader> reader) : reader_(std::move(reader)) {}

  std::shared_ptr<const TraceReader> reader_;
};

}  // namespace afield
