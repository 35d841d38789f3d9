#include "io/trace/mcap/mcap_file.h"

#include <algorithm>

namespace afield {

std::optional<McapFile> McapFile::From(InputFile input) {
  McapFile file(std::move(input));
  FileWindow window(file.input_);
  const std::string_view start = window.At(0, kMcapMagic.size());
  const bool starts_well = !start.empty() && kMcapMagic.starts_with(start);
  if (std::optional<McapSummary> summary = ReadMcapSummary(window)) {
    file.LocateByIndex(window, *std::move(summary));
  } else if (starts_well) {
    file.LocateByScan(window);
  } else {
    return std::nullopt;
  }
  return file;
}

void McapFile::LocateByIndex(FileWindow& window, McapSummary summary) {
  // What lies between the indexed chunks is scanned, since it may hold messages too.
  uint64_t offset = kMcapMagic.size();
  layout_.blocks.reserve(summary.chunks.size());
  for (const McapSummary::IndexedChunk& chunk : std::exchange(summary.chunks, {})) {
    ScanMcap(window, offset, chunk.block.begin_byte, /*may_be_cut=*/false, layout_);
    layout_.data_end_byte.reset();
    layout_.blocks.push_back(chunk.block);
    offset = chunk.next_byte;
  }
  ScanMcap(window, offset, summary.begin_byte, /*may_be_cut=*/false, layout_);
  summary_ = std::move(summary);
}

void McapFile::LocateByScan(FileWindow& window) {
  const uint64_t size = input_.size();
  // A file whose footer is in its place has not been cut, whatever its last eight bytes are.
  const uint64_t tail_bytes = kMcapFooterBytes + kMcapMagic.size();
  McapParser tail(size > tail_bytes ? window.At(size - tail_bytes, tail_bytes) : "");
  const bool has_footer = TakeRecord(tail).opcode == McapOpcode::kFooter && tail.ok() &&
                          tail.rest().size() == kMcapMagic.size();
  const bool is_whole = has_footer || EndsWithMcapMagic(window);
  ScanMcap(window, kMcapMagic.size(), size, /*may_be_cut=*/!is_whole, layout_);
  if (size < kMcapMagic.size()) layout_.cut_byte = 0;
  if (is_whole) {
    ending_ = Ending::kDamagedSummary;
  } else if (layout_.data_end_byte) {
    ending_ = Ending::kInsideSummary;
  } else {
    ending_ = layout_.cut_byte ? Ending::kInsideRecord : Ending::kBetweenRecords;
  }
}

McapDamage McapFile::DescribeEnding() const {
  const uint64_t size = input_.size();
  const uint64_t summary_byte =
      std::min(layout_.data_end_byte.value_or(size) + kMcapDataEndBytes, size);
  switch (ending_) {
    case Ending::kInsideRecord:
      return {layout_.cut_byte.value_or(size), size, "the file is cut short inside a record"};
    case Ending::kInsideSummary:
      return {summary_byte, size, "the file does not end with a whole index"};
    case Ending::kDamagedSummary:
      return {summary_byte, size, "the index or the footer is damaged"};
    default:
      return {size, size, "the file was never closed"};
  }
}

std::optional<bool> McapFile::DataMatchesCrc() const {
  if (!layout_.data_end_byte) return std::nullopt;
  const uint64_t end_byte = *layout_.data_end_byte;
  if (summary_ && summary_->begin_byte != end_byte + kMcapDataEndBytes) return false;
  FileWindow window(input_);
  const uint32_t crc = window.CrcOf(0, end_byte);
  McapParser stored(window.At(end_byte + kMcapPrefixBytes, sizeof(crc)));
  return stored.Take<uint32_t>() == crc && stored.ok();
}

}  // namespace afield
