// The mesh of a room, as scan patches that all arrive at once.
#include <memory>
#include <utility>

#include "absl/strings/match.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "core/tracking/device_frame.h"
#include "io/formats/words.h"
#include "io/import/import_format.h"
#include "io/import/plausibility.h"
#include "io/levels/maps/obj_text.h"
#include "io/levels/patches.h"
#include "io/levels/scan_check.h"
#include "io/levels/scan_file.h"

namespace afield {
namespace {

using Patches = std::shared_ptr<const std::vector<GeometryChunk>>;

class MeshRecording final : public Recording {
 public:
  MeshRecording(Patches patches, const std::string& path)
      : patches_(std::move(patches)), report_{.origin = path, .place_name = "patch"} {
    report_.channels.push_back({.role = Role{.part = "scan"}});
  }

  absl::StatusOr<bool> Read(Readings& out) override {
    for (const GeometryChunk& patch : *patches_) {
      out.push_back({.time = Time{},
                     .payload = ScanPatch{patch.name, patch.vertices_m, patch.triangles},
                     .place = std::ssize(out) + 1});
    }
    return false;
  }
  const DecodeReport& report() override { return report_; }

 private:
  Patches patches_;
  DecodeReport report_;
};

bool IsMeshFile(const Probe& probe) {
  const std::string& text = probe.text;
  const bool is_gltf =
      absl::StrContains(text, "\"asset\"") &&
      (absl::StrContains(text, "\"accessors\"") || absl::StrContains(text, "\"buffers\""));
  return probe.bytes.starts_with("glTF") || text.starts_with("ply\n") ||
         text.starts_with("ply\r") || is_gltf || probe.bytes.starts_with("Kaydara FBX") ||
         text.starts_with("; FBX") ||
         (!probe.is_folder &&
          IsAmong(Lowered(probe.path.substr(probe.path.rfind('.') + 1)), "gltf stl dae")) ||
         LooksLikeObj(text);
}

bool StatesUnit(const FileSettings& settings) {
  return !settings.units.empty() || settings.scale != 1;
}

ScanReading ReadingOf(const std::string& path, std::string_view axes,
                      const FileSettings& settings) {
  const DeviceFrame frame(axes, "", 1);
  const Vec3 up{frame.Direction(kForward).z, frame.Direction(kLeft).z, frame.Direction(kUp).z};
  ScanReading reading{.path = path,
                      .chosen = {up, Cat("--axes ", axes)},
                      .up_is_stated = !settings.axes.empty(),
                      .metres_per_unit = MetresPer(settings.units) * settings.scale,
                      .unit_is_stated = StatesUnit(settings),
                      .unit_option = [](std::string_view name, double metres) {
                        return name == "ft" ? Cat("it a \"scale\" of ", metres, " in the rig")
                                            : Cat("--units ", name);
                      }};
  if (up != kLeft) reading.others.push_back({kLeft, "--axes opengl"});
  if (up != kUp) reading.others.push_back({kUp, "--axes enu"});
  return reading;
}

absl::StatusOr<OpenedInput> OpenMesh(const Probe& probe, const FileSettings& settings) {
  if (settings.role && settings.role->part != "scan") {
    return BadInput(probe.path, ": a mesh can only be a room's scan. Write scan=", probe.path, ".");
  }
  AFIELD_ASSIGN_OR_RETURN(RawMesh mesh, ReadRawMesh(probe.path));
  for (GeometryChunk& chunk : mesh.chunks) {
    for (Vec3& vertex : chunk.vertices_m)
      vertex = vertex * (StatesUnit(settings) ? 1 : mesh.frame.metres_per_unit);
  }
  OpenedInput input{.format = "mesh", .description = Cat(mesh.frame.format, " mesh")};
  input.other_paths = mesh.input_paths;
  input.usual_axes = mesh.frame.up == UpAxis::kY ? "opengl" : "enu";
  const ScanReading reading =
      ReadingOf(probe.path, settings.axes.empty() ? input.usual_axes : settings.axes, settings);
  AFIELD_RETURN_IF_ERROR(CheckScan(mesh.chunks, reading, [&input](std::string_view warning) {
    input.warnings.emplace_back(warning);
  }));
  const auto patches = std::make_shared<const std::vector<GeometryChunk>>(SplitIntoPatches(
      mesh.chunks, kPatchSideM / reading.metres_per_unit, settings.name, reading.chosen.up));
  input.parts.push_back({probe.path, [patches, path = probe.path] {
                           return std::make_unique<MeshRecording>(patches, path);
                         }});
  return input;
}

}  // namespace

constinit const ImportFormat kMeshFormat{"mesh", IsMeshFile, OpenMesh};

}  // namespace afield
