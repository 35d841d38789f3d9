// Reads a mesh file as the scan of a room.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/level.h"
#include "io/levels/maps/world_import.h"

namespace afield {

inline constexpr double kPatchSideM = 2;

// In the file's own axes and units.
struct RawMesh {
  std::string format;  // "Wavefront Object"
  UpAxis usual_up = UpAxis::kY;
  std::vector<GeometryChunk> chunks{};
  std::vector<std::string> input_paths{};
};

absl::StatusOr<RawMesh> ReadRawMesh(const std::string& path);

struct ScanFile {
  std::string format;  // What the file was taken to be.
  // Real, in metres with z up, and each a couple of metres across with a name of its own.
  std::vector<GeometryChunk> chunks;
  std::vector<std::string> warnings;
  std::vector<std::string> input_paths;  // Every file that was read.
};

// `up` and `scale_m` are --up and --scale, with the defaults of `afield level`. A scan that has no
// floor, or that they plainly do not suit, is refused with a message that names the option.
absl::StatusOr<ScanFile> ReadScanFile(const std::string& path, std::optional<UpAxis> up = {},
                                      std::optional<double> scale_m = {});

}  // namespace afield
