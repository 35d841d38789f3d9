// Checks a PLY file before Assimp reads it.
#pragma once

#include <string_view>

#include "absl/status/status.h"

namespace afield {

// Refuses a PLY file that is cut short, where Assimp would hang or make up the missing faces. Any
// other kind of file passes.
absl::Status CheckPly(std::string_view bytes, std::string_view path);

}  // namespace afield
