// What a trace holds, free of its encoding. docs/trace-format.md describes the file.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "afield/simulation.h"

namespace afield {

inline constexpr uint32_t kTraceFormatVersion = 1;

struct TraceHeader {
  uint32_t format_version = kTraceFormatVersion;
  RunSetup setup{};
  TickRate rate{};  // The level's, repeated so that a trace can be read without its game.
  Revision revision{};
  std::string writer{};                // "afield 0.1.0"
  std::vector<std::string> command{};  // The arguments that make the trace again.
  bool synthetic = false;              // No sample came from a real sensor.
};

struct RecordedEvent {
  Tick tick = 0;
  Event event{};

  bool operator==(const RecordedEvent&) const = default;
};

// The hashes of consecutive ticks.
struct HashBatch {
  Tick first_tick = 0;
  std::vector<uint64_t> hashes{};

  bool operator==(const HashBatch&) const = default;
};

using TraceRecord = std::variant<Sample, RecordedEvent, HashBatch, Checkpoint>;

}  // namespace afield
