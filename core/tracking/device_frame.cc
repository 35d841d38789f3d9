#include "core/tracking/device_frame.h"

namespace afield {
namespace {

struct ForwardAndUp {
  Vec3 forward;
  Vec3 up;
};

ForwardAndUp DirectionsOf(BodyAxes axes) {
  switch (axes) {
    case BodyAxes::kFlu:
      break;
    case BodyAxes::kFrd:
      return {{1, 0, 0}, {0, 0, -1}};
    case BodyAxes::kOpenGl:
      return {{0, 0, -1}, {0, 1, 0}};
    case BodyAxes::kUnity:
      return {{0, 0, 1}, {0, 1, 0}};
    case BodyAxes::kCamera:
      return {{0, 0, 1}, {0, -1, 0}};
    case BodyAxes::kRfu:
      return {{0, 1, 0}, {0, 0, 1}};
  }
  return {kForward, kUp};
}

}  // namespace

DeviceFrame::DeviceFrame(Axes axes, BodyAxes body_axes, double metres_per_unit)
    : axes_(axes), metres_per_unit_(metres_per_unit) {
  const ForwardAndUp raw = DirectionsOf(body_axes);
  const Quat aimed = Quat::Between(kForward, Direction(raw.forward));
  const Vec3 up = Inverse(aimed) * Direction(raw.up);
  sensor_from_body_ = aimed * Quat::FromAxisAngle(kForward, Atan2(-up.y, up.z));
}

Vec3 DeviceFrame::Direction(Vec3 raw) const {
  switch (axes_) {
    case Axes::kEnu:
      break;
    case Axes::kNed:
      return {raw.y, raw.x, -raw.z};
    case Axes::kOpenGl:
      return {raw.x, -raw.z, raw.y};
    case Axes::kUnity:
      return {raw.x, raw.z, raw.y};
  }
  return raw;
}

Quat DeviceFrame::Orientation(const Quat& raw) const {
  const Vec3 axis = Spin({raw.x, raw.y, raw.z});
  return OfBody(Normalized(Quat{axis.x, axis.y, axis.z, raw.w}));
}

Pose DeviceFrame::Relative(const Pose& raw) const {
  return Pose{{}, Inverse(sensor_from_body_)} *
         Pose{Position(raw.position_m), Orientation(raw.orientation)};
}

}  // namespace afield
