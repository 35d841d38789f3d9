#include "io/trace/mcap/mcap_summary.h"

#include <algorithm>

namespace afield {
namespace {

bool AddChunkIndex(std::string_view content, McapSummary& summary) {
  McapParser parser(content);
  McapBlock block;
  block.first_time_ns = parser.Take<uint64_t>();
  block.last_time_ns = parser.Take<uint64_t>();
  block.begin_byte = parser.Take<uint64_t>();
  const auto chunk_bytes = parser.Take<uint64_t>();
  McapParser channels(parser.Text());
  const auto index_bytes = parser.Take<uint64_t>();
  if (!channels.rest().empty()) block.channel_bits = 0;
  while (!channels.rest().empty()) {
    block.channel_bits |= McapBlock::BitOf(channels.Take<uint16_t>());
    channels.Take<uint64_t>();
  }
  const uint64_t limit = summary.begin_byte;
  if (!parser.ok() || std::max({block.begin_byte, chunk_bytes, index_bytes}) > limit) return false;
  block.end_byte = block.begin_byte + chunk_bytes;
  summary.chunks.push_back({block, block.end_byte + index_bytes});
  return chunk_bytes > kMcapPrefixBytes;
}

bool AddStatistics(std::string_view content, McapSummary& summary) {
  constexpr uint64_t kBytesBeforeCounts = 42;
  McapParser parser(content);
  parser.Bytes(kBytesBeforeCounts);
  McapParser counts(parser.Text());
  while (!counts.rest().empty()) {
    const auto channel_id = counts.Take<uint16_t>();
    summary.message_counts[channel_id] = counts.Take<uint64_t>();
  }
  return parser.ok() && counts.ok();
}

bool AddSummaryRecords(FileWindow& window, uint64_t end_byte, McapSummary& summary) {
  constexpr uint64_t kMaxRecordBytes = 16 << 20;
  for (uint64_t offset = summary.begin_byte; offset < end_byte;) {
    McapParser prefix(window.At(offset, std::min(kMcapPrefixBytes, end_byte - offset)));
    const auto opcode = prefix.Take<McapOpcode>();
    const auto size = prefix.Take<uint64_t>();
    offset += kMcapPrefixBytes;
    if (!prefix.ok() || opcode == McapOpcode::kInvalid) return false;
    if (size > std::min(end_byte - offset, kMaxRecordBytes)) return false;
    const std::string_view content = window.At(offset, size);
    offset += size;
    summary.catalogue.Add({opcode, content});
    if (opcode == McapOpcode::kChunkIndex && !AddChunkIndex(content, summary)) return false;
    if (opcode == McapOpcode::kStatistics && !AddStatistics(content, summary)) return false;
  }
  return true;
}

bool FollowsDataEnd(FileWindow& window, uint64_t offset) {
  if (offset < kMcapDataEndBytes) return false;
  McapParser bytes(window.At(offset - kMcapDataEndBytes, kMcapDataEndBytes));
  return TakeRecord(bytes).opcode == McapOpcode::kDataEnd && bytes.ok() && bytes.rest().empty();
}

// False if they overlap, or leave the data section.
bool SortChunks(McapSummary& summary) {
  std::sort(summary.chunks.begin(), summary.chunks.end(),
            [](const auto& a, const auto& b) { return a.block.begin_byte < b.block.begin_byte; });
  uint64_t free_byte = kMcapMagic.size();
  for (const McapSummary::IndexedChunk& chunk : summary.chunks) {
    if (chunk.block.begin_byte < free_byte) return false;
    free_byte = chunk.next_byte;
  }
  return free_byte <= summary.begin_byte;
}

}  // namespace

bool EndsWithMcapMagic(FileWindow& window) {
  return window.file_size() >= 2 * kMcapMagic.size() + kMcapFooterBytes &&
         window.At(window.file_size() - kMcapMagic.size(), kMcapMagic.size()) == kMcapMagic;
}

std::optional<McapSummary> ReadMcapSummary(FileWindow& window) {
  if (!EndsWithMcapMagic(window)) return std::nullopt;
  const uint64_t footer_byte = window.file_size() - kMcapMagic.size() - kMcapFooterBytes;
  McapParser bytes(window.At(footer_byte, kMcapFooterBytes));
  const McapRecord record = TakeRecord(bytes);
  McapParser footer(record.content);
  const auto summary_byte = footer.Take<uint64_t>();
  const auto offsets_byte = footer.Take<uint64_t>();
  const auto crc = footer.Take<uint32_t>();
  if (record.opcode != McapOpcode::kFooter || !footer.ok()) return std::nullopt;

  McapSummary summary{.begin_byte = footer_byte, .has_crc = crc != 0};
  if (offsets_byte != 0) summary.begin_byte = offsets_byte;
  if (summary_byte != 0) summary.begin_byte = summary_byte;
  if (summary.begin_byte > footer_byte) return std::nullopt;
  const uint64_t crc_byte = footer_byte + kMcapFooterBytes - sizeof(crc);
  // One sound file in four thousand million has a CRC of zero.
  if (window.CrcOf(summary.begin_byte, crc_byte) == crc) {
    summary.has_crc = true;
  } else if (summary.has_crc || !FollowsDataEnd(window, summary.begin_byte)) {
    return std::nullopt;
  }
  if (!AddSummaryRecords(window, footer_byte, summary) || !SortChunks(summary)) return std::nullopt;
  return summary;
}

}  // namespace afield
