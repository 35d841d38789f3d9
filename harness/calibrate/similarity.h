// The fit behind a tracker's calibration: the scale, turn and shift between measured points and
// surveyed ones.
#pragma once

#include <array>
#include <span>

#include "afield/math.h"

namespace afield {

// Scales a point, and then places it.
struct Similarity {
  double scale = 1;
  Pose pose{};

  Vec3 operator()(Vec3 point) const { return pose * (point * scale); }
};

// The one that takes each of `from` nearest to its partner, by least squares. It never mirrors.
// The points must not all be on one line.
Similarity FitSimilarity(std::span<const Vec3> from, std::span<const Vec3> to);

// The root mean square distance of points from their centre along each of their principal axes,
// longest first. The second is zero for a line, and the third for a plane.
std::array<double, 3> SpreadOf(std::span<const Vec3> points);

}  // namespace afield
