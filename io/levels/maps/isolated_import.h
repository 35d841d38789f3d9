// Keeps a mesh reader's crash from being the program's.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/levels/maps/world_import.h"

namespace afield {

// Runs an import in a child process, because some damaged meshes make Assimp crash or hang. The
// time that it is allowed grows with the file's size. Counts are not carried back.
absl::StatusOr<ImportedWorld> ImportInIsolation(
    const std::function<absl::StatusOr<ImportedWorld>()>& import, std::string_view path,
    uint64_t file_bytes);

}  // namespace afield
