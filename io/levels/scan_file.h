// Reads a mesh file as the scan of a room.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/level.h"
#include "io/levels/maps/world_import.h"

namespace afield {

inline constexpr double kPatchSideM = 2;

// In the file's own axes and units.
struct RawMesh {
  MeshFrame frame;
  std::vector<GeometryChunk> chunks{};
  std::vector<std::string> input_paths{};
};

absl::StatusOr<RawMesh> ReadRawMesh(const std::string& path);

}  // namespace afield
