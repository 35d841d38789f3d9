// Working out parts of a rig from measurements. docs/rigs.md describes the procedures.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/calibrate/take.h"
#include "io/base/warn.h"

namespace afield {

struct CalibrationInputs {
  Value rig{};    // To start from. It may be null.
  Rig sensors{};  // The same, as it is read.
  std::optional<PointTable> table{};
  std::optional<Take> take{};
  std::optional<Role> role{};
  std::vector<std::string> streams{};  // The rig's entries that are to get the result.
  std::optional<bool> left_handed{};
  std::optional<double> bearing_deg{};
};

// How far one measurement is from what the result makes of it.
struct Residual {
  std::optional<int64_t> line{};
  std::optional<Time> time{};
  double size = 0;  // In metres for a tracker, and otherwise in degrees.
};

struct Calibration {
  Value rig{};
  std::vector<std::string> streams{};  // The entries that were written.
  std::vector<std::string> account{};  // For people.
  Value findings{};                    // For programs.
  std::vector<Residual> residuals{};
};

// Each refuses measurements that do not settle the result, but does not judge its residuals.
absl::StatusOr<Calibration> CalibrateTracker(const CalibrationInputs& inputs, const Warn& warn);
absl::StatusOr<Calibration> CalibrateGun(const CalibrationInputs& inputs);
absl::StatusOr<Calibration> CalibrateNorth(const CalibrationInputs& inputs, const Warn& warn);

// To this many decimal places, and never minus zero.
double RoundedTo(double number, int decimals);
// As a rig has it: position_m, yaw_deg, pitch_deg and roll_deg.
Value PlacementValue(const Pose& pose);
// "yaw 90, pitch 0.1, roll -0.2 degrees"
std::string DescribeTurn(const Quat& turn);
// The rig, with each of `keys` replaced whole in these entries.
Value WithStreamKeys(Value rig, std::span<const std::string> streams, const Value::Object& keys);

}  // namespace afield
