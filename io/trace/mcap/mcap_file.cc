#include "io/trace/mcap/mcap_file.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace afield {
namespace {

constexpr uint64_t kLooseBlockBytes = 1 << 20;
constexpr size_t kMaxMetadataRecords = 64;

// The start of a record, which is enough to tell what it is.
struct RecordStart {
  bool has_prefix = false;
  McapOpcode opcode = McapOpcode::kInvalid;
  uint64_t size = 0;
  std::string_view content{};

  bool HasChunkSizes() const {
    const std::optional<McapChunkHead> head = ParseMcapChunkHead(content);
    return head && size >= head->head_bytes && head->stored_bytes == size - head->head_bytes;
  }

  // Chunks and message indexes state their size twice, which no damage gets right.
  bool ConfirmsSize() const {
    if (opcode == McapOpcode::kChunk) return HasChunkSizes();
    McapParser parser(content);
    parser.Take<uint16_t>();
    return opcode == McapOpcode::kMessageIndex && uint64_t{parser.Take<uint32_t>()} + 6 == size;
  }
};

class Scanner {
 public:
  Scanner(FileWindow& window, uint64_t end_byte, McapLayout& layout)
      : window_(window), end_byte_(end_byte), layout_(layout) {}

  void Run(uint64_t offset, bool may_be_cut) {
    uint64_t confirmed = offset;  // Any size since this byte may have been wrong.
    while (offset < end_byte_ && !layout_.data_end_byte) {
      const RecordStart record = StartAt(offset);
      const bool fits = Fits(offset, record);
      const bool confirms_size = record.ConfirmsSize();
      const bool is_zero = record.opcode == McapOpcode::kInvalid;
      if (fits && Add(offset, record)) {
        offset += kMcapPrefixBytes + record.size;
        if (confirms_size) confirmed = offset;
        continue;
      }
      const uint64_t next = confirms_size && !fits ? end_byte_ : FindChunk(confirmed);
      if (next == end_byte_ && may_be_cut && !fits && !is_zero) {
        layout_.cut_byte = offset;
        return;
      }
      // The damage may be in a size that was not confirmed, but blocks found since then are kept.
      const bool found_blocks =
          !layout_.blocks.empty() && layout_.blocks.back().end_byte > confirmed;
      AddGarbage(next > offset && found_blocks ? offset : confirmed, next);
      offset = confirmed = next;
    }
  }

 private:
  RecordStart StartAt(uint64_t offset) {
    const uint64_t wanted = kMcapPrefixBytes + McapChunkHead::kMaxBytes;
    McapParser parser(window_.At(offset, std::min(wanted, end_byte_ - offset)));
    RecordStart record{.opcode = parser.Take<McapOpcode>(), .size = parser.Take<uint64_t>()};
    record.has_prefix = parser.ok();
    record.content = parser.rest().substr(0, record.size);
    return record;
  }

  bool Fits(uint64_t offset, const RecordStart& record) const {
    return record.has_prefix && record.size <= end_byte_ - offset - kMcapPrefixBytes;
  }

  // False if the record cannot be what it says.
  bool Add(uint64_t offset, const RecordStart& record) {
    const uint64_t end = offset + kMcapPrefixBytes + record.size;
    switch (record.opcode) {
      case McapOpcode::kChunk: {
        const std::optional<McapChunkHead> head = ParseMcapChunkHead(record.content);
        if (!head || head->stored_bytes > record.size - head->head_bytes) return false;
        layout_.blocks.push_back(
            {McapBlock::Kind::kChunk, offset, end, head->first_time_ns, head->last_time_ns});
        return true;
      }
      case McapOpcode::kMessage: {
        const std::optional<McapMessage> message = ParseMcapMessage(record.content);
        if (!message) return false;
        McapBlock& block = LooseBlock(offset, end);
        block.first_time_ns = std::min(block.first_time_ns, message->log_time_ns);
        block.last_time_ns = std::max(block.last_time_ns, message->log_time_ns);
        block.channel_bits |= McapBlock::BitOf(message->channel_id);
        return true;
      }
      case McapOpcode::kSchema:
      case McapOpcode::kChannel:
        LooseBlock(offset, end);
        return true;
      case McapOpcode::kHeader:
        return offset == kMcapMagic.size() && AddHeader(SmallContent(offset, record));
      case McapOpcode::kMetadata:
        AddMetadata(SmallContent(offset, record));
        return true;
      case McapOpcode::kDataEnd:
        if (end - offset == kMcapDataEndBytes) layout_.data_end_byte = offset;
        return layout_.data_end_byte.has_value();
      case McapOpcode::kInvalid:
        return false;
      default:
        // Unknown records are skipped, but not a chunk that has lost its opcode.
        return !record.HasChunkSizes();
    }
  }

