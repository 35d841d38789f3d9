// From a record to the bytes of one message, for traces and for a match's packets.
#pragma once

#include <memory>
#include <string_view>

#include "io/trace/codec/batch.h"
#include "io/trace/codec/message_kind.h"
#include "io/trace/trace_records.h"

namespace afield {

// Makes a trace's FlatBuffers messages. The bytes last until the next call, which reuses their
// memory.
class MessageEncoder {
 public:
  MessageEncoder();
  ~MessageEncoder();

  std::string_view Encode(const TraceHeader& header);
  std::string_view Encode(const Roster& roster);
  std::string_view Encode(const Sample& sample);
  std::string_view Encode(const Batch& batch);
  std::string_view Encode(const Checkpoint& checkpoint);
  std::string_view Encode(Tick tick, const CameraFrame& frame);

 private:
  struct Buffer;
  std::unique_ptr<Buffer> buffer_;
};

}  // namespace afield
