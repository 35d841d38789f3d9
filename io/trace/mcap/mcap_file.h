// Finds where an MCAP file's blocks are, whether it is whole, cut or damaged. Traces and ROS bags
// are both opened with it, and McapBlockReader then reads the blocks.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "io/base/input_file.h"
#include "io/trace/mcap/mcap_block_reader.h"
#include "io/trace/mcap/mcap_bytes.h"
#include "io/trace/mcap/mcap_records.h"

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

// An MCAP file whose blocks have been located: by its index if that is sound, and else by a scan.
class McapFile {
 public:
  enum class Ending : uint8_t {
    kClosed,
    kBetweenRecords,  // Of the data section.
    kInsideRecord,
    kInsideSummary,
    kDamagedSummary,
  };

  // Nothing if the file has MCAP's magic at neither end.
  static std::optional<McapFile> From(InputFile input);

  const InputFile& input() const { return input_; }
  const McapLayout& layout() const { return layout_; }
  // Without its chunks, which are among the layout's blocks.
  const std::optional<McapSummary>& summary() const { return summary_; }
  Ending ending() const { return ending_; }
  // Where and how the file falls short of a closed one. Not for Ending::kClosed.
  McapDamage DescribeEnding() const;

  // Reads the whole data section. Nothing if that has no end; false if it fails its CRC, or has
  // none.
  std::optional<bool> DataMatchesCrc() const;

 private:
  explicit McapFile(InputFile input) : input_(std::move(input)) {}
  void LocateByIndex(FileWindow& window, McapSummary summary);
  void LocateByScan(FileWindow& window);

  InputFile input_;
  McapLayout layout_;
  std::optional<McapSummary> summary_;
  Ending ending_ = Ending::kClosed;
};

}  // namespace afield
