// The triangles over and under one square of a scanned room. TileFinder asks it whether a tile can
// rest there, and with how much headroom.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "core/scan/triangle_index.h"

namespace afield::scan {

// A stretch of a prism's z that no triangle enters.
struct Clearing {
  double from_m = 0;  // The top of what is under it.
  double to_m = 0;    // Infinite if nothing that the prism holds is over it.
};

// The part of a scan that lies over and under a square, in the square's frame.
class Prism {
 public:
  // Holds at least what lies between the two depths along the square's z.
  Prism(const TriangleIndex& index, const Pose& world_from_square, double size_m, double from_m,
        double to_m);

  const Pose& world_from_square() const { return world_from_square_; }
  int64_t CountTriangles() const { return std::ssize(pieces_); }
  // The points of the lattice that RestIn tries.
  int64_t CountProbes() const;
  // Half a turn about y, to look at the same triangles from the other side.
  void TurnOver();

  // Those that are at least this long, from the lowest.
  std::vector<Clearing> Clearings(double least_m) const;
  // The z at which the square is within the tolerance of the clearing's bottom everywhere. Missing
  // if that is too rough, or has a hole or an edge.
  std::optional<double> RestIn(const Clearing& clearing, double tolerance_m) const;

 private:
  struct Piece {
    std::array<Vec3, 3> corners_m;  // Of the whole triangle.
    double low_m;                   // Of the part of it that is over the square.
    double high_m;
  };

  void Add(const std::array<Vec3, 3>& corners_m);

  Pose world_from_square_;
  double half_m_;
  std::vector<Piece> pieces_;
};

}  // namespace afield::scan
