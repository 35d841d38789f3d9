// Writes the MCAP container, for traces and for exports. It knows nothing of what the messages
// hold.
#pragma once

#include <cstdint>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "io/base/output_file.h"
#include "io/trace/mcap/mcap_records.h"

struct ZSTD_CCtx_s;

namespace afield {

// MCAP's own texts must be UTF-8. This puts a question mark for each byte that is not.
std::string ValidUtf8(std::string_view text);

// Bytes that grow for as long as a file is written, and are read once at its end. All but the last
// few wait in a file with no name, so memory stays flat. Where no such file can be written, they
// stay in memory.
class SpillBuffer {
 public:
  static constexpr size_t kMostInMemory = 32 << 10;

  // The file is put beside `neighbour` if it can be, since /tmp may be memory too.
  explicit SpillBuffer(std::string neighbour) : neighbour_(std::move(neighbour)) {}

  void Append(std::string_view bytes);
  uint64_t size() const { return spilled_bytes_ + rest_.size(); }
  size_t bytes_in_memory() const { return rest_.size(); }
  // Hands over all of them, in order and in pieces.
  absl::Status Read(const std::function<absl::Status(std::string_view)>& take) const;

 private:
  struct CloseFile {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::string neighbour_;
  std::unique_ptr<std::FILE, CloseFile> file_;
  bool can_spill_ = true;
  uint64_t spilled_bytes_ = 0;
  std::string rest_;
};

// Writes an indexed MCAP file with zstd chunks and every CRC, never seeking. Records gather in a
// chunk until the caller ends it. Its memory does not grow with the file.
class McapWriter {
 public:
  McapWriter(OutputFile file, std::string_view profile, std::string_view library);

  // Both return the id that they choose. A file has room for 65,535 of each.
  uint16_t AddSchema(const McapSchema& schema);
  uint16_t AddChannel(const McapChannel& channel);
  void AddMessage(const McapMessage& message);
  // It goes before the open chunk.
  void AddMetadata(std::string_view name, const McapMap& entries);

  // Of the open chunk, uncompressed.
  size_t chunk_bytes() const { return chunk_.size(); }
  // Closes the open chunk, which must not be empty, and leaves it for EndChunk to write.
  absl::Status AppendChunk();
  // Hands all that has been added to the operating system, in one write.
  absl::Status EndChunk();
  // Writes the summary and commits the file.
  absl::Status Close();

  const std::string& path() const { return file_.path(); }

 private:
  struct FreeZstd {
    void operator()(ZSTD_CCtx_s* context) const;
  };
  struct ChannelState {
    std::string index;  // Of the open chunk.
    uint64_t messages = 0;
  };
  struct TimeRange {
    void Add(uint64_t time_ns);

    bool empty = true;
    uint64_t first_ns = 0;
    uint64_t last_ns = 0;
  };

  uint64_t next_byte() const { return written_bytes_ + unwritten_.size(); }
  std::string Statistics() const;

  OutputFile file_;
  std::unique_ptr<ZSTD_CCtx_s, FreeZstd> zstd_;
  uint64_t written_bytes_ = 0;
  uint32_t written_crc_ = 0;
  std::string unwritten_;

  std::string chunk_;
  std::string compressed_;
  TimeRange chunk_times_;
  std::vector<uint16_t> chunk_channels_;

  std::vector<ChannelState> channels_;  // By id, less one.
  TimeRange times_;
  uint16_t schema_count_ = 0;
  uint32_t chunk_count_ = 0;
  uint32_t metadata_count_ = 0;
  // The records of the summary.
  std::string schema_records_;
  std::string channel_records_;
  SpillBuffer chunk_indexes_{file_.path()};
  std::string metadata_indexes_;
};

}  // namespace afield
