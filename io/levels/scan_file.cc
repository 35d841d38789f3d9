#include "io/levels/scan_file.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/world/level_reader.h"
#include "io/levels/patches.h"
#include "io/levels/scan_check.h"

namespace afield {

absl::StatusOr<RawMesh> ReadRawMesh(const std::string& path) {
  AFIELD_ASSIGN_OR_RETURN(const ImportedWorld world, ImportWorld({.path = path, .up = UpAxis::kZ}));
  if (!world.mesh) {
    return BadInput(path, ": it is not a mesh but of the format \"", world.format,
                    "\". Give a scan as OBJ, PLY or glTF.");
  }
  RawMesh mesh{*world.mesh, ReadLevel(ValueReader(world.level, path)).geometry, world.input_paths};
  for (GeometryChunk& chunk : mesh.chunks) {
    for (Vec3& vertex : chunk.vertices_m) vertex = vertex / mesh.frame.metres_per_unit;
  }
  return mesh;
}

absl::StatusOr<ScanFile> ReadScanFile(const std::string& path, std::optional<UpAxis> up,
                                      std::optional<double> scale_m) {
  AFIELD_RETURN_IF_ERROR(CheckScale(scale_m));
  AFIELD_ASSIGN_OR_RETURN(RawMesh mesh, ReadRawMesh(path));
  const bool y_up = up.value_or(mesh.frame.up) == UpAxis::kY;
  const ScanReading reading = ReadingByUpAndScale({path, up, scale_m}, mesh.frame);
  ScanFile file{
      Cat("mesh (", mesh.frame.format, ", ", y_up ? "y" : "z", " up)"), {}, {}, mesh.input_paths};
  AFIELD_RETURN_IF_ERROR(CheckScan(mesh.chunks, reading, [&file](std::string_view warning) {
    file.warnings.emplace_back(warning);
  }));
  for (GeometryChunk& chunk : mesh.chunks) {
    for (Vec3& v : chunk.vertices_m)
      v = (y_up ? Vec3{v.x, -v.z, v.y} : v) * reading.metres_per_unit;
  }
  file.chunks = SplitIntoPatches(mesh.chunks, kPatchSideM, "scan");
  return file;
}

}  // namespace afield
