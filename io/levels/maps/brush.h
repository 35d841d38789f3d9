// The convex solids of which Quake's maps are made.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "afield/bounds.h"
#include "afield/math.h"
#include "io/levels/maps/quake_map.h"

namespace afield {

// A closed convex solid, in metres: every point that is behind all of its faces.
struct Brush {
  struct Face {
    Vec3 normal{};  // Outward.
    double offset_m = 0;
    std::string texture{};
    std::vector<Vec3> corners_m{};  // Anticlockwise seen from outside.

    double HeightOf(Vec3 point_m) const { return Dot(normal, point_m) - offset_m; }
  };
  struct Entry {
    double fraction = 0;         // Of the way along the segment.
    const Face* face = nullptr;  // Null if the segment starts inside.
  };

  // Null if the planes enclose nothing, or leave a side open. Ignores a plane that is repeated, is
  // given by three points in a line, or cuts nothing.
  static std::optional<Brush> FromPlanes(const QuakeBrush& planes, double metres_per_unit);
  // Its faces have no corners.
  static Brush FromBox(const Bounds& box_m);

  // Where a segment first meets it.
  std::optional<Entry> EntryOf(Vec3 from_m, Vec3 to_m) const;
  // Never wrongly false. Beside a slanted edge it can be wrongly true.
  bool MayOverlap(const Bounds& box_m) const;
  bool IsBox() const;

  std::vector<Face> faces;
  Bounds bounds_m;
};

}  // namespace afield
