// The vertices of what is drawn over the picture: the HUD, video and a lens's warp.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace afield::frontend {

// A corner of a triangle that lies in the picture, and not in the world.
struct FlatVertex {
  std::array<float, 2> corner{};  // In shares of the viewport, from its top left.
  std::array<float, 3> source{};  // A place in a texture, or a direction in the sky.
  std::array<uint8_t, 4> colour{};
};

// The corners go round it.
inline void AppendQuad(const std::array<FlatVertex, 4>& quad, std::vector<FlatVertex>& triangles) {
  triangles.insert(triangles.end(), {quad[0], quad[1], quad[2], quad[0], quad[2], quad[3]});
}

}  // namespace afield::frontend
