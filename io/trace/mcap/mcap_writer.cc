#include "io/trace/mcap/mcap_writer.h"

#include <fcntl.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cassert>
#include <filesystem>
#include <limits>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/system_file.h"
#include "io/base/text_encoding.h"
#include "io/trace/mcap/mcap_bytes.h"

namespace afield {
namespace {

std::FILE* OpenSpillFile([[maybe_unused]] const std::string& neighbour) {
#ifdef __linux__
  std::error_code error;
  const std::filesystem::path folder = std::filesystem::absolute(neighbour, error).parent_path();
  const int descriptor = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
  if (descriptor >= 0) return fdopen(descriptor, "w+");
#endif
  return std::tmpfile();
}

constexpr std::string_view kCompression = "zstd";
constexpr int kZstdLevel = 3;

}  // namespace

std::string ValidUtf8(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    const size_t length = Utf8SequenceLength(text);
    valid += length == 0 ? "?" : text.substr(0, length);
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return valid;
}

void SpillBuffer::Append(std::string_view bytes) {
  rest_ += bytes;
  if (rest_.size() < kMostInMemory || !can_spill_) return;
  if (file_ == nullptr) file_.reset(OpenSpillFile(neighbour_));
  can_spill_ = file_ != nullptr && lseek(fileno(file_.get()), 0, SEEK_END) >= 0 &&
               write(fileno(file_.get()), rest_.data(), static_cast<unsigned>(rest_.size())) ==
                   std::ssize(rest_);
  if (!can_spill_) return;
  spilled_bytes_ += rest_.size();
  rest_.clear();
}

absl::Status SpillBuffer::Read(const std::function<absl::Status(std::string_view)>& take) const {
  std::string piece;
  for (uint64_t done = 0; done < spilled_bytes_; done += piece.size()) {
    piece.resize(static_cast<size_t>(std::min<uint64_t>(spilled_bytes_ - done, kMostInMemory)));
    if (ReadFileAt(fileno(file_.get()), piece.data(), piece.size(), done) != std::ssize(piece)) {
      return absl::UnavailableError(Cat(
          neighbour_, ": its index cannot be read back from a temporary file. Check the disk."));
    }
    AFIELD_RETURN_IF_ERROR(take(piece));
  }
  return take(rest_);
}

void McapWriter::FreeZstd::operator()(ZSTD_CCtx_s* context) const { ZSTD_freeCCtx(context); }

void McapWriter::TimeRange::Add(uint64_t time_ns) {
  first_ns = empty ? time_ns : std::min(first_ns, time_ns);
  last_ns = std::max(last_ns, time_ns);
  empty = false;
}

McapWriter::McapWriter(OutputFile file, std::string_view profile, std::string_view library)
    : file_(std::move(file)), zstd_(ZSTD_createCCtx()), unwritten_(kMcapMagic) {
  assert(zstd_ != nullptr);
  AppendMcapRecord(unwritten_, McapOpcode::kHeader, profile, library);
}

uint16_t McapWriter::AddSchema(const McapSchema& schema) {
  assert(schema_count_ < std::numeric_limits<uint16_t>::max());
  const uint16_t id = ++schema_count_;
  for (std::string* out : {&chunk_, &schema_records_}) {
    AppendMcapRecord(*out, McapOpcode::kSchema, id, schema.name, schema.encoding, schema.data);
  }
  return id;
}

uint16_t McapWriter::AddChannel(const McapChannel& channel) {
  assert(channels_.size() < std::numeric_limits<uint16_t>::max());
  assert(channel.schema_id <= schema_count_);
  channels_.emplace_back();
  const auto id = static_cast<uint16_t>(channels_.size());
  for (std::string* out : {&chunk_, &channel_records_}) {
    AppendMcapRecord(*out, McapOpcode::kChannel, id, channel.schema_id, channel.topic,
                     channel.message_encoding, channel.metadata);
  }
  return id;
}

void McapWriter::AddMessage(const McapMessage& message) {
  assert(message.channel_id >= 1 && message.channel_id <= channels_.size());
  ChannelState& channel = channels_[message.channel_id - 1U];
  if (channel.index.empty()) chunk_channels_.push_back(message.channel_id);
  AppendMcapField(channel.index, message.log_time_ns);
  AppendMcapField(channel.index, uint64_t{chunk_.size()});
  ++channel.messages;
  chunk_times_.Add(message.log_time_ns);
  times_.Add(message.log_time_ns);
  AppendMcapRecord(chunk_, McapOpcode::kMessage, message.channel_id, message.sequence,
                   message.log_time_ns, message.publish_time_ns, McapRaw{message.data});
}

void McapWriter::AddMetadata(std::string_view name, const McapMap& entries) {
  const uint64_t begin_byte = next_byte();
  AppendMcapRecord(unwritten_, McapOpcode::kMetadata, name, entries);
  AppendMcapRecord(metadata_indexes_, McapOpcode::kMetadataIndex, begin_byte,
                   next_byte() - begin_byte, name);
  ++metadata_count_;
}

absl::Status McapWriter::AppendChunk() {
  const uint64_t size = chunk_.size();
  if (ZSTD_compressBound(size) > kMaxMcapBlockBytes) {
    return BadInput(path(), ": ", size, " bytes would go in one chunk, and the limit is ",
                    kMaxMcapBlockBytes >> 20, " MiB. Send less at once.");
  }
  compressed_.resize(ZSTD_compressBound(size));
  const uint64_t stored = ZSTD_compressCCtx(zstd_.get(), compressed_.data(), compressed_.size(),
                                            chunk_.data(), size, kZstdLevel);
  if (ZSTD_isError(stored) != 0) {
    return absl::InternalError(Cat(path(), ": zstd failed: ", ZSTD_getErrorName(stored), "."));
  }
  const uint64_t chunk_byte = next_byte();
  AppendMcapRecord(unwritten_, McapOpcode::kChunk, chunk_times_.first_ns, chunk_times_.last_ns,
                   size, Crc32(chunk_), kCompression, stored,
                   McapRaw{{compressed_.data(), static_cast<size_t>(stored)}});

  const uint64_t indexes_byte = next_byte();
  std::string offsets;
  for (const uint16_t id : chunk_channels_) {
    std::string& index = channels_[id - 1U].index;
    AppendMcapField(offsets, id);
    AppendMcapField(offsets, next_byte());
    AppendMcapRecord(unwritten_, McapOpcode::kMessageIndex, id, index);
    index.clear();
  }
  std::string chunk_index;
  AppendMcapRecord(chunk_index, McapOpcode::kChunkIndex, chunk_times_.first_ns,
                   chunk_times_.last_ns, chunk_byte, indexes_byte - chunk_byte, offsets,
                   next_byte() - indexes_byte, kCompression, stored, size);
  chunk_indexes_.Append(chunk_index);
  ++chunk_count_;
  chunk_.clear();
  // A level's chunk can be far larger than any that follows.
  if (constexpr uint64_t kMostKeptBytes = 16 << 20; size > kMostKeptBytes) {
    std::string().swap(chunk_);
    std::string().swap(compressed_);
  }
  chunk_channels_.clear();
  chunk_times_ = {};
  return absl::OkStatus();
}

absl::Status McapWriter::EndChunk() {
  if (!chunk_.empty()) AFIELD_RETURN_IF_ERROR(AppendChunk());
  AFIELD_RETURN_IF_ERROR(file_.Write(unwritten_));
  written_bytes_ += unwritten_.size();
  written_crc_ = Crc32(unwritten_, written_crc_);
  unwritten_.clear();
  return absl::OkStatus();
}

std::string McapWriter::Statistics() const {
  uint64_t messages = 0;
  std::string counts;
  uint16_t id = 0;
  for (const ChannelState& channel : channels_) {
    messages += channel.messages;
    AppendMcapField(counts, ++id);
    AppendMcapField(counts, channel.messages);
  }
  const uint32_t attachments = 0;
  std::string record;
  AppendMcapRecord(record, McapOpcode::kStatistics, messages, schema_count_, uint32_t{id},
                   attachments, metadata_count_, chunk_count_, times_.first_ns, times_.last_ns,
                   counts);
  return record;
}

absl::Status McapWriter::Close() {
  AFIELD_RETURN_IF_ERROR(EndChunk());
  std::string data_end;
  AppendMcapRecord(data_end, McapOpcode::kDataEnd, written_crc_);
  AFIELD_RETURN_IF_ERROR(file_.Write(data_end));

  const uint64_t summary_byte = written_bytes_ + data_end.size();
  uint64_t offset = summary_byte;
  uint32_t crc = 0;
  std::string tail;
  const auto write = [&](std::string_view bytes) {
    crc = Crc32(bytes, crc);
    offset += bytes.size();
    return file_.Write(bytes);
  };
  const auto begin_group = [&](McapOpcode opcode, uint64_t size) {
    if (size == 0) return;
    AppendMcapRecord(tail, McapOpcode::kSummaryOffset, static_cast<uint8_t>(opcode), offset, size);
  };
  const auto write_group = [&](McapOpcode opcode, std::string_view records) {
    begin_group(opcode, records.size());
    return write(records);
  };
  AFIELD_RETURN_IF_ERROR(write_group(McapOpcode::kSchema, schema_records_));
  AFIELD_RETURN_IF_ERROR(write_group(McapOpcode::kChannel, channel_records_));
  AFIELD_RETURN_IF_ERROR(write_group(McapOpcode::kStatistics, Statistics()));
  begin_group(McapOpcode::kChunkIndex, chunk_indexes_.size());
  AFIELD_RETURN_IF_ERROR(chunk_indexes_.Read(write));
  AFIELD_RETURN_IF_ERROR(write_group(McapOpcode::kMetadataIndex, metadata_indexes_));
  // The footer's CRC covers the footer up to that field.
  AppendMcapRecord(tail, McapOpcode::kFooter, summary_byte, offset, crc);
  tail.resize(tail.size() - sizeof(crc));
  AppendMcapField(tail, Crc32(tail, crc));
  tail.append(kMcapMagic);
  AFIELD_RETURN_IF_ERROR(file_.Write(tail));
  return file_.Commit();
}

}  // namespace afield
