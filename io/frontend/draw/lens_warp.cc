#include "io/frontend/draw/lens_warp.h"

#include <algorithm>

namespace afield::frontend {

LensWarp::LensWarp(const Lens& lens) : reach{{}, 1e9, -1e9, 1e9, -1e9} {
  constexpr size_t kCells = 48;
  const auto share = [](size_t line) { return static_cast<double>(line) / kCells; };
  std::vector<ImagePoint> rays;
  for (size_t row = 0; row <= kCells; ++row) {
    for (size_t column = 0; column <= kCells; ++column) {
      const ImagePoint place{share(column), share(row)};
      const ImagePoint ray =
          rays.emplace_back(lens.RayAt(place).value_or(lens.PinholeRayAt(place)));
      reach.left = std::min(reach.left, ray.x);
      reach.right = std::max(reach.right, ray.x);
      reach.bottom = std::min(reach.bottom, -ray.y);
      reach.top = std::max(reach.top, -ray.y);
    }
  }
  const auto at = [&](size_t row, size_t column) {
    const ImagePoint ray = rays[row * (kCells + 1) + column];
    return FlatVertex{{static_cast<float>(share(column)), static_cast<float>(share(row))},
                      {static_cast<float>((ray.x - reach.left) / (reach.right - reach.left)),
                       static_cast<float>((-ray.y - reach.bottom) / (reach.top - reach.bottom))}};
  };
  for (size_t row = 0; row < kCells; ++row) {
    for (size_t column = 0; column < kCells; ++column) {
      AppendQuad(
          {at(row, column), at(row + 1, column), at(row + 1, column + 1), at(row, column + 1)},
          triangles);
    }
  }
}

}  // namespace afield::frontend
