// What a trace holds, free of its encoding. io/trace/README.md describes the file.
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

inline constexpr uint32_t kTraceFormatVersion = 2;

// The writer refuses a run that passes these limits, and the reader hands out none that does.
inline constexpr StreamId kMaxTraceStreams = 60'000;
inline constexpr int64_t kMaxTraceSamplesInTick = 500'000;
inline constexpr int64_t kMaxTraceRateHz = 100'000;
inline constexpr Duration kMaxTraceDuration = Seconds(366 * 86'400);
// Between two records of any kind. Hashes count, so a recorded run is never silent for long.
inline constexpr Duration kMaxTraceSilence = Seconds(86'400);

// Stands in for a stream whose declaration is lost, so that the others keep their numbers.
inline constexpr std::string_view kLostStreamName = "(lost)";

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
  uint32_t made_from_digest = 0;  // DigestOfRecordings, as they were then.
};

// The lowest bits of a tick's hash, or all 64.
struct HashTag {
  static constexpr HashTag Of(uint64_t hash, int bits) {
    return {hash & (~uint64_t{0} >> (64 - bits)), bits};
  }
  // Whether the hash may be the one that was recorded.
  bool operator==(uint64_t hash) const { return Of(hash, bits).value == value; }
  bool Agrees(HashTag other) const {
    return bits < other.bits ? *this == other.value : other == value;
  }

  uint64_t value = 0;
  int bits = 64;
};

// The hashes of consecutive ticks. Hashes are chained, so the last, which is whole, vouches for
// all. Of the others only a tag may be kept, which serves to place a divergence.
struct HashBatch {
  HashTag TagAt(size_t index) const {
    return HashTag::Of(hashes[index], index + 1 == hashes.size() ? 64 : tag_bits);
  }

  Tick first_tick = 0;
  std::vector<uint64_t> hashes{};
  int tag_bits = 64;  // 8, 16, 32 or 64.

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
