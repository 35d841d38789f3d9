#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "io/base/input_file.h"
#include "io/trace/mcap/mcap_scanner.h"
#include "io/trace/mcap/mcap_summary.h"

namespace afield {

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
