// The kinds of message in a trace, with the identifier, topic and schema of each.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "afield/sample.h"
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

// Spare copies of declarations. One follows, in the next chunk, each chunk that declares streams.
struct Roster {
  std::vector<Sample> declarations{};
  // This is the last record of a run that reached its end, and lists every stream.
  bool closes_run = false;
  // Its one declaration is no copy, but the sample itself, in its place in the run.
  bool declares = false;
};

}  // namespace afield
