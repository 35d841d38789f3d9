#include "io/levels/maps/chunk_builder.h"

namespace afield {

// Adding zero turns -0 into 0.
double Tidied(double number) { return std::round(number * 1e5) / 1e5 + 0.0; }

Vec3 Tidied(Vec3 point_m) { return {Tidied(point_m.x), Tidied(point_m.y), Tidied(point_m.z)}; }

bool ChunkBuilder::AddTriangle(Vec3 a_m, Vec3 b_m, Vec3 c_m) {
  const std::array<Vec3, 3> corners = {Tidied(a_m), Tidied(b_m), Tidied(c_m)};
  if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0]) {
    return false;
  }
  for (const Vec3 corner : corners) chunk_.triangles.push_back(IndexOf(corner));
  return true;
}

void ChunkBuilder::AddConvexFace(std::span<const Vec3> corners_m) {
  for (size_t i = 2; i < corners_m.size(); ++i) {
    AddTriangle(corners_m[0], corners_m[i - 1], corners_m[i]);
  }
}

uint32_t ChunkBuilder::IndexOf(Vec3 vertex_m) {
  const auto [entry, is_new] = indices_.try_emplace(
      {vertex_m.x, vertex_m.y, vertex_m.z}, static_cast<uint32_t>(chunk_.vertices_m.size()));
  if (is_new) chunk_.vertices_m.push_back(vertex_m);
  return entry->second;
}

}  // namespace afield
