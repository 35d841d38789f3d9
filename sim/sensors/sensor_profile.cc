#include "sim/sensors/sensor_profile.h"

#include <array>
#include <span>

#include "afield/embedded_file.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/host/documents.h"

namespace afield {

std::span<const EmbeddedFile> EmbeddedSensorProfiles();

namespace {

// Any object may say where its numbers come from.
void AllowSource(const ValueReader& object) { object["source"].TextOr(""); }

ErrorTerms ReadTerms(const ValueReader& terms, double largest, double unit) {
  AllowSource(terms);
  return {.bias = terms["bias"].NumberOr(0, {0, largest}) * unit,
          .wander = terms["wander"].NumberOr(0, {0, largest}) * unit,
          .wander_time_s = terms["wander_time_s"].NumberOr(1, {0.001, 1e6}),
          .noise = terms["noise"].NumberOr(0, {0, largest}) * unit};
}

ReportTiming ReadTiming(const ValueReader& timing) {
  AllowSource(timing);
  return {.rate_hz = timing["rate_hz"].NumberOr(0, {0.01, 2000}),
          .latency_s = timing["latency_s"].NumberOr(0, {0, 10}),
          .jitter_s = timing["jitter_s"].NumberOr(0, {0, 10}),
          .dropouts_per_hour = timing["dropouts_per_hour"].NumberOr(0, {0, 36000}),
          .dropout_s = timing["dropout_s"].NumberOr(1, {0.001, 3600})};
}

GnssKit ReadGnssKit(const ValueReader& gnss) {
  constexpr std::array kKinds{FixKind::kAutonomous, FixKind::kDifferential, FixKind::kRtkFloat,
                              FixKind::kRtkFixed};
  AllowSource(gnss);
  return {.fix = kKinds.at(
              gnss["fix"].ChoiceOr(0, {"autonomous", "differential", "rtk_float", "rtk_fixed"})),
          .velocity_noise_mps = gnss["velocity_noise_mps"].NumberOr(0, {0, 100}),
          .compass_timing = ReadTiming(gnss["compass_timing"])};
}

}  // namespace

std::vector<std::string> BuiltInSensorProfiles() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : EmbeddedSensorProfiles()) names.emplace_back(file.name);
  return names;
}

absl::StatusOr<SensorProfile> LoadSensorProfile(const std::string& name_or_path) {
  AFIELD_ASSIGN_OR_RETURN(const Document document,
                          LoadDocument(name_or_path, "sensor profile", EmbeddedSensorProfiles()));
  return ReadSensorProfile(document.value, document.origin);
}

absl::StatusOr<SensorProfile> ReadSensorProfile(const Value& tree, const std::string& origin) {
  if (tree.Find("afield_sensors") == nullptr) {
    return BadInput(origin, ": not a sensor profile, which begins {\"afield_sensors\": 1, ...}.");
  }
  const ValueReader root(tree, origin);
  root["afield_sensors"].Integer({1, 1});
  root["description"].TextOr("");
  AllowSource(root);
  SensorProfile profile{
      .timing = ReadTiming(root["timing"]),
      .position_error_m = {.horizontal = ReadTerms(root["horizontal_m"], 1000, 1),
                           .vertical = ReadTerms(root["vertical_m"], 1000, 1)},
      .orientation_error_rad = {.horizontal = ReadTerms(root["tilt_deg"], 90, Radians(1)),
                                .vertical = ReadTerms(root["heading_deg"], 180, Radians(1))}};
  if (root["gnss"].present()) profile.gnss = ReadGnssKit(root["gnss"]);
  AFIELD_RETURN_IF_ERROR(root.Finish());
  return profile;
}

}  // namespace afield
