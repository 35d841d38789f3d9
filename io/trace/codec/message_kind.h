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
  kBatch,
  kSample,
  kCheckpoint,
  kFrame,
  // Only format version 1 has these two.
  kEvent,
  kHashBatch,
  kLater,    // Of a later afield that did not need a new format version.
  kForeign,  // Added by another program.
};
inline constexpr size_t kWrittenMessageKinds = static_cast<size_t>(MessageKind::kEvent);

MessageKind KindOfMessage(std::string_view data);

// Only for the kinds that are written.
McapSchema SchemaOf(MessageKind kind);
std::string_view TopicOf(MessageKind kind);

// The MCAP Metadata record that says, to any version and without decompressing, what a file is.
inline constexpr std::string_view kTraceMetadataName = "afield_trace";
inline constexpr std::string_view kFormatVersionKey = "format_version";

}  // namespace afield
