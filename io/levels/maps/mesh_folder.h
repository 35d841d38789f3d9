// The one way in to Assimp, for the meshes of levels, scans and models. It reads only within the
// folder that a level or a mesh is in. Whatever is read ends up in traces, which get passed around,
// so a stranger's file must not reach others, by ".." or by a link.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

struct aiScene;

namespace afield {

class MeshFolder {
 public:
  // `owner_kind` is for errors: "level".
  MeshFolder(const std::string& owner_path, std::string owner_kind);

  // `path` is from the folder.
  absl::StatusOr<std::string> Read(const std::string& path);
  // The triangles of `bytes`, which Assimp knows by the extension of `path`, and errors by
  // `origin`. `steps` are Assimp's further aiPostProcessSteps. A damaged file may crash this.
  absl::StatusOr<std::unique_ptr<aiScene>> ReadScene(const std::string& path, std::string bytes,
                                                     const std::string& origin, unsigned steps = 0);

  std::vector<std::string> input_paths;  // Every file that has been read.
  absl::Status refusal;                  // Of the first file that a scene had to do without.

 private:
  std::string folder_;  // With links followed, and a slash at the end.
  std::string owner_kind_;
};

}  // namespace afield
