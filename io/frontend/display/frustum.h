// The projection of one pane, for a desktop, a headset or a CAVE's wall.
#pragma once

#include <optional>

#include "afield/math.h"
#include "io/trace/lens.h"

namespace afield::frontend {

// What one eye sees through one rectangle.
struct Frustum {
  Pose world_from_eye{};  // Its forward axis is square to the rectangle.
  // Tangents of the edges' angles, positive rightward and upward. Seen from beyond an edge, left
  // and right have the same sign.
  double left = -1;
  double right = 1;
  double bottom = -1;
  double top = 1;
  double near_m = 0.05;

  static Frustum Symmetric(const Pose& world_from_eye, double horizontal_rad, double aspect);

  // False only if no part of the sphere is in view.
  bool MaySee(Vec3 centre_m, double radius_m) const;
  // The point's place in the picture, from 0 to 1 if it is in view. Missing if it is not ahead.
  std::optional<ImagePoint> PlaceOf(Vec3 point_m) const;
};

}  // namespace afield::frontend
