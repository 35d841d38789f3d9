#include "io/levels/maps/mesh_folder.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>

#include <array>
#include <assimp/Importer.hpp>
#include <climits>
#include <cstdlib>
#include <map>

#include "absl/strings/match.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/input_file.h"
#include "io/base/text_encoding.h"
#include "io/levels/maps/obj_text.h"

namespace afield {
namespace {

constexpr uint64_t kLargestModelBytes = uint64_t{256} << 20;

// Empty if there is no such file.
std::string RealPathOf(const std::string& path) {
  std::array<char, PATH_MAX> real{};
  return realpath(path.c_str(), real.data()) != nullptr ? real.data() : "";
}

// Assimp's only way to files.
struct ConfinedFiles : Assimp::IOSystem {
  bool Exists(const char* path) const override {
    if (files.contains(path)) return true;
    absl::StatusOr<std::string> bytes = folder->Read(path);
    folder->refusal.Update(bytes.status());
    return bytes.ok() && files.emplace(path, *std::move(bytes)).second;
  }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* path, const char* /*mode*/) override {
    if (!Exists(path)) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(files[path].data()),
                                      files[path].size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

  MeshFolder* folder = nullptr;
  mutable std::map<std::string, std::string> files;
};

}  // namespace

MeshFolder::MeshFolder(const std::string& owner_path, std::string owner_kind)
    : folder_(RealPathOf(owner_path.substr(0, owner_path.rfind('/') + 1) + ".")),
      owner_kind_(std::move(owner_kind)) {
  if (!folder_.ends_with('/')) folder_ += '/';
}

absl::StatusOr<std::string> MeshFolder::Read(const std::string& path) {
  const std::string real = path.starts_with('/') ? "" : RealPathOf(folder_ + path);
  if (!real.starts_with(folder_)) {
    return BadInput("\"", path, "\" is not a file within the ", owner_kind_,
                    "'s folder. Put it there or below, and name it from there.");
  }
  input_paths.push_back(real);
  return ReadWholeFile(real, kLargestModelBytes);
}

absl::StatusOr<std::unique_ptr<aiScene>> MeshFolder::ReadScene(const std::string& path,
                                                               std::string bytes,
                                                               const std::string& origin,
                                                               unsigned steps) {
  if (absl::EndsWithIgnoreCase(path, ".obj")) {
    const std::string text = absl::StrReplaceAll(ToUtf8(bytes), {{"\r\n", "\n"}, {"\r", "\n"}});
    AFIELD_ASSIGN_OR_RETURN(bytes, CleanObj(text, origin));
  }
  auto* files = new ConfinedFiles;
  files->folder = this;
  files->files[path] = std::move(bytes);
  Assimp::Importer importer;
  importer.SetIOHandler(files);
  const aiScene* scene =
      importer.ReadFile(path, aiProcess_ValidateDataStructure | aiProcess_Triangulate | steps);
  if (scene != nullptr && scene->mRootNode != nullptr) {
    return std::unique_ptr<aiScene>(importer.GetOrphanedScene());
  }
  const std::string error = importer.GetErrorString();
  if (error.starts_with("No suitable reader") && owner_kind_ == "mesh") {
    return BadInput(origin, ": this is not a Quake map, OpenStreetMap XML, JSON or PBF, GeoJSON, ",
                    "a level, or a mesh such as OBJ, glTF, PLY, STL or FBX. Export one of those.");
  }
  return BadInput(
      origin, ": the mesh cannot be read: ",
      !refusal.ok() ? std::string(refusal.message())
      : absl::StrContains(error, "bad_alloc")
          ? "it needs more memory than there is, or than the limit of 4 GiB. Simplify it."
          : Cat(error.substr(0, error.find_last_not_of(".\n") + 1), ". Export it again."));
}

}  // namespace afield
