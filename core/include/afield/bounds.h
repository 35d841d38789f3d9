// The box around some points, for grids, indices and quick tests of overlap.
#pragma once

#include <algorithm>
#include <limits>
#include <span>

#include "afield/math.h"

namespace afield {

// An axis-aligned box, which starts empty.
struct Bounds {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec3 low{kFar, kFar, kFar};
  Vec3 high{-kFar, -kFar, -kFar};

  static Bounds Around(std::span<const Vec3> points) {
    Bounds bounds;
    for (const Vec3 point : points) bounds.Add(point);
    return bounds;
  }

  bool empty() const { return low.x > high.x; }
  Vec3 centre() const { return (low + high) / 2; }
  Vec3 size() const { return high - low; }

  void Add(Vec3 p) {
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }

  // Whether there is at most `gap` between the boxes. A negative gap asks for that much overlap.
  bool Meets(const Bounds& other, double gap = 0) const {
    return low.x <= other.high.x + gap && other.low.x <= high.x + gap &&
           low.y <= other.high.y + gap && other.low.y <= high.y + gap &&
           low.z <= other.high.z + gap && other.low.z <= high.z + gap;
  }
};

}  // namespace afield
