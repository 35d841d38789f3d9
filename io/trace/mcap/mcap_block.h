#pragma once

#include <cstdint>

namespace afield {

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
