#include "io/frontend/display/lens.h"

#include <cmath>

namespace afield::frontend {
namespace {

// Brown and Conrady's model.
Point Distorted(Point ray, const std::array<double, 5>& coefficients) {
  const auto [k1, k2, p1, p2, k3] = coefficients;
  const auto [x, y] = ray;
  const double r2 = x * x + y * y;
  const double radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3));
  return {x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x),
          y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y};
}

}  // namespace

Point Lens::PinholeRayAt(Point place) const {
  return {(place.x * size.width - 0.5 - centre_px.x) / focal_px.x,
          (place.y * size.height - 0.5 - centre_px.y) / focal_px.y};
}

std::optional<Point> Lens::RayAt(Point place) const {
  constexpr int kMostNewtonSteps = 30;
  constexpr double kNudge = 1e-6;
  const Point wanted = PinholeRayAt(place);
  Point ray = wanted;
  for (int step = 0; step < kMostNewtonSteps; ++step) {
    const Point at = Distorted(ray, distortion);
    const auto slope = [&](Point nudged) {
      const Point moved = Distorted(nudged, distortion);
      return Point{(moved.x - at.x) / kNudge, (moved.y - at.y) / kNudge};
    };
    const Point by_x = slope({ray.x + kNudge, ray.y});
    const Point by_y = slope({ray.x, ray.y + kNudge});
    const double determinant = by_x.x * by_y.y - by_y.x * by_x.y;
    if (!(determinant > 0 && by_x.x + by_y.y > 0)) return std::nullopt;
    const Point error{at.x - wanted.x, at.y - wanted.y};
    if (std::hypot(error.x, error.y) < 1e-9) return ray;
    ray.x -= (by_y.y * error.x - by_y.x * error.y) / determinant;
    ray.y -= (by_x.x * error.y - by_x.y * error.x) / determinant;
  }
  return std::nullopt;
}

}  // namespace afield::frontend
