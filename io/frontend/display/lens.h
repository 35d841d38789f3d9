#pragma once

#include <array>
#include <optional>

#include "io/video/picture.h"

namespace afield::frontend {

// Rightward and downward, in whatever unit its name says.
struct Point {
  double x = 0;
  double y = 0;
};

// A calibrated camera, in OpenCV's terms: the centre of the top left pixel is (0, 0).
struct Lens {
  PictureSize size{};
  Point focal_px{};
  Point centre_px{};
  std::array<double, 5> distortion{};  // k1, k2, p1, p2, k3.

  bool distorts() const { return distortion != std::array<double, 5>{}; }
  // The tangents of the ray that a pinhole would show at a place in the picture, which runs from 0
  // to 1 each way.
  Point PinholeRayAt(Point place) const;
  // Those of the ray that this lens shows there. Missing where the distortion folds back on itself.
  std::optional<Point> RayAt(Point place) const;
};

}  // namespace afield::frontend
