#include "io/levels/maps/mesh_level.h"

#include <assimp/commonMetaData.h>
#include <assimp/scene.h>

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "afield/bounds.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/levels/maps/chunk_builder.h"
#include "io/levels/maps/mesh_folder.h"
#include "io/levels/scan_check.h"

namespace afield {
namespace {

constexpr size_t kMostMeshTriangles = 2'000'000;
constexpr size_t kMostMeshParts = 100'000;

Colour DiffuseColour(const aiMaterial& material) {
  aiColor4D diffuse(0.7F, 0.7F, 0.7F, 1);
  material.Get(AI_MATKEY_COLOR_DIFFUSE, diffuse);
  const auto part = [](float value) { return value > 0 ? std::min<double>(value, 1) : 0.0; };
  return {part(diffuse.r), part(diffuse.g), part(diffuse.b)};
}

// Its unit is given in centimetres, and any axis may be up. Some versions of Assimp undo both at
// the root, so that is set afresh.
void TakeFbxSettings(aiScene& scene, MeshFrame& frame) {
  const aiMetadata& settings = *scene.mMetaData;
  float narrow_cm = 100;
  settings.Get("UnitScaleFactor", narrow_cm);
  double unit_cm = narrow_cm;
  settings.Get("UnitScaleFactor", unit_cm);
  if (CheckScale(unit_cm / 100).ok()) frame.metres_per_unit = std::round(unit_cm * 1e4) / 1e6;
  int32_t axis = 1;
  int32_t sign = 1;
  settings.Get("UpAxis", axis);
  settings.Get("UpAxisSign", sign);
  frame.up = axis == 2 ? UpAxis::kZ : UpAxis::kY;
  const float way = sign < 0 ? -1 : 1;
  scene.mRootNode->mTransformation =
      axis == 0 ? aiMatrix4x4(0, -way, 0, 0, way, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)
                : aiMatrix4x4(1, 0, 0, 0, 0, way, 0, 0, 0, 0, way, 0, 0, 0, 0, 1);
}

MeshFrame FrameOf(aiScene& scene) {
  aiString importer;
  if (scene.mMetaData != nullptr) scene.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, importer);
  const std::string name = importer.C_Str();
  MeshFrame frame{name.substr(0, name.rfind(" Importer"))};
  if (absl::StrContains(name, "STL") || absl::StrContains(name, "PLY")) frame.up = UpAxis::kZ;
  if (absl::StrContains(name, "FBX")) TakeFbxSettings(scene, frame);
  return frame;
}

class SceneConverter {
 public:
  SceneConverter(const aiScene& scene, const WorldOptions& options, const MeshFrame& frame)
      : scene_(scene),
        options_(options),
        frame_(frame),
        y_up_(options.up.value_or(frame.up) == UpAxis::kY),
        scale_m_(options.scale_m.value_or(frame.metres_per_unit)) {}

  absl::StatusOr<LevelDraft> Convert() && {
    level_.format = Cat("mesh (", frame_.format, ", ", y_up_ ? "y" : "z", " up)");
    if (!options_.scale_m && scale_m_ != 1) {
      level_.changed.Add(Cat("scaled by the file's own unit, ", scale_m_, " m: see --scale"));
    }
    if (!IsWithinLimits(*scene_.mRootNode)) {
      return BadInput(options_.path, ": it has more than the limit of ", kMostMeshTriangles,
                      " triangles or ", kMostMeshParts, " parts. Simplify it, or export a part.");
    }
    AddNode(*scene_.mRootNode, {});
    if (bounds_m_.empty()) {
      return BadInput(options_.path, ": there is no triangle. If it is a point cloud, make a ",
                      "surface from it first.");
    }
    if (options_.real) AFIELD_RETURN_IF_ERROR(CheckAsRoom());
    if (scene_.HasAnimations()) level_.unsupported.Add("animation");
    if (scene_.HasLights()) level_.unsupported.Add("lights");
    if (scene_.HasCameras()) level_.unsupported.Add("cameras");
    // The ground catches what falls through a hole in a scan, and must not cut through the mesh.
    level_.ground_m = std::min(bounds_m_.low.z, 0.0);
    if (!Bounds{Horizontal(bounds_m_.low), Horizontal(bounds_m_.high)}.Meets({Vec3{}, Vec3{}})) {
      level_.changed.Add("play begins at the origin, outside the mesh: see anchor.start_m");
    }
    return std::move(level_);
  }

 private:
  absl::Status CheckAsRoom() {
    std::vector<GeometryChunk> raw = level_.geometry;
    for (GeometryChunk& chunk : raw) {
      for (Vec3& v : chunk.vertices_m) v = (y_up_ ? Vec3{v.x, v.z, -v.y} : v) / scale_m_;
    }
    return CheckScan(raw, ReadingByUpAndScale(options_, frame_), [this](std::string_view warning) {
      level_.changed.Add(std::string(warning));
    });
  }

