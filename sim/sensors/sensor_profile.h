// What a kind of sensor makes of the truth. docs/scenarios.md describes the file.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/sample.h"
#include "afield/value.h"
#include "sim/sensors/sensor_error.h"

namespace afield {

struct ReportTiming {
  double rate_hz = 0;  // Zero reports each pose of the source.
  double latency_s = 0;
  double jitter_s = 0;  // Each report takes up to this much longer.
  double dropouts_per_hour = 0;
  double dropout_s = 1;  // The mean length of one.

  bool operator==(const ReportTiming&) const = default;
};

// A receiver on the head, and a compass on the head and on each thing that is held.
struct GnssKit {
  FixKind fix = FixKind::kAutonomous;
  double velocity_noise_mps = 0;
  ReportTiming compass_timing{};

  bool operator==(const GnssKit&) const = default;
};

// The default is a perfect sensor.
struct SensorProfile {
  ReportTiming timing{};  // Of poses, or of fixes.
  ErrorModel position_error_m{};
  ErrorModel orientation_error_rad{};
  std::optional<GnssKit> gnss{};  // Missing for a tracker that reports whole poses.

  bool operator==(const SensorProfile&) const = default;
};

std::vector<std::string> BuiltInSensorProfiles();

// From a built-in name or a file's path.
absl::StatusOr<SensorProfile> LoadSensorProfile(const std::string& name_or_path);
absl::StatusOr<SensorProfile> ReadSensorProfile(const Value& tree, const std::string& origin);

}  // namespace afield
