#pragma once

#include <cstdint>

#include "afield/math.h"

namespace afield {

// The directions of a device's fixed axes.
enum class Axes : uint8_t { kEnu, kNed, kOpenGl, kUnity };

// Which of a sensor's own axes point forward and up. The third follows from the handedness of Axes.
enum class BodyAxes : uint8_t { kFlu, kFrd, kOpenGl, kUnity, kCamera, kRfu };

// Converts a device's conventions to the engine's: metres, right-handed, z up, x forward.
class DeviceFrame {
 public:
  DeviceFrame() = default;
  DeviceFrame(Axes axes, BodyAxes body_axes, double metres_per_unit);

  Vec3 Direction(Vec3 raw) const;
  Vec3 Position(Vec3 raw) const { return Direction(raw) * metres_per_unit_; }
  double Length(double raw) const { return raw * metres_per_unit_; }
  // For an axis of rotation, which a mirror reverses.
  Vec3 Spin(Vec3 raw) const { return axes_ == Axes::kUnity ? -Direction(raw) : Direction(raw); }
  Quat Orientation(const Quat& raw) const;
  // From an orientation that was worked out from Directions and Spins.
  Quat OfBody(const Quat& world_from_sensor) const { return world_from_sensor * sensor_from_body_; }
  // One body as seen from another, both with the sensor's own axes.
  Pose Relative(const Pose& raw) const;

 private:
  Axes axes_ = Axes::kEnu;
  double metres_per_unit_ = 1;
  Quat sensor_from_body_;
};

}  // namespace afield
