#include "io/trace/mcap/mcap_scanner.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace afield {
namespace {

constexpr uint64_t kLooseBlockBytes = 1 << 20;
constexpr uint64_t kMaxMetadataBytes = 64 << 10;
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
      AddGarbage(next > offset ? offset : confirmed, next);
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
        window_.At(offset + kMcapPrefixBytes, std::min(record.size, kMaxMetadataBytes)));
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

}  // namespace

void ScanMcap(FileWindow& window, uint64_t begin_byte, uint64_t end_byte, bool may_be_cut,
              McapLayout& layout) {
  Scanner(window, end_byte, layout).Run(begin_byte, may_be_cut);
}

}  // namespace afield
