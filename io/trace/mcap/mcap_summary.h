#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "io/trace/mcap/file_window.h"
#include "io/trace/mcap/mcap_block.h"
#include "io/trace/mcap/mcap_bytes.h"

namespace afield {

// What follows the data section of a file that was closed. Any part of it may be empty.
struct McapSummary {
  struct IndexedChunk {
    McapBlock block{};
    uint64_t next_byte = 0;  // After its message indexes.
  };

  uint64_t begin_byte = 0;
  bool has_crc = false;
  McapCatalogue catalogue{};
  std::vector<IndexedChunk> chunks{};  // In file order. They do not overlap.
  std::map<uint16_t, uint64_t> message_counts{};
};

bool EndsWithMcapMagic(FileWindow& window);

// Nothing unless the closing magic, the footer, its CRC and all that it points to are sound.
std::optional<McapSummary> ReadMcapSummary(FileWindow& window);

}  // namespace afield
