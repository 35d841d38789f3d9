#include "io/levels/maps/mesh_level.h"

#include <assimp/commonMetaData.h>
#include <assimp/scene.h>

#include <algorithm>
#include <array>

#include "absl/strings/match.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/levels/maps/bounds.h"
#include "io/levels/maps/chunk_builder.h"
#include "io/levels/maps/mesh_folder.h"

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

std::string FormatOf(const aiScene& scene) {
  aiString importer;
  if (scene.mMetaData != nullptr) scene.mMetaData->Get(AI_METADATA_SOURCE_FORMAT, importer);
  const std::string name = importer.C_Str();
  return name.substr(0, name.rfind(" Importer"));
}

class SceneConverter {
 public:
  SceneConverter(const aiScene& scene, const WorldOptions& options)
      : scene_(scene), options_(options) {}

  absl::StatusOr<LevelDraft> Convert() && {
    const std::string format = FormatOf(scene_);
    y_up_ = options_.up.value_or(UsualUpAxis(format)) == UpAxis::kY;
    level_.format = Cat("mesh (", format, ", ", y_up_ ? "y" : "z", " up)");
    if (!IsWithinLimits(*scene_.mRootNode)) {
      return BadInput(options_.path, ": it has more than the limit of ", kMostMeshTriangles,
                      " triangles or ", kMostMeshParts, " parts. Simplify it, or export a part.");
    }
    AddNode(*scene_.mRootNode, {});
    if (bounds_m_.empty()) {
      return BadInput(options_.path, ": there is no triangle. If it is a point cloud, make a ",
                      "surface from it first.");
    }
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
    return (y_up_ ? Vec3{p.x, -p.z, p.y} : Vec3{p.x, p.y, p.z}) * options_.scale_m.value_or(1);
  }

  const aiScene& scene_;
  const WorldOptions& options_;
  bool y_up_ = true;
  size_t faces_ = 0;
  size_t parts_ = 0;
  Bounds bounds_m_;
  LevelDraft level_;
};

absl::StatusOr<LevelDraft> ImportScene(std::string_view bytes, std::string_view added_extension,
                                       const WorldOptions& options) {
  const std::string name = Cat(options.path.substr(options.path.rfind('/') + 1), added_extension);
  MeshFolder folder(options.path, "mesh");
  AFIELD_ASSIGN_OR_RETURN(const auto scene,
                          folder.ReadScene(name, std::string(bytes), options.path));
  AFIELD_ASSIGN_OR_RETURN(LevelDraft level, SceneConverter(*scene, options).Convert());
  if (!folder.refusal.ok()) level.unsupported.Add("file that is not in the mesh's folder");
  level.input_paths = folder.input_paths;
  return level;
}

}  // namespace

absl::StatusOr<LevelDraft> MeshLevel(std::string_view bytes, const WorldOptions& options) {
  return ImportScene(bytes, "", options);
}

absl::StatusOr<LevelDraft> ObjLevel(std::string_view text, const WorldOptions& options) {
  return ImportScene(text, absl::EndsWithIgnoreCase(options.path, ".obj") ? "" : ".obj", options);
}

}  // namespace afield
