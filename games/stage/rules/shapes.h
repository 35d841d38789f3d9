// Measuring, scaling and breaking shapes.
#pragma once

#include <vector>

#include "afield/bodies.h"
#include "afield/random.h"

namespace afield::stage {

// A box along the axes of a body or part.
struct Extent {
  Vec3 low_m{};
  Vec3 high_m{};

  Vec3 size_m() const { return high_m - low_m; }
  double volume_m3() const { return size_m().x * size_m().y * size_m().z; }
  // Zero inside.
  double DistanceTo(Vec3 point_m) const;
};

Extent ExtentOf(const Shape& shape);

// About the origin.
Shape Scaled(Shape shape, double factor);

struct Shard {
  Pose body_from_shard{};
  Shape shape{};
};

// Exactly `count` pieces, each in a cell of its own within one of the shape's parts.
std::vector<Shard> ShardsOf(const Shape& shape, int count, Random& random);

}  // namespace afield::stage