  McapParser SmallContent(uint64_t offset, const RecordStart& record) {
    return McapParser(
        window_.At(offset + kMcapPrefixBytes, std::min(record.size, kMaxMcapMetadataBytes)));
  }

  bool AddHeader(McapParser parser) {
    layout_.profile = parser.Text();
    layout_.library = parser.Text();
    layout_.has_header = parser.ok();
    return parser.ok();
  }

  void AddMetadata(McapParser parser) {
    if (layout_.metadata.size() == kMaxMetadataRecords) return;
    const std::string_view name = parser.Text();
    McapMap map = parser.Map();
    if (parser.ok()) layout_.metadata.emplace(name, std::move(map));
  }

  McapBlock& LooseBlock(uint64_t begin, uint64_t end) {
    std::vector<McapBlock>& blocks = layout_.blocks;
    if (blocks.empty() || blocks.back().kind != McapBlock::Kind::kLoose ||
        blocks.back().end_byte != begin || end - blocks.back().begin_byte > kLooseBlockBytes) {
      blocks.push_back({.kind = McapBlock::Kind::kLoose,
                        .begin_byte = begin,
                        .first_time_ns = std::numeric_limits<uint64_t>::max(),
                        .channel_bits = 0});
    }
    blocks.back().end_byte = end;
    return blocks.back();
  }

  void AddGarbage(uint64_t begin, uint64_t end) {
    std::vector<McapBlock>& blocks = layout_.blocks;
    while (!blocks.empty() && blocks.back().end_byte > begin) blocks.pop_back();
    const uint64_t time_ns = blocks.empty() ? 0 : blocks.back().last_time_ns;
    blocks.push_back({McapBlock::Kind::kGarbage, begin, end, time_ns, time_ns});
  }

  // The first whole chunk at or after `offset`, or else the end.
  uint64_t FindChunk(uint64_t offset) {
    constexpr uint64_t kStride = 1 << 10;
    while (offset < end_byte_) {
      const size_t found = window_.At(offset, kStride).find(static_cast<char>(McapOpcode::kChunk));
      offset += std::min<uint64_t>(found, kStride);
      if (found == std::string_view::npos || offset >= end_byte_) continue;
      const RecordStart record = StartAt(offset);
      if (Fits(offset, record) && record.HasChunkSizes()) return offset;
      ++offset;
    }
    return end_byte_;
  }

  FileWindow& window_;
  const uint64_t end_byte_;
  McapLayout& layout_;
};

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

// Adds what lies between two bytes to the layout, by stepping from record to record without opening
// chunks. Where that fails, it looks for the next chunk and goes on from there. With `may_be_cut`,
// a last record that passes `end_byte` is a cut, not garbage.
void ScanMcap(FileWindow& window, uint64_t begin_byte, uint64_t end_byte, bool may_be_cut,
              McapLayout& layout) {
  Scanner(window, end_byte, layout).Run(begin_byte, may_be_cut);
}

bool EndsWithMcapMagic(FileWindow& window) {
  return window.file_size() >= 2 * kMcapMagic.size() + kMcapFooterBytes &&
         window.At(window.file_size() - kMcapMagic.size(), kMcapMagic.size()) == kMcapMagic;
}

// Nothing unless the closing magic, the footer, its CRC and all that it points to are sound.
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

}  // namespace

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
