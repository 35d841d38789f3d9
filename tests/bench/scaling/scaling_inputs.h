// Synthetic inputs of any size, for the scaling benchmark.
#pragma once

#include <string>

namespace afield {

// A table of a head and two swinging hands at 90 Hz, in OpenGL's axes.
std::string DanceTable(int seconds);
// GeoJSON of that many houses, in rows.
std::string TownMap(int buildings);
// An OBJ scan of a furnished room with that much floor.
std::string RoomMesh(double floor_m2);

}  // namespace afield
