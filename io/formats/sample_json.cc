#include "io/formats/sample_json.h"

#include <cmath>
#include <limits>

#include "absl/strings/escaping.h"
#include "afield/text.h"
#include "io/formats/calendar.h"
#include "io/formats/decoder.h"
#include "io/formats/json_keys.h"
#include "io/formats/measurements.h"

namespace afield {
namespace {

bool IsIndex(double number) {
  return number >= 0 && number <= std::numeric_limits<uint32_t>::max() &&
         number == std::floor(number);
}

Payload FixFromJson(JsonKeys& keys) {
  GnssFix fix{.lat_deg = keys.Require("lat_deg", &JsonKeys::Number),
              .lon_deg = keys.Require("lon_deg", &JsonKeys::Number),
              .height_m = keys.Number("height_m"),
              .horizontal_sigma_m = keys.Number("horizontal_sigma_m"),
              .vertical_sigma_m = keys.Number("vertical_sigma_m"),
              .hdop = keys.Number("hdop"),
              .satellites = SatelliteCount(keys.Number("satellites")),
              .speed_mps = keys.Number("speed_mps"),
              .course_rad = keys.Number("course_rad")};
  if (!IsOnEarth(fix)) keys.Fail("lat_deg", "or \"lon_deg\" is out of range");
  const std::optional<FixKind> kind = FixKindNamed(keys.Text("fix").value_or("autonomous"));
  if (!kind) keys.Fail("fix", "is no kind of fix");
  fix.kind = kind.value_or(FixKind::kNone);
  if (const std::optional<std::string> text = keys.Text("utc")) {
    const std::optional<Timestamp> utc = ParseTimestamp(*text);
    if (!utc) keys.Fail("utc", "is not ISO 8601");
    fix.utc_ns = utc.value_or(Timestamp{}).time.ns;
  }
  // Anything else is kept as it was exported.
  const GnssFix checked = CheckedFix(fix).value_or(fix);
  return checked.kind == FixKind::kNone ? checked : fix;
}

Payload PoseFromJson(JsonKeys& keys) {
  return PoseSample{keys.Require("position_m", &JsonKeys::Vector), keys.Rotation("quat_xyzw"),
                    keys.Number("position_sigma_m")};
}

Payload OrientationFromJson(JsonKeys& keys) {
  return OrientationSample{keys.Require("quat_xyzw", &JsonKeys::Rotation),
                           keys.Flag("true_north").value_or(false)};
}

Payload ImuFromJson(JsonKeys& keys) {
  const ImuSample imu{keys.Vector("gyro_radps"), keys.Vector("accel_mps2"), keys.Vector("mag_ut")};
  if (imu == ImuSample{}) keys.Fail("gyro_radps", "is missing, as are the other readings");
  return imu;
}

Payload ButtonFromJson(JsonKeys& keys) {
  ButtonEdge edge{.pressed = keys.Require("pressed", &JsonKeys::Flag)};
  if (const double button = keys.Number("button").value_or(0); IsIndex(button)) {
    edge.button = static_cast<uint32_t>(button);
  } else {
    keys.Fail("button", "is not a whole number from 0");
  }
  if (const std::optional<double> seen_s = keys.Number("seen_s")) {
    edge.seen = Time{} + Seconds(*seen_s);
  }
  return edge;
}

Payload AxesFromJson(JsonKeys& keys) {
  return AxesSample{keys.Require("values", &JsonKeys::Numbers)};
}

Payload MarkerFromJson(JsonKeys& keys) {
  return MarkerSighting{keys.Require("marker", &JsonKeys::Text),
                        {keys.Require("position_m", &JsonKeys::Vector),
                         keys.Require("quat_xyzw", &JsonKeys::Rotation)},
                        keys.Number("position_sigma_m")};
}

Payload ScanFromJson(JsonKeys& keys) {
  ScanPatch patch{keys.Require("patch", &JsonKeys::Text)};
  const std::vector<double> flat = keys.Numbers("vertices_m").value_or(std::vector<double>());
  if (flat.size() % 3 != 0) keys.Fail("vertices_m", "does not have three numbers for each vertex");
  for (size_t i = 0; i + 2 < flat.size(); i += 3) {
    patch.vertices_m.push_back({flat[i], flat[i + 1], flat[i + 2]});
  }
  for (const double index : keys.Numbers("triangles").value_or(std::vector<double>())) {
    if (!IsIndex(index)) keys.Fail("triangles", "holds what is not a vertex's index");
    patch.triangles.push_back(IsIndex(index) ? static_cast<uint32_t>(index) : 0);
  }
  return patch;
}

Payload CommandFromJson(JsonKeys& keys) {
  const Value* arguments = keys.Find("arguments");
  return Command{keys.Require("name", &JsonKeys::Text),
                 arguments != nullptr ? *arguments : Value()};
}

Payload LinkFromJson(JsonKeys& keys) {
  return LinkStatus{keys.Require("connected", &JsonKeys::Flag), keys.Text("detail").value_or("")};
}

Payload GameDataFromJson(JsonKeys& keys) {
  std::string bytes;
  if (!absl::Base64Unescape(keys.Require("base64", &JsonKeys::Text), &bytes)) {
    keys.Fail("base64", "is not Base64");
  }
  return GameData{{bytes.begin(), bytes.end()}};
}

}  // namespace

absl::StatusOr<Payload> PayloadFromJson(std::string_view kind, const Value& object) {
  // In the order of the payload's alternatives, from the first that is data.
  constexpr Payload (*kReaders[])(JsonKeys&) = {
      FixFromJson,     PoseFromJson, OrientationFromJson, ImuFromJson,
      ButtonFromJson,  AxesFromJson, MarkerFromJson,      ScanFromJson,
      CommandFromJson, LinkFromJson, GameDataFromJson};
  static_assert(std::size(kReaders) + 2 == std::variant_size_v<Payload>);
  for (size_t i = 0; i < std::size(kReaders); ++i) {
    if (kind != KindName(i + 1)) continue;
    JsonKeys keys(object);
    Payload payload = kReaders[i](keys);
    if (!keys.fault().empty()) return BadInput(keys.fault());
    return payload;
  }
  return BadInput(Excerpt(kind), " is no kind of sample");
}

}  // namespace afield
