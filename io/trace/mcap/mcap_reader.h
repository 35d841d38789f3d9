// Reads any program's MCAP file: indexed or not, chunked (zstd, lz4, uncompressed) or not, whole or
// not. Memory follows the size of the chunks that overlap in time, not that of the file.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/trace/mcap/mcap_records.h"

namespace afield {

class McapFile;

// Gives messages in order of log time, and those of equal times in file order. It skips damage.
class McapCursor {
 public:
  McapCursor(std::shared_ptr<const McapFile> file, std::span<const uint16_t> channel_ids);
  McapCursor(McapCursor&& other) noexcept;
  McapCursor& operator=(McapCursor&& other) noexcept;
  ~McapCursor();

  // Null at the end. The message and its data last until the next call.
  const McapMessage* Next();
  // What may have held messages and was skipped, a cut end included. Complete at the end.
  std::span<const McapDamage> damage() const;

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

class McapReader {
 public:
  struct Topic {
    McapChannel channel{};
    McapSchema schema{};  // Empty if the channel has none, or it is lost.
    uint64_t message_count = 0;
  };

  // Refuses only a file that cannot be read or is not MCAP. It uses the summary if there is a sound
  // one, and otherwise reads the whole file once.
  static absl::StatusOr<McapReader> Open(const std::string& path);

  const std::string& profile() const;  // "ros2"
  const std::string& library() const;
  // In order of channel id. Several may have the same name.
  const std::vector<Topic>& topics() const { return topics_; }

  // Cursors are independent, and may outlive the reader.
  McapCursor Read(std::span<const uint16_t> channel_ids) const;

 private:
  McapReader() = default;

  std::shared_ptr<const McapFile> file_;
  std::vector<Topic> topics_;
};

}  // namespace afield
