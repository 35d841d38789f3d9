#include "io/frontend/display/frustum.h"

namespace afield::frontend {

Frustum Frustum::Symmetric(const Pose& world_from_eye, double horizontal_rad, double aspect) {
  const double half = Tan(horizontal_rad / 2);
  return {world_from_eye, -half, half, -half / aspect, half / aspect};
}

bool Frustum::MaySee(Vec3 centre_m, double radius_m) const {
  const Vec3 seen_m = Inverse(world_from_eye) * centre_m;
  const auto within = [&](Vec3 inward) {
    return Dot(inward, seen_m) >= -radius_m * Length(inward);
  };
  return within(kForward) && within({-left, -1, 0}) && within({right, 1, 0}) &&
         within({-bottom, 0, 1}) && within({top, 0, -1});
}

std::optional<ImagePoint> Frustum::PlaceOf(Vec3 point_m) const {
  const Vec3 seen_m = Inverse(world_from_eye) * point_m;
  if (seen_m.x <= 0) return std::nullopt;
  return ImagePoint{(-seen_m.y / seen_m.x - left) / (right - left),
                    (top - seen_m.z / seen_m.x) / (top - bottom)};
}

}  // namespace afield::frontend
