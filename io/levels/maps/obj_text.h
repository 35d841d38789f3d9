// Knows a Wavefront OBJ file, and checks its text before Assimp reads it.
#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace afield {

bool LooksLikeObj(std::string_view text);

// A Wavefront OBJ file without the indents and trailing comments that Assimp misreads. Refuses a
// broken vertex or face: Assimp gives no line for those, and skips some, which joins every later
// face to the wrong vertices.
absl::StatusOr<std::string> CleanObj(std::string_view text, std::string_view path);

}  // namespace afield
