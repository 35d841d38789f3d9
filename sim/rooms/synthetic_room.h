// Made-up scans of rooms whose true shape is known, for tests and benchmarks.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "afield/level.h"

namespace afield {

struct SyntheticRoomOptions {
  uint64_t seed = 1;
  Vec3 size_m{5, 4, 2.6};
  bool l_shaped = false;  // Without the quarter in which x and y are both positive.
  // Of the middle of the floor. Only the yaw of the orientation is meant to be used.
  Pose world_from_room{};
  int furniture = 4;  // Tables on legs and closed cabinets by turns, as many as there is room for.
  double edge_m = 0.12;  // Of the triangles.
  double patch_m = 1.5;  // The side of the cubes that divide the triangles into chunks.

  // What is wrong with real scans.
  double noise_m = 0;  // The standard deviation of each coordinate.
  int holes = 0;       // Round, 10 to 50 cm across, and every other one in the floor.
  int fragments = 0;   // Scraps of surface in the air, beyond the walls and under the floor.
  int open_walls = 0;  // How many walls are missing.
  bool ceiling = true;
  bool mixed_winding = false;
};

// In the room's frame.
struct SyntheticFurniture {
  Vec3 low_m;
  Vec3 high_m;
  bool closed = false;  // A cabinet, with floor scanned inside it, and not a table.
};

struct SyntheticRoom {
  std::vector<GeometryChunk> chunks;  // Real, and each with a name of its own.
  std::vector<SyntheticFurniture> furniture;
};

SyntheticRoom MakeSyntheticRoom(const SyntheticRoomOptions& options);

// A room of any size, shape, yaw and floor height, with every kind of flaw in some measure.
SyntheticRoomOptions RoughRoomOptions(uint64_t seed);

// The text of an OBJ file with one object for each chunk.
std::string ObjText(const std::vector<GeometryChunk>& chunks, bool y_up = true,
                    double units_per_m = 1);

}  // namespace afield
