#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "io/trace/mcap/file_window.h"
#include "io/trace/mcap/mcap_block.h"
#include "io/trace/mcap/mcap_bytes.h"

namespace afield {

// What is where in an MCAP file's data section.
struct McapLayout {
  bool has_header = false;
  std::string profile{};
  std::string library{};
  std::map<std::string, McapMap> metadata{};  // The first few small records, by name.
  std::vector<McapBlock> blocks{};            // In file order.
  std::optional<uint64_t> data_end_byte{};
  std::optional<uint64_t> cut_byte{};  // The start of a record inside which the file ends.
};

// Adds what lies between two bytes to the layout, by stepping from record to record without opening
// chunks. Where that fails, it looks for the next chunk and goes on from there. With `may_be_cut`,
// a last record that passes `end_byte` is a cut, not garbage.
void ScanMcap(FileWindow& window, uint64_t begin_byte, uint64_t end_byte, bool may_be_cut,
              McapLayout& layout);

}  // namespace afield
