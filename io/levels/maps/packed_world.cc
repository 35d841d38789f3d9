#include "io/levels/maps/packed_world.h"

#include <algorithm>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/archive.h"
#include "io/formats/decoder.h"
#include "io/formats/words.h"

namespace afield {
namespace {

bool EndsAmong(std::string_view path, std::string_view extensions) {
  return IsAmong(Lowered(path.substr(path.rfind('.') + 1)), extensions);
}

absl::StatusOr<std::string> WorldFileIn(const Unpacker::Contents& contents) {
  if (contents.files.size() == 1) return contents.files.front();
  // Scanning apps put JSON beside their meshes.
  for (const std::string_view extensions :
       {"osm pbf geojson map obj gltf glb ply stl fbx dae 3ds", "json xml shp"}) {
    std::vector<std::string> found = contents.files;
    std::erase_if(found,
                  [extensions](const std::string& file) { return !EndsAmong(file, extensions); });
    if (found.size() == 1) return found.front();
    if (found.empty()) continue;
    return BadInput(contents.packed_path, ": it holds ", found.size(), " maps or meshes, such as ",
                    Excerpt(found[0].substr(contents.root.size() + 1)), " and ",
                    Excerpt(found[1].substr(contents.root.size() + 1)),
                    ". Unpack it, and name one.");
  }
  return BadInput(contents.packed_path,
                  ": none of its files is named as a map or a mesh. Unpack it, and name one.");
}

}  // namespace

bool IsPackedWorld(std::string_view path, std::string_view bytes) {
  return IsPacked(bytes) && !EndsAmong(path, "3mf zae pk3");
}

absl::StatusOr<ImportedWorld> ReadPackedWorld(
    WorldOptions options, uint64_t most_bytes,
    const std::function<absl::StatusOr<ImportedWorld>(const WorldOptions&)>& read) {
  Unpacker unpacker(most_bytes);
  AFIELD_ASSIGN_OR_RETURN(const Unpacker::Contents contents, unpacker.Unpack(options.path));
  AFIELD_ASSIGN_OR_RETURN(options.path, WorldFileIn(contents));
  absl::StatusOr<ImportedWorld> world = read(options);
  if (!world.ok()) return BadInput(contents.Shown(std::string(world.status().message())));
  for (std::string& line : world->changed) line = contents.Shown(line);
  world->input_paths.clear();
  return world;
}

}  // namespace afield
