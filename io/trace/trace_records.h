// What a trace holds, free of its encoding. docs/trace-format.md describes the file.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "afield/simulation.h"
#include "afield/trace.h"
#include "io/trace/lens.h"

namespace afield {

inline constexpr uint32_t kTraceFormatVersion = 1;

// The writer refuses a run that passes these limits, and the reader hands out none that does.
inline constexpr StreamId kMaxTraceStreams = 60'000;
inline constexpr int64_t kMaxTraceRateHz = 100'000;
inline constexpr Duration kMaxTraceDuration = Seconds(366 * 86'400);
// Between two records of any kind. Hashes count, so a recorded run is never silent for long.
inline constexpr Duration kMaxTraceSilence = Seconds(86'400);

// Stands in for a stream whose declaration is lost, so that the others keep their numbers.
inline constexpr std::string_view kLostStreamName = "(lost)";

// Stands in for the name of a recording that could tell where a walk was.
inline constexpr std::string_view kWithheldName = "(withheld)";

struct TraceHeader {
  uint32_t format_version = kTraceFormatVersion;
  RunSetup setup{};
  TickRate rate{};  // The level's, repeated so that a trace can be read without its game.
  Revision revision{};
  std::string writer{};                // "afield 0.1.0"
  std::vector<std::string> command{};  // The arguments that make the trace again.
  bool synthetic = false;              // No sample came from a real sensor.
  // Empty unless the trace was recovered. Then, a line for each loss that the original had.
  std::vector<std::string> recovered_from{};
  // The recordings that its samples came from, as they were named. Empty for a live recording.
  std::vector<std::string> made_from{};
};

// The hashes of consecutive ticks.
struct HashBatch {
  Tick first_tick = 0;
  std::vector<uint64_t> hashes{};

  bool operator==(const HashBatch&) const = default;
};

// What the player's camera showed, from the end of a tick until the next frame. The core never sees
// it, so no hash depends on it.
struct CameraFrame {
  Tick tick = 0;
  Lens lens{};
  std::vector<uint8_t> jpeg{};

  bool operator==(const CameraFrame&) const = default;
};

using TraceRecord = std::variant<Sample, RecordedEvent, HashBatch, Checkpoint, CameraFrame>;

}  // namespace afield
