#include "io/levels/patches.h"

#include <array>
#include <map>
#include <utility>

#include "afield/text.h"
#include "io/levels/maps/chunk_builder.h"

namespace afield {

std::vector<GeometryChunk> SplitIntoPatches(std::span<const GeometryChunk> chunks, double side,
                                            const std::string& name, Vec3 up) {
  constexpr Colour kPlaster{0.86, 0.83, 0.78};
  const auto step = [side](double at) { return SaturatingCast(std::floor(at / side)); };
  std::map<std::array<int64_t, 4>, ChunkBuilder> cubes;
  for (const GeometryChunk& chunk : chunks) {
    for (size_t i = 0; i + 2 < chunk.triangles.size(); i += 3) {
      const auto corner = [&](size_t k) { return chunk.vertices_m[chunk.triangles[i + k]]; };
      const Vec3 middle = (corner(0) + corner(1) + corner(2)) / 3;
      const std::array key = {step(Dot(middle, up)), step(middle.x), step(middle.y),
                              step(middle.z)};
      auto cube = cubes.find(key);
      if (cube == cubes.end()) {
        GeometryChunk empty{Cat(name, " ", key[1], ",", key[2], ",", key[3]), GeometryKind::kReal,
                            kPlaster};
        cube = cubes.emplace(key, std::move(empty)).first;
      }
      cube->second.AddTriangle(corner(0), corner(1), corner(2));
    }
  }
  std::vector<GeometryChunk> patches;
  for (auto& [key, cube] : cubes) {
    GeometryChunk patch = std::move(cube).Finish();
    if (!patch.triangles.empty()) patches.push_back(std::move(patch));
  }
  return patches;
}

}  // namespace afield
