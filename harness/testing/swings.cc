// Hand swings, and their generator.
#include <cmath>
#include <stdexcept>

#include "afield/testing/generators.h"
#include "harness/testing/shrinking_rows.h"

namespace afield {

std::vector<PathLeg> HandSwing::Path() const {
  constexpr double kArmM = 0.5;
  constexpr int kLegs = 64;
  constexpr Duration kRest = Milliseconds(250);
  // People reach with the least jerk (Flash and Hogan, 1985), and peak at 15/8 of their mean speed.
  constexpr double kPeakOverMean = 1.875;
  const auto share_done = [](double t) { return t * t * t * (10 + t * (6 * t - 15)); };
  if (!(speed_mps > 0 && arc_deg > 0 && blade_m >= 0)) {
    throw std::invalid_argument("A HandSwing needs a speed, an arc, and a blade_m of 0 or more.");
  }

  const double radius_m = kArmM + blade_m;
  const Pose shoulder = middle * Pose{kForward * -radius_m};
  const auto hand_at = [&](double t) {
    const Quat turn = Quat::FromYawPitchRoll(Radians(arc_deg) * (share_done(t) - 0.5));
    return shoulder * Pose{turn * (kForward * kArmM), turn};
  };
  const Duration each = Seconds(kPeakOverMean * Radians(arc_deg) * radius_m / speed_mps / kLegs);
  std::vector<PathLeg> path = {{hand_at(0)}, {hand_at(0), kRest}};
  for (int leg = 1; leg <= kLegs; ++leg) path.push_back({hand_at(1.0 * leg / kLegs), each});
  path.push_back({hand_at(1), kRest});
  return path;
}

rc::Gen<HandSwing> AnySwing(const AnySwingOptions& options) {
  enum Column : size_t { kPitch = kYawColumn + 1, kSpeedCmps = kPoseColumns, kArcDeg };
  const NumberColumn speeds{SaturatingCast(std::ceil(options.min_speed_mps * 100 - 1e-6)),
                            SaturatingCast(options.max_speed_mps * 100 + 1e-6)};
  if (speeds.low <= 0 || speeds.low > speeds.high) {
    throw std::invalid_argument("AnySwing needs a min_speed_mps from 0.01 up to max_speed_mps.");
  }
  std::vector<NumberColumn> columns = PoseColumnsAnd(options.area, {speeds, {60, 180}});
  columns[kYawColumn] = columns[kPitch] = {-60, 60};
  return rc::gen::map(ShrinkingRows(columns, 1, 1), [options](const std::vector<NumberRow>& rows) {
    const NumberRow& row = rows[0];
    return HandSwing{PoseInRow(row), static_cast<double>(row[kSpeedCmps]) / 100,
                     static_cast<double>(row[kArcDeg]), options.blade_m};
  });
}

std::ostream& operator<<(std::ostream& out, const HandSwing& swing) {
  return out << "a swing of " << swing.arc_deg << " degrees at " << swing.speed_mps
             << " m/s through " << swing.middle;
}

}  // namespace afield
