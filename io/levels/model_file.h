// The models that a level names as its assets.
#pragma once

#include <string>
#include <vector>

#include "core/world/level_assets.h"
#include "io/levels/maps/mesh_folder.h"

namespace afield {

// The triangles of a glTF or OBJ file, in its own axes and units. Each gets one colour, from its
// material, its vertices and the texture at its middle. A damaged file may crash this.
absl::StatusOr<std::vector<AssetTriangle>> ReadModelFile(MeshFolder& folder,
                                                         const std::string& path);

}  // namespace afield
