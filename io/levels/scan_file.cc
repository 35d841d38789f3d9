#include "io/levels/scan_file.h"

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/world/level_reader.h"
#include "io/levels/patches.h"
#include "io/levels/scan_check.h"

namespace afield {

absl::StatusOr<RawMesh> ReadRawMesh(const std::string& path) {
  constexpr std::string_view kBefore = "mesh (";
  AFIELD_ASSIGN_OR_RETURN(const ImportedWorld world, ImportWorld({.path = path, .up = UpAxis::kZ}));
  if (!world.format.starts_with(kBefore)) {
    return BadInput(path, ": it is not a mesh but of the format \"", world.format,
                    "\". Give a scan as OBJ, PLY or glTF.");
  }
  RawMesh mesh{world.format.substr(kBefore.size(), world.format.rfind(',') - kBefore.size())};
  mesh.usual_up = UsualUpAxis(mesh.format);
  mesh.chunks = ReadLevel(ValueReader(world.level, path)).geometry;
  mesh.input_paths = world.input_paths;
  return mesh;
}

absl::StatusOr<ScanFile> ReadScanFile(const std::string& path, std::optional<UpAxis> up,
                                      std::optional<double> scale_m) {
  AFIELD_RETURN_IF_ERROR(CheckScale(scale_m));
  AFIELD_ASSIGN_OR_RETURN(RawMesh mesh, ReadRawMesh(path));
  const bool y_up = up.value_or(mesh.usual_up) == UpAxis::kY;
  const UpChoice along_y{kLeft, "--up y"};
  const UpChoice along_z{kUp, "--up z"};
  const ScanReading reading{.path = path,
                            .chosen = y_up ? along_y : along_z,
                            .up_is_stated = up.has_value(),
                            .others = {y_up ? along_z : along_y},
                            .metres_per_unit = scale_m.value_or(1),
                            .unit_option = [](std::string_view /*name*/, double metres) {
                              return Cat("--scale ", metres);
                            }};
  ScanFile file{
      Cat("mesh (", mesh.format, ", ", y_up ? "y" : "z", " up)"), {}, {}, mesh.input_paths};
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
