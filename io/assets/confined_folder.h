#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace afield {

// Reads only within the folder that a level is in. Whatever is read ends up in traces, which get
// passed around, so a stranger's level must not reach other files, by ".." or by a link.
class ConfinedFolder {
 public:
  explicit ConfinedFolder(const std::string& level_path);

  // `path` is from the folder.
  absl::StatusOr<std::string> Read(const std::string& path) const;

 private:
  std::string folder_;  // With links followed, and a slash at the end.
};

}  // namespace afield
