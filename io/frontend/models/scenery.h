#pragma once

#include <optional>

#include "afield/level.h"
#include "io/frontend/models/mesh.h"

namespace afield::frontend {

// A level's geometry, merged by how it is drawn, so that any number of chunks take a few calls.
struct Scenery {
  Scenery() = default;
  explicit Scenery(const Level& level);

  Mesh solid;
  Mesh glass;  // Solid, but seen through. It has both sides.
  Mesh real;
  Mesh real_edges;  // Lines, along borders and creases.
  Mesh ground;      // Level, about the origin, and as wide as the eye can see.
  std::optional<double> ground_m;
};

}  // namespace afield::frontend
