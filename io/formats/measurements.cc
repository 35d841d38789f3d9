#include "io/formats/measurements.h"

#include <array>
#include <cmath>

namespace afield {
namespace {

constexpr std::array<std::string_view, 7> kFixKindNames = {
    "none", "autonomous", "differential", "rtk_float", "rtk_fixed", "dead_reckoning", "simulated"};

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

std::optional<GnssFix> CheckedFix(GnssFix reported) {
  GnssFix& fix = reported;
  if (fix.kind == FixKind::kNone || std::isnan(fix.lat_deg) || std::isnan(fix.lon_deg) ||
      (fix.lat_deg == 0 && fix.lon_deg == 0) || fix.horizontal_sigma_m.value_or(0) < 0) {
    return GnssFix{.kind = FixKind::kNone};
  }
  if (!IsOnEarth(fix)) return std::nullopt;
  // iOS marks a height that is not valid by a negative accuracy, too.
  if (fix.vertical_sigma_m.value_or(0) < 0 || !std::isfinite(fix.height_m.value_or(0)))
    fix.height_m.reset();
  for (std::optional<double>* size : {&fix.horizontal_sigma_m, &fix.vertical_sigma_m, &fix.hdop,
                                      &fix.speed_mps, &fix.course_rad}) {
    if (*size && !(**size >= 0 && std::isfinite(**size))) size->reset();
  }
  return fix;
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
