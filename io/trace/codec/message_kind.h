#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "io/trace/mcap/mcap_records.h"

namespace afield {

// A message's kind is in its own bytes, as its FlatBuffers identifier, so it can be read even if
// the record of its channel is lost.
enum class MessageKind : uint8_t {
  kHeader,
  kRoster,
  kSample,
  kEvent,
  kHashBatch,
  kCheckpoint,
  kFrame,
  kLater,    // Of a later afield that did not need a new format version.
  kForeign,  // Added by another program.
};
inline constexpr size_t kKnownMessageKinds = static_cast<size_t>(MessageKind::kLater);

MessageKind KindOfMessage(std::string_view data);

// Only for the known kinds.
McapSchema SchemaOf(MessageKind kind);
// The samples of a stream go below theirs.
std::string_view TopicOf(MessageKind kind);

// The MCAP Metadata record that says, to any version and without decompressing, what a file is.
inline constexpr std::string_view kTraceMetadataName = "afield_trace";
inline constexpr std::string_view kFormatVersionKey = "format_version";

}  // namespace afield
