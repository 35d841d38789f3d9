#include "io/trace/mcap/mcap_block_reader.h"

#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/trace/mcap/mcap_bytes.h"

namespace afield {
namespace {

struct Progress {
  size_t read = 0;
  size_t written = 0;
};

// Calls `step(progress)`, which is false on an error, until it has nothing more to do. The output
// begins as large as an ordinary chunk of that many stored bytes would be, and then grows only as
// it fills. So a false `size` takes no more memory than a true chunk could.
template <typename Step>
bool DecompressInSteps(std::string_view stored, uint64_t size, std::string& out, Step step) {
  constexpr uint64_t kFirstBytes = 2 << 20;
  constexpr uint64_t kOrdinaryRatio = 32;
  out.resize(std::min(size, std::max(kFirstBytes, kOrdinaryRatio * stored.size())));
  Progress progress;
  while (progress.read < stored.size() || progress.written < size) {
    if (progress.written == out.size()) out.resize(std::min<uint64_t>(size, 2 * out.size()));
    const Progress before = progress;
    if (!step(progress)) return false;
    if (progress.read == before.read && progress.written == before.written) return false;
  }
  return true;
}

bool HoldsWholeRecords(std::string_view records) {
  McapParser parser(records);
  while (!parser.rest().empty()) {
    const McapRecord record = TakeRecord(parser);
    if (record.opcode == McapOpcode::kInvalid) return false;
    if (record.opcode == McapOpcode::kMessage && !ParseMcapMessage(record.content)) return false;
  }
  return parser.ok();
}

absl::Status TooLarge() {
  return BadInput("a block claims more than the limit of ", kMaxMcapBlockBytes >> 20, " MiB");
}

}  // namespace

std::string_view FileWindow::At(uint64_t offset, uint64_t count) {
  constexpr uint64_t kLeastRead = 16 << 10;
  if (offset >= file_size()) return {};
  const uint64_t left = file_size() - offset;
  count = std::min(count, left);
  if (offset < offset_ || offset + count > offset_ + bytes_.size()) {
    offset_ = offset;
    bytes_.resize(std::min(std::max(count, kLeastRead), left));
    bytes_.resize(file_->Read(offset, bytes_).value_or(0));
  }
  return std::string_view(bytes_).substr(offset - offset_, count);
}

uint32_t FileWindow::CrcOf(uint64_t begin, uint64_t end) {
  constexpr uint64_t kPiece = 128 << 10;
  uint32_t crc = 0;
  for (uint64_t offset = begin; offset < end; offset += kPiece) {
    crc = Crc32(At(offset, std::min(kPiece, end - offset)), crc);
  }
  return crc;
}

void McapBlockReader::FreeZstd::operator()(ZSTD_DCtx_s* context) const { ZSTD_freeDCtx(context); }

absl::StatusOr<std::string_view> McapBlockReader::Read(const McapBlock& block) {
  if (block.kind == McapBlock::Kind::kGarbage) return BadInput("these are not MCAP records");
  std::string_view records;
  if (block.kind == McapBlock::Kind::kChunk) {
    AFIELD_ASSIGN_OR_RETURN(records, ReadChunk(block));
  } else {
    const uint64_t size = block.end_byte - block.begin_byte;
    if (missing_crc_ == MissingCrc::kRefuse) return BadInput("records outside a chunk have no CRC");
    if (size > kMaxMcapBlockBytes) return TooLarge();
    records = window_.At(block.begin_byte, size);
    if (records.size() < size) return BadInput("the disk cannot read these records");
  }
  if (!HoldsWholeRecords(records)) return BadInput("a chunk holds a broken record");
  return records;
}

absl::StatusOr<std::string_view> McapBlockReader::ReadChunk(const McapBlock& block) {
  const uint64_t content_byte = block.begin_byte + kMcapPrefixBytes;
  const uint64_t content_bytes = block.end_byte - content_byte;
  const std::optional<McapChunkHead> head = ParseMcapChunkHead(
      window_.At(content_byte, std::min(content_bytes, McapChunkHead::kMaxBytes)));
  if (!head || head->stored_bytes > content_bytes - head->head_bytes) {
    return BadInput("the start of a chunk is damaged");
  }
  const uint64_t size = head->uncompressed_bytes;
  if (std::max(size, head->stored_bytes) > kMaxMcapBlockBytes) return TooLarge();

  std::string_view records = window_.At(content_byte + head->head_bytes, head->stored_bytes);
  if (records.size() < head->stored_bytes) return BadInput("the disk cannot read a chunk");
  if (!head->compression.empty()) {
    const bool is_zstd = head->compression == "zstd";
    if (!is_zstd && head->compression != "lz4") {
      return BadInput("a chunk's compression is neither zstd nor lz4");
    }
    if (!(is_zstd ? DecompressZstd(records, size) : DecompressLz4(records, size))) {
      return BadInput("a chunk cannot be decompressed");
    }
    records = decompressed_;
  }
  const bool is_unchecked = head->crc == 0 && missing_crc_ == MissingCrc::kAccept;
  if (!is_unchecked && Crc32(records) != head->crc) {
    return BadInput(head->crc == 0 ? "a chunk has no CRC" : "a chunk fails its CRC");
  }
  return records;
}

bool McapBlockReader::DecompressZstd(std::string_view stored, uint64_t size) {
  if (zstd_ == nullptr) zstd_.reset(ZSTD_createDCtx());
  if (zstd_ == nullptr) return false;
  ZSTD_DCtx_reset(zstd_.get(), ZSTD_reset_session_only);
  return DecompressInSteps(stored, size, decompressed_, [&](Progress& progress) {
    ZSTD_inBuffer in{stored.data(), stored.size(), progress.read};
    ZSTD_outBuffer out{decompressed_.data(), decompressed_.size(), progress.written};
    const size_t result = ZSTD_decompressStream(zstd_.get(), &out, &in);
    progress = {in.pos, out.pos};
    return ZSTD_isError(result) == 0;
  });
}

bool McapBlockReader::DecompressLz4(std::string_view stored, uint64_t size) {
  LZ4F_dctx* context = nullptr;
  if (LZ4F_isError(LZ4F_createDecompressionContext(&context, LZ4F_VERSION)) != 0) return false;
  const bool done = DecompressInSteps(stored, size, decompressed_, [&](Progress& progress) {
    size_t read = stored.size() - progress.read;
    size_t written = decompressed_.size() - progress.written;
    const size_t result = LZ4F_decompress(context, decompressed_.data() + progress.written,
                                          &written, stored.data() + progress.read, &read, nullptr);
    progress = {progress.read + read, progress.written + written};
    return LZ4F_isError(result) == 0;
  });
  LZ4F_freeDecompressionContext(context);
  return done;
}

}  // namespace afield
