// From the bytes of one message to a record. Traces and a match's packets both come through here,
// so it trusts nothing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "io/trace/codec/batch.h"
#include "io/trace/codec/message_kind.h"
#include "io/trace/trace_records.h"

namespace afield {

// Verifies and decodes a trace's FlatBuffers messages. It gives nothing for a malformed one.
class MessageDecoder {
 public:
  // One of a later format version has only its format_version.
  std::optional<TraceHeader> DecodeHeader(std::string_view data);
  std::optional<Roster> DecodeRoster(std::string_view data);
  // It lasts until the next call of any kind. Its samples are still packed.
  const Batch* DecodeBatch(std::string_view data, bool with_events);

  // Each record lasts until the next call for its kind. Its memory is then reused, so that a steady
  // stream allocates nothing.
  const TraceRecord* DecodeSample(std::string_view data);
  const TraceRecord* DecodeEvent(std::string_view data);
  const TraceRecord* DecodeHashBatch(std::string_view data);
  const TraceRecord* DecodeCheckpoint(std::string_view data);
  const TraceRecord* DecodeFrame(std::string_view data);

 private:
  template <typename Root>
  const Root* Verified(std::string_view data, const char* identifier);

  std::vector<uint64_t> aligned_;
  std::array<TraceRecord, std::variant_size_v<Payload>> samples_;  // One for each kind of payload.
  Batch batch_;
  TraceRecord event_ = RecordedEvent{};
  TraceRecord hashes_ = HashBatch{};
  TraceRecord checkpoint_ = Checkpoint{};
  TraceRecord frame_ = CameraFrame{};
};

}  // namespace afield
