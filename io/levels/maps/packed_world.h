// A map or a mesh that is compressed, or in an archive with the files that it names.
#pragma once

#include <functional>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/levels/maps/world_import.h"

namespace afield {

// Some formats of mesh are zips that their own readers unpack.
bool IsPackedWorld(std::string_view path, std::string_view bytes);

// Unpacks it, and has `read` import the one map or mesh in it. Errors are in terms of the archive.
absl::StatusOr<ImportedWorld> ReadPackedWorld(
    WorldOptions options, uint64_t most_bytes,
    const std::function<absl::StatusOr<ImportedWorld>(const WorldOptions&)>& read);

}  // namespace afield
