// Judges a city against the raw triangles of its scan. It includes nothing of afield's, so that no
// mistake in the product's geometry can be repeated here.
#pragma once

#include <array>
#include <string>
#include <vector>

namespace inspector {

using Xyz = std::array<double, 3>;
using Facet = std::array<Xyz, 3>;

// As `afield city --json` gives it.
struct Piece {
  bool road = false;
  std::string surface{};
  Xyz centre_m{};
  double yaw_deg = 0;
  double height_m = 0;
};

struct Findings {
  // Counts of tiles, or of pairs of them.
  int floating = 0;
  int cutting = 0;
  int overlapping = 0;
  int roadless = 0;
  int extra_networks = 0;  // Beyond one in each region.

  double covered = 0;  // The share of the free floor.
  double widest_gap_m = 0;
  double deepest_bump_m = 0;

  // Empty if every count is zero.
  std::string Faults() const;
};

// The triangles of a y-up OBJ file's text, turned z-up.
std::vector<Facet> FacetsOfObj(const std::string& text);

// A tile floats if any of 25 points of its base is over 3 cm from the scan, and cuts the scan if
// that rises over 2.5 cm into it. Free floor is within 5 cm of `floor_m`, with 10 cm clear above.
// A region is tiles side by side, together with any free floor three tiles wide that joins them.
Findings Inspect(const std::vector<Facet>& scan, double floor_m, double tile_m,
                 const std::vector<Piece>& pieces);

}  // namespace inspector