  // A mesh counts each time that a node places it.
  bool IsWithinLimits(const aiNode& node) {
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      faces_ += scene_.mMeshes[mesh]->mNumFaces;
    }
    parts_ += node.mNumMeshes;
    return faces_ <= kMostMeshTriangles && parts_ <= kMostMeshParts &&
           std::all_of(node.mChildren, node.mChildren + node.mNumChildren,
                       [this](const aiNode* child) { return IsWithinLimits(*child); });
  }

  void AddNode(const aiNode& node, const aiMatrix4x4t<double>& scene_from_parent) {
    const aiMatrix4x4t<double> scene_from_node =
        scene_from_parent * static_cast<aiMatrix4x4t<double>>(node.mTransformation);
    for (const unsigned mesh : std::span(node.mMeshes, node.mNumMeshes)) {
      AddMesh(*scene_.mMeshes[mesh], node.mName.C_Str(), scene_from_node);
    }
    for (const aiNode* child : std::span(node.mChildren, node.mNumChildren)) {
      AddNode(*child, scene_from_node);
    }
  }

  void AddMesh(const aiMesh& mesh, const std::string& name,
               const aiMatrix4x4t<double>& scene_from_mesh) {
    aiMaterial& material = *scene_.mMaterials[mesh.mMaterialIndex];
    if (material.GetTextureCount(aiTextureType_DIFFUSE) > 0) {
      level_.unsupported.Add("texture", name);
    }
    if (mesh.HasVertexColors(0)) level_.unsupported.Add("vertex colours", name);
    ChunkBuilder chunk({name, options_.real ? GeometryKind::kReal : GeometryKind::kSolid,
                        DiffuseColour(material)});
    const bool mirrored = scene_from_mesh.Determinant() < 0;
    for (unsigned i = 0; i < mesh.mNumFaces; ++i) {
      const aiFace& face = mesh.mFaces[i];
      if (face.mNumIndices != 3) {
        level_.unsupported.Add("point or line", Cat("face ", i + 1, " of ", name));
        continue;
      }
      const auto corner = [&](unsigned k) {
        const aiVector3D& v = mesh.mVertices[face.mIndices[k]];
        return ToWorld(scene_from_mesh * aiVector3t<double>(v.x, v.y, v.z));
      };
      const std::array corners = {corner(0), corner(mirrored ? 2 : 1), corner(mirrored ? 1 : 2)};
      if (!IsFinite(corners[0] + corners[1] + corners[2]) ||
          !chunk.AddTriangle(corners[0], corners[1], corners[2])) {
        level_.unsupported.Add("triangle with no area", Cat("face ", i + 1, " of ", name));
        continue;
      }
      for (const Vec3 point : corners) bounds_m_.Add(point);
    }
    level_.geometry.push_back(std::move(chunk).Finish());
  }

  Vec3 ToWorld(const aiVector3t<double>& p) const {
    return (y_up_ ? Vec3{p.x, -p.z, p.y} : Vec3{p.x, p.y, p.z}) * scale_m_;
  }

  const aiScene& scene_;
  const WorldOptions& options_;
  const MeshFrame& frame_;
  const bool y_up_;
  const double scale_m_;
  size_t faces_ = 0;
  size_t parts_ = 0;
  Bounds bounds_m_;
  LevelDraft level_;
};

absl::StatusOr<LevelDraft> ImportScene(std::string_view bytes, std::string_view added_extension,
                                       const WorldOptions& options, MeshFrame& frame) {
  const std::string name = Cat(options.path.substr(options.path.rfind('/') + 1), added_extension);
  MeshFolder folder(options.path, "mesh");
  AFIELD_ASSIGN_OR_RETURN(const auto scene,
                          folder.ReadScene(name, std::string(bytes), options.path));
  frame = FrameOf(*scene);
  AFIELD_ASSIGN_OR_RETURN(LevelDraft level, SceneConverter(*scene, options, frame).Convert());
  if (!folder.refusal.ok()) level.unsupported.Add("file that is not in the mesh's folder");
  level.input_paths = folder.input_paths;
  return level;
}

}  // namespace

absl::StatusOr<LevelDraft> MeshLevel(std::string_view bytes, const WorldOptions& options,
                                     MeshFrame& frame) {
  return ImportScene(bytes, "", options, frame);
}

absl::StatusOr<LevelDraft> ObjLevel(std::string_view text, const WorldOptions& options,
                                    MeshFrame& frame) {
  return ImportScene(text, absl::EndsWithIgnoreCase(options.path, ".obj") ? "" : ".obj", options,
                     frame);
}

}  // namespace afield
