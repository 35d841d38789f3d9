#include "io/levels/asset_files.h"

#include <cmath>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/levels/maps/isolated_import.h"
#include "io/levels/model_file.h"

namespace afield {
namespace {

// One small file can be named again and again.
constexpr size_t kMostAssetFiles = 256;
constexpr size_t kMostAssetTriangles = 500'000;

struct AssetFile {
  std::string name;
  std::string path;
  bool y_up = true;
  double scale = 1;
  Pose placement{};
  bool tinted = false;
};

// Short numbers keep traces small, and the same whichever machine read the model.
double Rounded(double number, double steps) { return std::round(number * steps) / steps; }

Value Resolved(const AssetFile& file, const std::vector<AssetTriangle>& triangles) {
  Value::Array corners;
  Value::Array colours;
  for (const AssetTriangle& triangle : triangles) {
    for (const Vec3 raw : triangle.corners_m) {
      // glTF has +z to the front, and +x to the model's left.
      const Vec3 at_m =
          file.placement * ((file.y_up ? Vec3{raw.z, raw.x, raw.y} : raw) * file.scale);
      for (const double part : {at_m.x, at_m.y, at_m.z}) corners.emplace_back(Rounded(part, 1e4));
    }
    const Colour& colour = triangle.colour;
    for (const double part : {colour.red, colour.green, colour.blue}) {
      colours.emplace_back(Rounded(part, 1e3));
    }
  }
  return Value::Object{
      {"tinted", file.tinted}, {"corners_m", std::move(corners)}, {"colours", std::move(colours)}};
}

absl::StatusOr<std::vector<AssetFile>> ListAssetFiles(const Document& level) {
  const ValueReader root(level.value, level.origin);
  for (const auto& [key, member] : root.Members()) {
    if (key != "assets") member.Unchecked();
  }
  std::vector<AssetFile> files;
  for (const auto& [name, in] : root["assets"].Members()) {
    if (in.Peek().Find("corners_m") != nullptr) {
      in.Unchecked();
      continue;
    }
    files.push_back({name, in["file"].Text(), in["up"].ChoiceOr(0, {"y", "z"}) == 0,
                     in["scale"].NumberOr(1, {1e-6, 1e3}), in.Placement(),
                     in["tinted"].FlagOr(false)});
  }
  if (files.size() > kMostAssetFiles) {
    root["assets"].Fail(Cat("names ", files.size(), " files, and the limit is ", kMostAssetFiles,
                            ". Leave some out."));
  }
  AFIELD_RETURN_IF_ERROR(root.Finish());
  return files;
}

}  // namespace

absl::StatusOr<std::vector<std::string>> ResolveAssetFiles(Document& level) {
  std::vector<std::string> paths;
  if (level.path.empty() || level.value.Find("assets") == nullptr) return paths;
  AFIELD_ASSIGN_OR_RETURN(const std::vector<AssetFile> files, ListAssetFiles(level));
  MeshFolder folder(level.path, "level");
  size_t triangle_count = 0;
  for (const AssetFile& file : files) {
    const auto read = [&]() -> absl::StatusOr<ImportedWorld> {
      AFIELD_ASSIGN_OR_RETURN(const std::vector<AssetTriangle> triangles,
                              ReadModelFile(folder, file.path));
      return ImportedWorld{.level = Resolved(file, triangles), .input_paths = folder.input_paths};
    };
    absl::StatusOr<ImportedWorld> model = ImportInIsolation(read, file.path, 0);
    if (!model.ok()) {
      return BadInput(level.origin, ": assets.", file.name, ".file: ", model.status().message());
    }
    triangle_count += model->level["colours"].array()->size() / 3;
    if (triangle_count > kMostAssetTriangles) {
      return BadInput(level.origin, ": assets: the models have more than the limit of ",
                      kMostAssetTriangles, " triangles in all. Simplify them, or leave some out.");
    }
    paths.insert(paths.end(), model->input_paths.begin(), model->input_paths.end());
    level.value["assets"][file.name] = std::move(model->level);
  }
  return paths;
}

}  // namespace afield
