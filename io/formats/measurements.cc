#include "io/formats/measurements.h"

#include <array>
#include <cmath>

namespace afield {
namespace {

constexpr std::array<std::string_view, 6> kFixKindNames = {
    "none", "autonomous", "differential", "rtk_float", "rtk_fixed", "dead_reckoning"};

}  // namespace

std::string_view KindName(size_t payload_index) {
  constexpr std::string_view kNames[] = {
      "declaration", "fix",  "pose",    "orientation", "imu",       "button", "axes",
      "marker",      "scan", "command", "link",        "game_data", "end"};
  static_assert(std::size(kNames) == std::variant_size_v<Payload>);
  return kNames[payload_index];
}

std::string_view NameOf(FixKind kind) { return kFixKindNames.at(static_cast<size_t>(kind)); }

std::optional<FixKind> FixKindNamed(std::string_view name) {
  for (size_t i = 0; i < kFixKindNames.size(); ++i) {
    if (kFixKindNames[i] == name) return static_cast<FixKind>(i);
  }
  return std::nullopt;
}

bool IsVoidFix(const Payload& payload) {
  const GnssFix* fix = std::get_if<GnssFix>(&payload);
  return fix != nullptr && fix->kind == FixKind::kNone;
}

bool IsOnEarth(const GnssFix& fix) {
  return std::abs(fix.lat_deg) <= 90 && std::abs(fix.lon_deg) <= 180;
}

bool IsRotation(const Quat& q) { return IsFinite(q) && Dot(q, q) > 1e-6; }

std::optional<int> SatelliteCount(std::optional<double> number) {
  if (!number || !(*number >= 0 && *number < 1000)) return std::nullopt;
  return static_cast<int>(*number);
}

}  // namespace afield
