// An open trace as its TraceReader and cursors share it: the MCAP file, the header and the streams.
// Only this folder uses it.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "io/trace/codec/message_kind.h"
#include "io/trace/mcap/mcap_file.h"
#include "io/trace/trace_loss.h"
#include "io/trace/trace_records.h"

namespace afield {

// The last blocks that any of a file's cursors read and checked. A replay has two cursors, for
// inputs and for outputs, at most a block apart, which would otherwise decompress everything twice.
class RecentBlocks {
 public:
  // Null if the block is not among them.
  std::shared_ptr<const std::string> Find(size_t block) const;
  // Passes over a block so large that a copy of it would matter.
  void Keep(size_t block, std::string_view records);

 private:
  struct Entry {
    size_t block = 0;
    std::shared_ptr<const std::string> records;
  };

  mutable std::mutex mutex_;
  std::array<Entry, 2> entries_;  // The newest first.
};

// What a trace's readers and cursors share.
class TraceFile {
 public:
  static absl::StatusOr<std::shared_ptr<const TraceFile>> Open(const std::string& path);
  TraceFile(McapFile mcap, TraceHeader header)
      : mcap_(std::move(mcap)), header_(std::move(header)) {}

  const McapFile& mcap() const { return mcap_; }
  const TraceHeader& header() const { return header_; }
  RecentBlocks& recent_blocks() const { return recent_blocks_; }
  // See TraceReader::Streams. Without a closing roster, the first call reads the whole file.
  const std::vector<Sample>& Streams() const;
  // Nothing unless the last chunk can be read, and closes a run that reached its end.
  std::optional<Roster> ClosingRoster() const;
  // Without a span. Nothing if the file ends as a closed one does.
  std::optional<TraceLoss> FlawInEnding() const;

 private:
  McapFile mcap_;
  TraceHeader header_;
  mutable RecentBlocks recent_blocks_;
  mutable std::once_flag streams_found_;
  mutable std::vector<Sample> streams_;
};

}  // namespace afield
