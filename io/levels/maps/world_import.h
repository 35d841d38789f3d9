// Makes a level from a Quake map, OpenStreetMap or GeoJSON buildings, or a mesh; or gives
// a level a new anchor.
// docs/levels.md says what becomes of each.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/geodesy.h"
#include "afield/level_making.h"
#include "afield/value.h"

namespace afield {

// One field for each option of `afield level`. An option that the file's format has no use for is
// an error.
struct WorldOptions {
  std::string path;
  // --up y|z. A mesh's default is y, but z for STL and PLY, and FBX's own; a Quake map is always
  // z-up.
  std::optional<UpAxis> up{};
  // --scale M: metres to one of the file's units. 1/32 for a Quake map, and 1 for a mesh but FBX.
  std::optional<double> scale_m{};
  // --anchor LAT,LON: the place on Earth of the level's origin. Buildings stay where they stand,
  // and play begins on the open ground nearest to it.
  std::optional<Geodetic> anchor{};
  // --here: the level has no place on Earth, and is laid at the place and heading where a run
  // starts.
  bool here = false;
  // --real: a mesh is a scan of the real world, so AR does not draw it. It is checked as a room.
  bool real = false;
  // --seed N, and --NOUNs N for each of the game's stocks: how the open ground among buildings is
  // stocked. By default the numbers follow its area.
  uint64_t seed = 1;
  std::map<std::string, int> counts{};  // By noun.
  Stocking stocking{};                  // Of the game that the level is for.
  // --boundary FILE: GeoJSON with the outline of the ground to play on, and any features to add.
  std::string boundary_path{};
};

// What a mesh's file states, or what its format usually has.
struct MeshFrame {
  std::string format;  // "Wavefront Object"
  UpAxis up = UpAxis::kY;
  double metres_per_unit = 1;
};

struct ImportedWorld {
  Value level;
  std::string format;  // What the file was taken to be, such as "Quake map (Valve 220)".
  int64_t triangles = 0;
  int64_t buildings = 0;
  // A line for each kind of thing that was left out, with how many there are and where.
  std::vector<std::string> unsupported;
  // The same for what was replaced, moved or assumed.
  std::vector<std::string> changed;
  std::vector<std::string> input_paths{};  // Every file that was read, none to be overwritten.
  std::optional<MeshFrame> mesh{};
  Rings open_ground_m{};  // Of a map of real ground.
};

// Refuses a value of --scale that is no unit.
absl::Status CheckScale(std::optional<double> scale_m);

// How many of a level's entities are of the stock's classes.
int64_t CountOf(const Stock& stock, const Value& level);

// Recognises the format by content. An error names the file and, where it can, the line.
absl::StatusOr<ImportedWorld> ImportWorld(const WorldOptions& options);

}  // namespace afield
