// Cuts the mesh of a room into the patches in which a scan arrives.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "afield/level.h"

namespace afield {

// Regroups the triangles, unchanged, by the cube that their middles are in, as a headset does. The
// chunks are real, are named "NAME X,Y,Z" after their cubes, and come in layers along `up`, which
// is an axis or its opposite.
std::vector<GeometryChunk> SplitIntoPatches(std::span<const GeometryChunk> chunks, double side,
                                            const std::string& name, Vec3 up = kUp);

}  // namespace afield
