#include "floor.h"

#include <algorithm>
#include <limits>

#include "afield/a_star.h"
#include "afield/bounds.h"

namespace afield::story {
namespace {

// Geometry between these heights is in the way. A rug is below them, and a lintel above.
constexpr double kAnkleM = 0.1;
constexpr double kCrownM = 1.8;
constexpr double kFloorMarginM = 4;
constexpr size_t kMostCellTests = 50'000'000;

// Seen from above.
double GapToSegment(Vec3 point_m, Vec3 from_m, Vec3 to_m) {
  const Vec3 way_m = Horizontal(to_m - from_m);
  const Vec3 offset_m = Horizontal(point_m - from_m);
  const double squared = Dot(way_m, way_m);
  const double along = squared > 0 ? std::clamp(Dot(offset_m, way_m) / squared, 0.0, 1.0) : 0;
  return Distance(offset_m, way_m * along);
}

// Seen from above, for a convex polygon.
bool IsWithinBodyOf(Vec3 point_m, std::span<const Vec3> polygon_m) {
  size_t to_the_left = 0;
  size_t to_the_right = 0;
  for (size_t i = 0; i < polygon_m.size(); ++i) {
    const Vec3 from_m = polygon_m[i];
    const Vec3 to_m = polygon_m[(i + 1) % polygon_m.size()];
    if (GapToSegment(point_m, from_m, to_m) < Floor::kBodyRadiusM) return true;
    const double side = Cross(to_m - from_m, point_m - from_m).z;
    if (side > 1e-9) ++to_the_left;
    if (side < -1e-9) ++to_the_right;
  }
  return std::max(to_the_left, to_the_right) >= 3 && std::min(to_the_left, to_the_right) == 0;
}

// The part above a height, or with a `side` of -1 the part below it.
std::vector<Vec3> CutAt(std::span<const Vec3> polygon_m, double height_m, double side) {
  std::vector<Vec3> kept_m;
  for (size_t i = 0; i < polygon_m.size(); ++i) {
    const Vec3 from_m = polygon_m[i];
    const Vec3 to_m = polygon_m[(i + 1) % polygon_m.size()];
    const double from_over_m = (from_m.z - height_m) * side;
    const double to_over_m = (to_m.z - height_m) * side;
    if (from_over_m >= 0) kept_m.push_back(from_m);
    if ((from_over_m >= 0) != (to_over_m >= 0)) {
      kept_m.push_back(Lerp(from_m, to_m, from_over_m / (from_over_m - to_over_m)));
    }
  }
  return kept_m;
}

size_t CellsIn(double length_m, size_t most) {
  const auto count = static_cast<size_t>(SaturatingCast(std::max(0.0, length_m / Floor::kCellM)));
  return std::min(count, most);
}

}  // namespace

bool Bystander::Bars(Vec3 from_m, Vec3 to_m) const {
  return Dot(Horizontal(to_m - from_m), feet_m - from_m) > 0 &&
         GapToSegment(feet_m, from_m, to_m) < clearance_m;
}

std::optional<Floor> Floor::Around(std::span<const Vec3> points_m, double height_m,
                                   const Level& level) {
  const Bounds outline = Bounds::Around(points_m);
  const Vec3 size_m = outline.size();
  if (points_m.empty() || std::max(size_m.x, size_m.y) > kWidestM) return std::nullopt;
  Floor floor;
  floor.corner_m_ = Horizontal(outline.low) + Vec3{-kFloorMarginM, -kFloorMarginM, height_m};
  floor.columns_ = CellsIn(size_m.x + 2 * kFloorMarginM, std::numeric_limits<size_t>::max());
  floor.rows_ = CellsIn(size_m.y + 2 * kFloorMarginM, std::numeric_limits<size_t>::max());
  // A blocked rim gives every free cell eight neighbours.
  floor.blocked_.assign(floor.columns_ * floor.rows_, 1);
  for (size_t row = 1; row + 1 < floor.rows_; ++row) {
    std::fill_n(&floor.blocked_[row * floor.columns_ + 1], floor.columns_ - 2, 0);
  }
  size_t tests = 0;
  for (const GeometryChunk& chunk : level.geometry) {
    for (size_t i = 0; i + 2 < chunk.triangles.size(); i += 3) {
      const auto corner_m = [&](size_t n) { return chunk.vertices_m[chunk.triangles[i + n]]; };
      const Vec3 triangle_m[] = {corner_m(0), corner_m(1), corner_m(2)};
      tests += floor.Block(CutAt(CutAt(triangle_m, height_m + kAnkleM, 1), height_m + kCrownM, -1));
      if (tests > kMostCellTests) return std::nullopt;
    }
  }
  return floor;
}

size_t Floor::Block(std::span<const Vec3> polygon_m) {
  if (polygon_m.empty()) return 0;
  const Bounds outline = Bounds::Around(polygon_m);
  const Vec3 low_m = outline.low - corner_m_ - Vec3{1, 1} * kBodyRadiusM;
  const Vec3 high_m = outline.high - corner_m_ + Vec3{1, 1} * (kBodyRadiusM + kCellM);
  const size_t first_column = CellsIn(low_m.x, columns_);
  const size_t end_column = CellsIn(high_m.x, columns_);
  size_t tests = 0;
  for (size_t row = CellsIn(low_m.y, rows_); row < CellsIn(high_m.y, rows_); ++row) {
    for (size_t column = first_column; column < end_column; ++column, ++tests) {
      const size_t cell = row * columns_ + column;
      if (blocked_[cell] == 0 && IsWithinBodyOf(CentreOf(cell), polygon_m)) blocked_[cell] = 1;
    }
  }
  return tests;
}

std::optional<size_t> Floor::CellAt(Vec3 point_m) const {
  const size_t column = CellsIn(point_m.x - corner_m_.x, columns_);
  const size_t row = CellsIn(point_m.y - corner_m_.y, rows_);
  if (column == columns_ || row == rows_) return std::nullopt;
  return row * columns_ + column;
}

Vec3 Floor::CentreOf(size_t cell) const {
  const size_t row = cell / columns_;
  const Vec3 place{static_cast<double>(cell % columns_) + 0.5, static_cast<double>(row) + 0.5};
  return corner_m_ + place * kCellM;
}

bool Floor::IsFree(Vec3 feet_m) const {
  const std::optional<size_t> cell = CellAt(feet_m);
  return cell && blocked_[*cell] == 0;
}

bool Floor::IsFreeWithin(Vec3 point_m, double reach_m) const {
  for (size_t cell = 0; cell < blocked_.size(); ++cell) {
    if (blocked_[cell] == 0 && Length(Horizontal(CentreOf(cell) - point_m)) <= reach_m) return true;
  }
  return false;
}

Floor Floor::ReachedFrom(std::span<const Vec3> starts_m) const {
  Floor reached = *this;
  reached.blocked_.assign(blocked_.size(), 1);
  std::vector<size_t> open;
  for (const Vec3 start_m : starts_m) open.push_back(CellAt(start_m).value_or(0));
  while (!open.empty()) {
    const size_t cell = open.back();
    open.pop_back();
    if (blocked_[cell] != 0 || reached.blocked_[cell] == 0) continue;
    reached.blocked_[cell] = 0;
    open.insert(open.end(), {cell - 1, cell + 1, cell - columns_, cell + columns_});
  }
  return reached;
}

bool Floor::IsClear(Vec3 from_m, Vec3 to_m, std::span<const Bystander> bystanders) const {
  const auto bars = [&](const Bystander& bystander) { return bystander.Bars(from_m, to_m); };
  if (std::any_of(bystanders.begin(), bystanders.end(), bars)) return false;
  const size_t parts = 1 + CellsIn(2 * Distance(from_m, to_m), 2 * (columns_ + rows_));
  for (size_t part = 1; part <= parts; ++part) {
    const double along = static_cast<double>(part) / static_cast<double>(parts);
    if (!IsFree(Lerp(from_m, to_m, along))) return false;
  }
  return true;
}

std::optional<std::vector<Vec3>> Floor::Route(Vec3 from_m, const Destination& destination,
                                              std::span<const Bystander> bystanders) const {
  const std::optional<size_t> start = CellAt(from_m);
  if (!start || blocked_[*start] != 0) return std::nullopt;
  AStar search;
  search.Offer(static_cast<AStar::Node>(*start), AStar::kNone, 0);
  while (const std::optional<AStar::Node> cell = search.Next()) {
    const Vec3 here_m = cell == start ? from_m : CentreOf(*cell);
    if (destination.ReachedAt(here_m)) {
      std::vector<Vec3> way_m;
      for (const size_t back : search.WayTo(*cell)) way_m.push_back(CentreOf(back));
      way_m.pop_back();
      return Straightened(from_m, std::move(way_m), bystanders);
    }
    const auto so_far_m = static_cast<float>(search.CostOf(*cell));
    for (const size_t middle : {*cell - columns_, size_t{*cell}, *cell + columns_}) {
      for (const size_t beside : {middle - 1, middle, middle + 1}) {
        const bool cuts_corner = blocked_[middle] != 0 || blocked_[*cell + beside - middle] != 0;
        const auto next = static_cast<AStar::Node>(beside);
        if (blocked_[next] != 0 || cuts_corner || !search.Improves(next, so_far_m)) continue;
        const Vec3 there_m = CentreOf(next);
        const float length_m = so_far_m + static_cast<float>(Distance(here_m, there_m));
        if (!search.Improves(next, length_m)) continue;
        const auto bars = [&](const Bystander& other) { return other.Bars(here_m, there_m); };
        if (std::any_of(bystanders.begin(), bystanders.end(), bars)) continue;
        search.Offer(next, *cell, length_m, Length(Horizontal(destination.point_m - there_m)));
      }
    }
  }
  return std::nullopt;
}

std::vector<Vec3> Floor::Straightened(Vec3 from_m, std::vector<Vec3> way_m,
                                      std::span<const Bystander> bystanders) const {
  std::vector<Vec3> corners_m;
  while (!way_m.empty()) {
    while (way_m.size() > 1 && IsClear(from_m, way_m[way_m.size() - 2], bystanders)) {
      way_m.pop_back();
    }
    from_m = corners_m.emplace_back(way_m.back());
    way_m.pop_back();
  }
  std::reverse(corners_m.begin(), corners_m.end());
  return corners_m;
}

}  // namespace afield::story
