#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "afield/level_making.h"

namespace afield {

// Collects triangles into a chunk, sharing the vertices that coincide.
class ChunkBuilder {
 public:
  explicit ChunkBuilder(GeometryChunk chunk) : chunk_(std::move(chunk)) {}

  // Anticlockwise from outside. Returns false, adding nothing, if two corners coincide.
  bool AddTriangle(Vec3 a_m, Vec3 b_m, Vec3 c_m);
  void AddConvexFace(std::span<const Vec3> corners_m);
  GeometryChunk Finish() && { return std::move(chunk_); }

 private:
  uint32_t IndexOf(Vec3 vertex_m);

  GeometryChunk chunk_;
  std::map<std::array<double, 3>, uint32_t> indices_;
};

}  // namespace afield
