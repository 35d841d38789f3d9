// Gets checked records out of an MCAP file, one block at a time and in bounded memory. McapFile
// says where the blocks are.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/base/input_file.h"
#include "io/trace/mcap/mcap_bytes.h"
#include "io/trace/mcap/mcap_records.h"

struct ZSTD_DCtx_s;

namespace afield {

// Looks at any part of a file, reading a little ahead. Bytes that the disk cannot give are treated
// as if the file ended there, so that one bad sector costs no more than any other damage.
class FileWindow {
 public:
  explicit FileWindow(const InputFile& file) : file_(&file) {}

  uint64_t file_size() const { return file_->size(); }
  // As many of the bytes as there are. They last until the next call.
  std::string_view At(uint64_t offset, uint64_t count);
  // Of the bytes from `begin` up to `end`, in bounded memory.
  uint32_t CrcOf(uint64_t begin, uint64_t end);

 private:
  const InputFile* file_;
  uint64_t offset_ = 0;
  std::string bytes_;
};

// MCAP lets a writer leave a CRC at zero. Damage can do the same.
enum class MissingCrc : uint8_t { kAccept, kRefuse };

// Reads, decompresses and checks one block after another, reusing its memory.
class McapBlockReader {
 public:
  McapBlockReader(const InputFile& file, MissingCrc missing_crc)
      : window_(file), missing_crc_(missing_crc) {}

  // The block's records, all whole, which last until the next call. An error's message is only the
  // cause, as in McapDamage.
  absl::StatusOr<std::string_view> Read(const McapBlock& block);

 private:
  struct FreeZstd {
    void operator()(ZSTD_DCtx_s* context) const;
  };

  absl::StatusOr<std::string_view> ReadChunk(const McapBlock& block);
  bool DecompressZstd(std::string_view stored, uint64_t size);
  bool DecompressLz4(std::string_view stored, uint64_t size);

  FileWindow window_;
  MissingCrc missing_crc_;
  std::unique_ptr<ZSTD_DCtx_s, FreeZstd> zstd_;
  std::string decompressed_;
};

// Steps over other records to the next message among those that a McapBlockReader gave.
inline std::optional<McapMessage> TakeMessage(McapParser& records) {
  while (!records.rest().empty()) {
    const McapRecord record = TakeRecord(records);
    if (record.opcode == McapOpcode::kMessage) return ParseMcapMessage(record.content);
  }
  return std::nullopt;
}

}  // namespace afield
