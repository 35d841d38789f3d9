// Foxglove's message types: their JSON Schemas, and the core's small types as they spell them.
// Those are text and not trees, because an hour's export has millions.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "afield/level.h"
#include "afield/math.h"
#include "afield/time.h"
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

// The frame that all others hang from.
inline constexpr std::string_view kFoxgloveWorld = "world";

std::string FoxgloveText(std::string_view text);
// To this many decimals. What is not finite becomes zero, since the schemas allow no null.
std::string FoxgloveNumber(double number, int decimals = 4);
std::string FoxgloveTime(Time time);
std::string FoxgloveVector(Vec3 v);
std::string FoxgloveRotation(const Quat& q);
std::string FoxglovePose(const Pose& pose);
std::string FoxgloveColour(const Colour& colour);

// Adds to the inside of a JSON array.
inline void AppendListItem(std::string_view item, std::string& list) {
  if (!list.empty()) list += ',';
  list += item;
}

}  // namespace afield
