#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <utility>

#include "afield/level.h"

namespace afield {

// To a hundredth of a millimetre, which keeps a level's numbers short.
double Tidied(double number);
Vec3 Tidied(Vec3 point_m);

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
