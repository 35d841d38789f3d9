#include "io/levels/model_file.h"

#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <stb_image.h>

#include <algorithm>
#include <memory>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "core/base/status_macros.h"

namespace afield {
namespace {

constexpr size_t kMostTriangles = 100'000;

// A material's colour, as it is to be shown.
class Skin {
 public:
  absl::Status Read(const aiScene& scene, const aiMaterial& material, MeshFolder& folder,
                    const std::string& model_path) {
    linear_ = !absl::EndsWithIgnoreCase(model_path, ".obj");
    material.Get(AI_MATKEY_COLOR_DIFFUSE, factor_);
    aiString name;
    if (material.GetTexture(aiTextureType_DIFFUSE, 0, &name) != AI_SUCCESS) return absl::OkStatus();
    std::string bytes;
    if (const aiTexture* embedded = scene.GetEmbeddedTexture(name.C_Str())) {
      bytes.assign(reinterpret_cast<const char*>(embedded->pcData), embedded->mWidth);
    } else {
      const std::string beside = model_path.substr(0, model_path.rfind('/') + 1);
      AFIELD_ASSIGN_OR_RETURN(
          bytes,
          folder.Read(beside + absl::StrReplaceAll(name.C_Str(), {{"\\", "/"}, {"%20", " "}})));
    }
    texels_.reset(stbi_load_from_memory(reinterpret_cast<const stbi_uc*>(bytes.data()),
                                        static_cast<int>(bytes.size()), &width_, &height_, nullptr,
                                        3));
    if (texels_ != nullptr) return absl::OkStatus();
    return BadInput("the texture \"", name.C_Str(), "\" cannot be read. Save it as PNG or JPEG.");
  }

  Colour Of(const aiMesh& mesh, const aiFace& face) const {
    aiColor4D painted;
    aiVector3D place;
    for (const unsigned index : std::span(face.mIndices, 3)) {
      painted += mesh.HasVertexColors(0) ? mesh.mColors[0][index] : aiColor4D(1);
      if (mesh.HasTextureCoords(0)) place += mesh.mTextureCoords[0][index];
    }
    const auto channel = [&](unsigned k) {
      const double part = factor_[k] * painted[k] / 3;
      const double bounded = part > 0 ? std::min(part, 1.0) : 0;
      return (linear_ ? Pow(bounded, 1 / 2.2) : bounded) * Texel(place / 3.0F, k);
    };
    return {channel(0), channel(1), channel(2)};
  }

 private:
  double Texel(const aiVector3D& place, unsigned channel) const {
    if (texels_ == nullptr) return 1;
    const auto wrapped = [](double share, int count) {
      return std::clamp<int64_t>(SaturatingCast((share - std::floor(share)) * count), 0, count - 1);
    };
    const int64_t row = height_ - 1 - wrapped(place.y, height_);
    return texels_.get()[3 * (row * width_ + wrapped(place.x, width_)) + channel] / 255.0;
  }

  aiColor4D factor_{1};
  bool linear_ = false;  // As glTF's factors and vertex colours are.
  std::unique_ptr<stbi_uc, void (*)(void*)> texels_{nullptr, stbi_image_free};
  int width_ = 0;
  int height_ = 0;
};

absl::StatusOr<std::vector<AssetTriangle>> TrianglesIn(const aiScene& scene, MeshFolder& folder,
                                                       const std::string& path) {
  std::vector<AssetTriangle> triangles;
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    Skin skin;
    AFIELD_RETURN_IF_ERROR(skin.Read(scene, *scene.mMaterials[mesh->mMaterialIndex], folder, path));
    for (const aiFace& face : std::span(mesh->mFaces, mesh->mNumFaces)) {
      if (face.mNumIndices != 3) continue;
      const auto corner = [&](unsigned k) {
        const aiVector3D& v = mesh->mVertices[face.mIndices[k]];
        return Vec3{v.x, v.y, v.z};
      };
      triangles.push_back({{corner(0), corner(1), corner(2)}, skin.Of(*mesh, face)});
    }
  }
  if (triangles.empty() || triangles.size() > kMostTriangles) {
    return BadInput(path, " has ", triangles.size(), " triangles. Export it with from 1 to ",
                    kMostTriangles, ".");
  }
  return triangles;
}

}  // namespace

absl::StatusOr<std::vector<AssetTriangle>> ReadModelFile(MeshFolder& folder,
                                                         const std::string& path) {
  const auto is = [&path](const char* ending) { return absl::EndsWithIgnoreCase(path, ending); };
  if (!is(".gltf") && !is(".glb") && !is(".obj")) {
    return BadInput("\"", path, "\" is not a .gltf, .glb or .obj file. Export one of those.");
  }
  AFIELD_ASSIGN_OR_RETURN(std::string bytes, folder.Read(path));
  AFIELD_ASSIGN_OR_RETURN(const auto scene, folder.ReadScene(path, std::move(bytes), path,
                                                             aiProcess_PreTransformVertices));
  AFIELD_RETURN_IF_ERROR(folder.refusal);
  return TrianglesIn(*scene, folder, path);
}

}  // namespace afield
