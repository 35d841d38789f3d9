#include "shapes.h"

#include <algorithm>
#include <utility>

namespace afield::stage {
namespace {

// Physics needs every shard to be a millimetre thick.
constexpr double kThinnestCellM = 0.005;

Vec3 Lower(Vec3 a, Vec3 b) { return {std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)}; }
Vec3 Higher(Vec3 a, Vec3 b) { return -Lower(-a, -b); }
Vec3 Times(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

// From (-1, -1, -1) to (1, 1, 1).
Vec3 CornerOfCube(int corner) {
  const auto side = [corner](int bit) { return (corner & bit) != 0 ? 1.0 : -1.0; };
  return {side(1), side(2), side(4)};
}

Extent Around(const std::vector<Vec3>& points_m) {
  Extent extent{points_m[0], points_m[0]};
  for (const Vec3& point_m : points_m) {
    extent = {Lower(extent.low_m, point_m), Higher(extent.high_m, point_m)};
  }
  return extent;
}

struct Measurer {
  static Extent Centred(Vec3 size_m) { return {size_m / -2, size_m / 2}; }

  Extent operator()(const Box& box) const { return Centred(box.size_m); }
  Extent operator()(const Sphere& ball) const { return Centred(Vec3{2, 2, 2} * ball.radius_m); }
  Extent operator()(const ConvexHull& hull) const { return Around(hull.points_m); }
  Extent operator()(const TriangleMesh& mesh) const { return Around(mesh.vertices_m); }
  template <typename Round>
  Extent operator()(const Round& round) const {
    return Centred({2 * round.radius_m, 2 * round.radius_m, round.height_m});
  }
};

struct Scaler {
  double factor;

  void Each(std::vector<Vec3>& points_m) const {
    for (Vec3& point_m : points_m) point_m = point_m * factor;
  }
  void operator()(Box& box) const { box.size_m = box.size_m * factor; }
  void operator()(Sphere& ball) const { ball.radius_m *= factor; }
  void operator()(ConvexHull& hull) const { Each(hull.points_m); }
  void operator()(TriangleMesh& mesh) const { Each(mesh.vertices_m); }
  template <typename Round>
  void operator()(Round& round) const {
    round.radius_m *= factor;
    round.height_m *= factor;
  }
};

struct Cell {
  Pose body_from_part;
  Extent extent;
};

// Cuts across the longest side, and returns the far piece.
Cell Split(Cell& cell, Random& random) {
  const Vec3 size_m = cell.extent.size_m();
  const double longest_m = std::max({size_m.x, size_m.y, size_m.z});
  const Vec3 axis = size_m.x == longest_m ? kForward : size_m.y == longest_m ? kLeft : kUp;
  const double cut_m = longest_m * random.Uniform(0.35, 0.65);
  Cell far = cell;
  far.extent.low_m += axis * cut_m;
  cell.extent.high_m -= axis * (longest_m - cut_m);
  return far;
}

// A wedge: the cell with an edge cut away, and its corners drawn in unevenly.
Shard ShardIn(const Cell& cell, Random& random) {
  const Vec3 half_m = Higher(cell.extent.size_m(), Vec3{1, 1, 1} * kThinnestCellM) / 2;
  const int64_t cut = random.Integer(0, 3);
  ConvexHull hull;
  for (int corner = 0; corner < 8; ++corner) {
    if (corner % 4 == cut) continue;
    hull.points_m.push_back(Times(CornerOfCube(corner), half_m) * random.Uniform(0.6, 0.9));
  }
  Vec3 centre_m;
  for (const Vec3& point_m : hull.points_m) centre_m += point_m / 6;
  for (Vec3& point_m : hull.points_m) point_m -= centre_m;
  const Vec3 middle_m = Lerp(cell.extent.low_m, cell.extent.high_m, 0.5);
  return {cell.body_from_part * Pose{middle_m + centre_m}, {{std::move(hull)}}};
}

}  // namespace

double Extent::DistanceTo(Vec3 point_m) const {
  return Distance(point_m, Higher(low_m, Lower(high_m, point_m)));
}

Extent ExtentOf(const Shape& shape) {
  std::vector<Vec3> corners_m;
  for (const ShapePart& part : shape) {
    const Extent own = std::visit(Measurer{}, part.primitive);
    const Vec3 middle_m = Lerp(own.low_m, own.high_m, 0.5);
    for (int corner = 0; corner < 8; ++corner) {
      corners_m.push_back(part.body_from_part *
                          (middle_m + Times(CornerOfCube(corner), own.size_m() / 2)));
    }
  }
  return Around(corners_m);
}

Shape Scaled(Shape shape, double factor) {
  for (ShapePart& part : shape) {
    std::visit(Scaler{factor}, part.primitive);
    part.body_from_part.position_m = part.body_from_part.position_m * factor;
  }
  return shape;
}

std::vector<Shard> ShardsOf(const Shape& shape, int count, Random& random) {
  const auto wanted = static_cast<size_t>(std::max(count, 0));
  std::vector<Cell> cells;
  for (const ShapePart& part : shape) {
    if (cells.size() == wanted) break;
    cells.push_back({part.body_from_part, std::visit(Measurer{}, part.primitive)});
  }
  while (cells.size() < wanted) {
    const auto largest = std::max_element(cells.begin(), cells.end(), [](auto& a, auto& b) {
      return Length(a.extent.size_m()) < Length(b.extent.size_m());
    });
    const Cell far = Split(*largest, random);
    cells.push_back(far);
  }
  std::vector<Shard> shards;
  shards.reserve(cells.size());
  for (const Cell& cell : cells) shards.push_back(ShardIn(cell, random));
  return shards;
}

}  // namespace afield::stage
