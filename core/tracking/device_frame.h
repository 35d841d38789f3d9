// A device's axes and units, and their conversion to the engine's. Axes are a name such as "unity",
// or where x, y and z point in three of the letters f, b, l, r, u and d. Among a tracker's fixed
// axes, forward is north.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

#include "afield/math.h"
#include "afield/value.h"

namespace afield {

// "ruf" for "unity". Empty if the text is not axes.
std::string_view AxisLetters(std::string_view axes);
// The cause and the remedy if the text is not axes, and otherwise empty.
std::string FaultOfAxes(std::string_view axes);
// The letters of the body axes that usually go with these fixed axes.
std::string_view UsualBodyAxes(std::string_view axes);
// The raw vector that points right, forward or up, for 'r', 'f' or 'u'.
Vec3 RawToward(std::string_view axes, char direction);
std::string ReadAxes(const ValueReader& reader, std::string_view fallback);

// Converts a device's conventions to the engine's: metres, right-handed, z up, x forward.
class DeviceFrame {
 public:
  DeviceFrame() = default;
  // Of `body_axes` only forward and up count, and the third follows from the handedness of `axes`.
  // If they are empty, they are those that usually go with `axes`.
  DeviceFrame(std::string_view axes, std::string_view body_axes, double metres_per_unit);

  bool is_left_handed() const { return is_left_handed_; }

  Vec3 Direction(Vec3 raw) const;
  Vec3 Position(Vec3 raw) const { return Direction(raw) * metres_per_unit_; }
  double Length(double raw) const { return raw * metres_per_unit_; }
  // For an axis of rotation, which a mirror reverses.
  Vec3 Spin(Vec3 raw) const { return is_left_handed_ ? -Direction(raw) : Direction(raw); }
  Quat Orientation(const Quat& raw) const;
  // From an orientation that was worked out from Directions and Spins.
  Quat OfBody(const Quat& world_from_sensor) const { return world_from_sensor * sensor_from_body_; }
  // One body as seen from another, both with the sensor's own axes.
  Pose Relative(const Pose& raw) const;

 private:
  // For east, north and up: which raw axis it is, and whether that points the other way.
  std::array<uint8_t, 3> source_{0, 1, 2};
  std::array<bool, 3> reversed_{};
  bool is_left_handed_ = false;
  double metres_per_unit_ = 1;
  Quat sensor_from_body_;
};

}  // namespace afield
