#include "harness/calibrate/calibration.h"

#include <cmath>

#include "afield/text.h"

namespace afield {
namespace {

// Pointing straight up or down, yaw is arbitrary, and the roll makes up for whichever it is.
Vec3 YawPitchRollDeg(const Quat& turn) {
  const bool upright = Length(Horizontal(turn * kForward)) < 1e-6;
  const double yaw_rad = upright ? 0 : Yaw(turn);
  const Vec3 up = Inverse(Quat::FromYawPitchRoll(yaw_rad, Pitch(turn))) * turn * kUp;
  return {Degrees(yaw_rad), Degrees(Pitch(turn)), Degrees(Atan2(-up.y, up.z))};
}

}  // namespace

double RoundedTo(double number, int decimals) {
  const double steps = std::pow(10.0, decimals);
  return std::round(number * steps) / steps + 0.0;
}

Value PlacementValue(const Pose& pose) {
  const auto [x, y, z] = pose.position_m;
  const auto [yaw, pitch, roll] = YawPitchRollDeg(pose.orientation);
  return Value::Object{{"position_m", Vec3{RoundedTo(x, 6), RoundedTo(y, 6), RoundedTo(z, 6)}},
                       {"yaw_deg", RoundedTo(yaw, 6)},
                       {"pitch_deg", RoundedTo(pitch, 6)},
                       {"roll_deg", RoundedTo(roll, 6)}};
}

std::string DescribeTurn(const Quat& turn) {
  const auto [yaw, pitch, roll] = YawPitchRollDeg(turn);
  return Cat("yaw ", RoundedTo(yaw, 2), ", pitch ", RoundedTo(pitch, 2), ", roll ",
             RoundedTo(roll, 2), " degrees");
}

Value WithStreamKeys(Value rig, std::span<const std::string> streams, const Value::Object& keys) {
  if (rig.is_null()) rig["afield_rig"] = 1;
  for (const std::string& stream : streams) {
    for (const auto& [key, value] : keys) rig["streams"][stream][key] = value;
  }
  return rig;
}

}  // namespace afield
