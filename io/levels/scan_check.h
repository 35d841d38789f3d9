// Whether a mesh could be a room, the way up and the size that it was taken to be. `level --real`,
// `city` and `import` all ask this.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "afield/level.h"
#include "io/base/warn.h"
#include "io/levels/maps/world_import.h"

namespace afield {

// One way of reading a file, and how the user asks for it.
struct UpChoice {
  Vec3 up;             // An axis of the file, or its opposite.
  std::string option;  // "--up z"
};

struct ScanReading {
  std::string path;
  UpChoice chosen;
  bool up_is_stated = false;       // By the user.
  std::vector<UpChoice> others{};  // At least one.
  double metres_per_unit = 1;
  bool unit_is_stated = false;
  // How the user asks for a unit, given its name ("cm") and length.
  std::string (*unit_option)(std::string_view name, double metres) = nullptr;
};

// For the commands that have --up and --scale.
ScanReading ReadingByUpAndScale(const WorldOptions& options, const MeshFrame& frame);

// Refuses a mesh that is more like a room with other options, and names those. A stated option is
// believed unless the room is plainly on its side or tiny, with a warning if there is doubt. The
// chunks are in the file's own axes and units.
absl::Status CheckScan(std::span<const GeometryChunk> chunks, const ScanReading& reading,
                       const Warn& warn);

}  // namespace afield
