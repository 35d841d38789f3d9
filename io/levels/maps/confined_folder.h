#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace afield {

// Reads only within the folder that a level or a mesh is in. Whatever is read ends up in traces,
// which get passed around, so a stranger's file must not reach others, by ".." or by a link.
class ConfinedFolder {
 public:
  // `owner_kind` is for errors: "level".
  ConfinedFolder(const std::string& owner_path, std::string owner_kind);

  // `path` is from the folder.
  absl::StatusOr<std::string> Read(const std::string& path) const;
  // Every file that has been read.
  const std::vector<std::string>& input_paths() const { return input_paths_; }

 private:
  std::string folder_;  // With links followed, and a slash at the end.
  std::string owner_kind_;
  mutable std::vector<std::string> input_paths_;
};

}  // namespace afield
