#pragma once

#include <cstdint>

#include "io/trace/mcap/mcap_records.h"

namespace afield {

enum class FoxgloveType : uint8_t {
  kFrameTransforms,
  kPoseInFrame,
  kLocationFix,
  kSceneUpdate,
  kLog,
};

// A JSON Schema of the fields that afield writes, under the name that Foxglove's panels go by.
McapSchema FoxgloveSchema(FoxgloveType type);

}  // namespace afield
