#include "io/trace/codec/message_kind.h"

#include <array>

#include "batch_bfbs_generated.h"
#include "camera_frame_bfbs_generated.h"
#include "checkpoint_bfbs_generated.h"
#include "header_bfbs_generated.h"
#include "roster_bfbs_generated.h"
#include "sample_bfbs_generated.h"

namespace afield {
namespace {

template <typename BinarySchema>
std::string SchemaBytes() {
  return {reinterpret_cast<const char*>(BinarySchema::data()), BinarySchema::size()};
}

struct KindFacts {
  std::string_view identifier;
  std::string_view table;
  std::string_view topic;
  std::string (*schema)();
};

// In the order of MessageKind.
constexpr std::array<KindFacts, kWrittenMessageKinds> kKindFacts{{
    {"AFHE", "afield.trace.Header", "/header", SchemaBytes<trace::HeaderBinarySchema>},
    {"AFRO", "afield.trace.Roster", "/roster", SchemaBytes<trace::RosterBinarySchema>},
    {"AFBA", "afield.trace.Batch", "/batches", SchemaBytes<trace::BatchBinarySchema>},
    {"AFSA", "afield.trace.Sample", "/samples", SchemaBytes<trace::SampleBinarySchema>},
    {"AFCH", "afield.trace.Checkpoint", "/checkpoints", SchemaBytes<trace::CheckpointBinarySchema>},
    {"AFCF", "afield.trace.CameraFrame", "/camera", SchemaBytes<trace::CameraFrameBinarySchema>},
}};

}  // namespace

MessageKind KindOfMessage(std::string_view data) {
  if (data.size() < 8) return MessageKind::kForeign;
  const std::string_view identifier = data.substr(4, 4);
  for (size_t i = 0; i < kKindFacts.size(); ++i) {
    if (identifier == kKindFacts[i].identifier) return static_cast<MessageKind>(i);
  }
  if (identifier == "AFEV") return MessageKind::kEvent;
  if (identifier == "AFHA") return MessageKind::kHashBatch;
  return identifier.starts_with("AF") ? MessageKind::kLater : MessageKind::kForeign;
}

McapSchema SchemaOf(MessageKind kind) {
  const KindFacts& facts = kKindFacts.at(static_cast<size_t>(kind));
  return {std::string(facts.table), "flatbuffer", facts.schema()};
}

std::string_view TopicOf(MessageKind kind) {
  return kKindFacts.at(static_cast<size_t>(kind)).topic;
}

}  // namespace afield
