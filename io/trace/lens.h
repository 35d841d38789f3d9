// A camera's intrinsics and distortion, which a trace stores with each frame so that the world can
// be drawn over it.
#pragma once

#include <array>
#include <optional>

#include "afield/value.h"
#include "io/trace/picture.h"

namespace afield {

// Rightward and downward, in whatever unit its name says.
struct ImagePoint {
  double x = 0;
  double y = 0;

  bool operator==(const ImagePoint&) const = default;
};

// A calibrated camera, in OpenCV's terms: the centre of the top left pixel is (0, 0).
struct Lens {
  PictureSize size{};
  ImagePoint focal_px{};
  ImagePoint centre_px{};
  std::array<double, 5> distortion{};  // k1, k2, p1, p2, k3.

  // With square pixels and no distortion, and this wide a view.
  static Lens Pinhole(PictureSize size, double fov_rad);

  // Whether a ray reaches each corner of the picture.
  bool IsSound() const;
  bool distorts() const { return distortion != std::array<double, 5>{}; }
  // The tangents of the ray that a pinhole would show at a place in the picture, which runs from 0
  // to 1 each way.
  ImagePoint PinholeRayAt(ImagePoint place) const;
  // Those of the ray that this lens shows there. Missing where the distortion folds back on itself.
  std::optional<ImagePoint> RayAt(ImagePoint place) const;

  bool operator==(const Lens&) const = default;
};

// From [width, height].
PictureSize ReadPictureSize(const ValueReader& in);
// From a display's "intrinsics".
Lens ReadLens(const ValueReader& in);

}  // namespace afield
