// A level from a mesh: a model of a place, or the scan of a real one.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "io/levels/maps/level_draft.h"
#include "io/levels/maps/world_import.h"

namespace afield {

// The triangles of any file that Assimp reads, turned z-up and scaled but not moved. `frame` gets
// the file's own axis and unit, whatever the options say.
absl::StatusOr<LevelDraft> MeshLevel(std::string_view bytes, const WorldOptions& options,
                                     MeshFrame& frame);
// The same for a Wavefront OBJ file, whose `text` is UTF-8 with lines that end in a line feed.
absl::StatusOr<LevelDraft> ObjLevel(std::string_view text, const WorldOptions& options,
                                    MeshFrame& frame);

}  // namespace afield
