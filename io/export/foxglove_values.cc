#include "io/export/foxglove_values.h"

#include "afield/text.h"
#include "io/base/json.h"

namespace afield {

std::string FoxgloveText(std::string_view text) {
  std::string json;
  AppendJsonString(text, json);
  return json;
}

std::string FoxgloveNumber(double number, int decimals) {
  double scale = 1;
  for (int i = 0; i < decimals; ++i) scale *= 10;
  const double rounded = std::floor(number * scale + 0.5) / scale;
  std::string json;
  AppendJsonNumber(std::isfinite(rounded) ? rounded : 0, json);
  return json;
}

std::string FoxgloveTime(Time time) {
  return Cat(R"({"sec":)", time.ns / kNanosecondsPerSecond, R"(,"nsec":)",
             time.ns % kNanosecondsPerSecond, "}");
}

std::string FoxgloveVector(Vec3 v) {
  return Cat(R"({"x":)", FoxgloveNumber(v.x), R"(,"y":)", FoxgloveNumber(v.y), R"(,"z":)",
             FoxgloveNumber(v.z), "}");
}

std::string FoxgloveRotation(const Quat& q) {
  return Cat(R"({"x":)", FoxgloveNumber(q.x, 5), R"(,"y":)", FoxgloveNumber(q.y, 5), R"(,"z":)",
             FoxgloveNumber(q.z, 5), R"(,"w":)", FoxgloveNumber(q.w, 5), "}");
}

std::string FoxglovePose(const Pose& pose) {
  return Cat(R"({"position":)", FoxgloveVector(pose.position_m), R"(,"orientation":)",
             FoxgloveRotation(pose.orientation), "}");
}

std::string FoxgloveColour(const Colour& colour) {
  return Cat(R"({"r":)", FoxgloveNumber(colour.red, 3), R"(,"g":)", FoxgloveNumber(colour.green, 3),
             R"(,"b":)", FoxgloveNumber(colour.blue, 3), R"(,"a":)",
             FoxgloveNumber(colour.alpha, 3), "}");
}

}  // namespace afield
