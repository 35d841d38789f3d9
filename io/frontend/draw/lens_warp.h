// Lens distortion, which the renderer applies after it has drawn the world.
#pragma once

#include <vector>

#include "io/frontend/display/frustum.h"
#include "io/frontend/draw/flat_vertex.h"

namespace afield::frontend {

// Bends a pinhole's picture as a lens would, so that it lies true on that lens's video.
struct LensWarp {
  explicit LensWarp(const Lens& lens);

  // The pinhole must see this much, which is more than the lens's focal length suggests if the
  // distortion is barrel-shaped. Only its edges are set.
  Frustum reach;
  // They fill the viewport from the pinhole's picture, whose first row is at the bottom.
  std::vector<FlatVertex> triangles;
};

}  // namespace afield::frontend
