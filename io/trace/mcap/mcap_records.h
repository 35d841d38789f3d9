// The records of MCAP (https://mcap.dev/spec) that its readers and writers deal in.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

namespace afield {

inline constexpr std::string_view kMcapMagic{"\x89MCAP0\r\n", 8};

using McapMap = std::map<std::string, std::string>;

// A larger metadata record is not read.
inline constexpr uint64_t kMaxMcapMetadataBytes = 64 << 10;

struct McapSchema {
  std::string name{};      // "geometry_msgs/msg/PoseStamped"
  std::string encoding{};  // "ros2msg"
  std::string data{};
};

struct McapChannel {
  uint16_t id = 0;
  uint16_t schema_id = 0;  // Zero if it has none.
  std::string topic{};
  std::string message_encoding{};  // "cdr"
  McapMap metadata{};
};

struct McapMessage {
  uint16_t channel_id = 0;
  uint32_t sequence = 0;
  uint64_t log_time_ns = 0;
  uint64_t publish_time_ns = 0;
  std::string_view data{};  // Not aligned.
};

// Bytes of a file that could not be used.
struct McapDamage {
  uint64_t begin_byte = 0;
  uint64_t end_byte = 0;
  std::string cause{};  // "a chunk fails its CRC"
};

// A stretch of an MCAP file's data section that is read in one piece.
struct McapBlock {
  enum class Kind : uint8_t {
    kChunk,
    kLoose,    // Schemas, channels and messages outside any chunk.
    kGarbage,  // Bytes that are not records.
  };
  static constexpr uint64_t kAnyChannel = ~uint64_t{0};
  // Channels share bits, so a block may lack a channel whose bit it has.
  static constexpr uint64_t BitOf(uint16_t channel_id) { return uint64_t{1} << (channel_id % 64U); }

  Kind kind = Kind::kChunk;
  uint64_t begin_byte = 0;
  uint64_t end_byte = 0;
  uint64_t first_time_ns = 0;
  uint64_t last_time_ns = 0;
  uint64_t channel_bits = kAnyChannel;
};

}  // namespace afield
