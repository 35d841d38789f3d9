#include "io/trace/lens.h"

#include <algorithm>
#include <cmath>

namespace afield {
namespace {

// Brown and Conrady's model.
ImagePoint Distorted(ImagePoint ray, const std::array<double, 5>& coefficients) {
  const auto [k1, k2, p1, p2, k3] = coefficients;
  const auto [x, y] = ray;
  const double r2 = x * x + y * y;
  const double radial = 1 + r2 * (k1 + r2 * (k2 + r2 * k3));
  return {x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x),
          y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y};
}

}  // namespace

ImagePoint Lens::PinholeRayAt(ImagePoint place) const {
  return {(place.x * size.width - 0.5 - centre_px.x) / focal_px.x,
          (place.y * size.height - 0.5 - centre_px.y) / focal_px.y};
}

std::optional<ImagePoint> Lens::RayAt(ImagePoint place) const {
  constexpr int kMostNewtonSteps = 30;
  constexpr double kNudge = 1e-6;
  const ImagePoint wanted = PinholeRayAt(place);
  ImagePoint ray = wanted;
  for (int step = 0; step < kMostNewtonSteps; ++step) {
    const ImagePoint at = Distorted(ray, distortion);
    const auto slope = [&](ImagePoint nudged) {
      const ImagePoint moved = Distorted(nudged, distortion);
      return ImagePoint{(moved.x - at.x) / kNudge, (moved.y - at.y) / kNudge};
    };
    const ImagePoint by_x = slope({ray.x + kNudge, ray.y});
    const ImagePoint by_y = slope({ray.x, ray.y + kNudge});
    const double determinant = by_x.x * by_y.y - by_y.x * by_x.y;
    if (!(determinant > 0 && by_x.x + by_y.y > 0)) return std::nullopt;
    const ImagePoint error{at.x - wanted.x, at.y - wanted.y};
    if (std::hypot(error.x, error.y) < 1e-9) return ray;
    ray.x -= (by_y.y * error.x - by_y.x * error.y) / determinant;
    ray.y -= (by_x.x * error.y - by_x.y * error.x) / determinant;
  }
  return std::nullopt;
}

bool Lens::IsSound() const {
  constexpr double kWidestTangent = 10;
  if (size.width < 1 || size.height < 1 || !(focal_px.x >= 1 && focal_px.x <= 1e6) ||
      !(focal_px.y >= 1 && focal_px.y <= 1e6)) {
    return false;
  }
  for (const ImagePoint corner : {ImagePoint{0, 0}, {1, 0}, {0, 1}, {1, 1}}) {
    const std::optional<ImagePoint> ray = RayAt(corner);
    if (!ray || !(std::hypot(ray->x, ray->y) <= kWidestTangent)) return false;
  }
  return true;
}

Lens Lens::Pinhole(PictureSize size, double fov_rad) {
  const double focal_px = size.width / 2.0 / Tan(fov_rad / 2);
  return {size, {focal_px, focal_px}, {(size.width - 1) / 2.0, (size.height - 1) / 2.0}};
}

PictureSize ReadPictureSize(const ValueReader& in) {
  const std::vector<ValueReader> sides = in.Items();
  if (sides.size() != 2) {
    in.Fail("must be [width, height], in pixels.");
    return {16, 16};
  }
  return {static_cast<int>(sides[0].Integer({16, 16384})),
          static_cast<int>(sides[1].Integer({16, 16384}))};
}

Lens ReadLens(const ValueReader& in) {
  Lens lens{ReadPictureSize(in["size_px"]),
            {in["fx_px"].Number({1, 1e6}), in["fy_px"].Number({1, 1e6})},
            {in["cx_px"].Number({-1e5, 1e5}), in["cy_px"].Number({-1e5, 1e5})}};
  if (const ValueReader distortion = in["distortion"]; distortion.present()) {
    const std::vector<double> numbers = distortion.Numbers({-1000, 1000});
    if (numbers.size() == 4 || numbers.size() == 5) {
      std::copy(numbers.begin(), numbers.end(), lens.distortion.begin());
    } else {
      distortion.Fail("must be [k1, k2, p1, p2] or [k1, k2, p1, p2, k3], in OpenCV's order.");
    }
  }
  if (!in.failed() && !lens.IsSound()) {
    in.Fail(
        "no ray reaches the picture's corners through this lens. Check that the focal lengths are "
        "in pixels, or calibrate again with the pattern in the corners too.");
  }
  return lens;
}

}  // namespace afield
