// Makes a level stand alone, by taking into it the models that it names.
#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/host/documents.h"

namespace afield {

// Replaces each of the level's assets that names a model's file by that model's triangles, so that
// the level stands alone. A level that did not itself come from a file is left as it is. Returns
// the paths of the files that were read.
absl::StatusOr<std::vector<std::string>> ResolveAssetFiles(Document& level);

}  // namespace afield
