#include "core/scan/prism.h"

#include <algorithm>
#include <limits>
#include <utility>

namespace afield::scan {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
constexpr double kProbeSpacingM = 0.025;
// Where a surface ends, what lies this far beyond it is probed at each step along its rim.
constexpr double kBeyondRimM = 0.0005;
constexpr double kRimStepM = 0.005;
constexpr double kOnEdge = 1e-9;
constexpr size_t kUsualPieces = 64;

// Missing if the triangle, with its edges, is not over or under the point.
inline std::optional<double> HeightAt(const std::array<Vec3, 3>& corners_m, double x_m,
                                      double y_m) {
  const auto& [a, b, c] = corners_m;
  const Vec3 point_m{x_m, y_m, 0};
  const Vec3 weights{Cross(b - point_m, c - point_m).z, Cross(c - point_m, a - point_m).z,
                     Cross(a - point_m, b - point_m).z};
  const double sum = weights.x + weights.y + weights.z;
  const double least = sum > 0 ? std::min({weights.x, weights.y, weights.z})
                               : -std::max({weights.x, weights.y, weights.z});
  if (least < -kOnEdge * std::abs(sum) || std::abs(sum) < 1e-12) return std::nullopt;
  return Dot(weights, {a.z, b.z, c.z}) / sum;
}

// The ends of the part of a segment that is over the square.
inline std::optional<std::array<Vec3, 2>> PartOverSquare(Vec3 start_m, Vec3 end_m, double half_m) {
  const Vec3 way_m = end_m - start_m;
  double enters = 0;
  double leaves = 1;
  for (const auto& [at_m, by_m] : {std::pair(start_m.x, way_m.x), std::pair(start_m.y, way_m.y)}) {
    if (by_m == 0) {
      if (std::abs(at_m) > half_m) return std::nullopt;
      continue;
    }
    const double side_m = std::copysign(half_m, by_m);
    enters = std::max(enters, (-side_m - at_m) / by_m);
    leaves = std::min(leaves, (side_m - at_m) / by_m);
  }
  if (enters > leaves) return std::nullopt;
  return std::array{start_m + way_m * enters, start_m + way_m * leaves};
}

// Gives `take` the corners of the part of a triangle that is over the square, which include its
// highest and lowest points. They are on the triangle's edges or over the square's corners.
template <typename Take>
void ForEachCornerOverSquare(const std::array<Vec3, 3>& corners_m, double half_m,
                             const Take& take) {
  for (size_t to = 0, from = 2; to < 3; from = to++) {
    if (const auto ends_m = PartOverSquare(corners_m[from], corners_m[to], half_m)) {
      take(ends_m->front());
      take(ends_m->back());
    }
  }
  for (const double x_m : {-half_m, half_m}) {
    for (const double y_m : {-half_m, half_m}) {
      if (const std::optional<double> height_m = HeightAt(corners_m, x_m, y_m)) {
        take(Vec3{x_m, y_m, *height_m});
      }
    }
  }
}

// The highest surface at each of a lattice of points, which includes the square's corners, the
// middles of its sides and its centre.
class ProbeLattice {
 public:
  explicit ProbeLattice(double half_m)
      : half_(SaturatingCast(std::ceil(half_m / kProbeSpacingM))),
        spacing_m_(half_m / static_cast<double>(half_)),
        heights_m_(static_cast<size_t>((2 * half_ + 1) * (2 * half_ + 1)), -kUnbounded) {}

  void Cover(const std::array<Vec3, 3>& corners_m) {
    const auto& [a, b, c] = corners_m;
    const auto [left_m, right_m] = std::minmax({a.x, b.x, c.x});
    const auto [near_m, far_m] = std::minmax({a.y, b.y, c.y});
    const auto first = [this](double at_m) {
      return std::max(-half_, SaturatingCast(std::ceil(at_m / spacing_m_ - kOnEdge)));
    };
    const int64_t first_x = first(left_m);
    const int64_t last_x = -first(-right_m);
    const int64_t last_y = -first(-far_m);
    for (int64_t y = first(near_m); y <= last_y; ++y) {
      for (int64_t x = first_x; x <= last_x; ++x) {
        const std::optional<double> height_m = HeightAt(
            corners_m, static_cast<double>(x) * spacing_m_, static_cast<double>(y) * spacing_m_);
        double& top_m = heights_m_[static_cast<size_t>((y + half_) * (2 * half_ + 1) + x + half_)];
        top_m = std::max(top_m, height_m.value_or(top_m));
      }
    }
  }

  double lowest_m() const { return *std::min_element(heights_m_.begin(), heights_m_.end()); }

 private:
  int64_t half_;  // Points on each side of the middle.
  double spacing_m_;
  std::vector<double> heights_m_;
};

// The edges of some triangles that, seen from above, have none of them on their other side. Every
// hole and every step down to another layer lies along these.
class SurfaceRims {
 public:
  explicit SurfaceRims(double half_m) : half_m_(half_m) {}

  void Add(std::array<Vec3, 3> corners_m) {
    const double turn = Cross(corners_m[1] - corners_m[0], corners_m[2] - corners_m[0]).z;
    if (turn == 0) return;
    if (turn < 0) std::swap(corners_m[1], corners_m[2]);
    for (size_t to = 0, from = 2; to < 3; from = to++) {
      const Vec3& a = corners_m[from];
      const Vec3& b = corners_m[to];
      if (std::min(a.x, b.x) > half_m_ || std::max(a.x, b.x) < -half_m_ ||
          std::min(a.y, b.y) > half_m_ || std::max(a.y, b.y) < -half_m_) {
        continue;
      }
      edges_.push_back({a.x, a.y, a.z, b.x, b.y, b.z});
    }
  }

  // Gives `take` points in the square that are just beyond the rims, until it returns false.
  template <typename Take>
  void ForEachPointBeyond(const Take& take) {
    std::sort(edges_.begin(), edges_.end());
    for (const auto& [ax, ay, az, bx, by, bz] : edges_) {
      if (std::binary_search(edges_.begin(), edges_.end(), Edge{bx, by, bz, ax, ay, az})) continue;
      const auto ends_m = PartOverSquare({ax, ay, 0}, {bx, by, 0}, half_m_);
      if (!ends_m) continue;
      const Vec3 start_m = ends_m->front() + Normalized(Vec3{by - ay, ax - bx, 0}) * kBeyondRimM;
      const Vec3 way_m = ends_m->back() - ends_m->front();
      const int64_t steps = 1 + SaturatingCast(Length(way_m) / kRimStepM);
      for (int64_t step = 0; step <= steps; ++step) {
        const Vec3 at_m =
            start_m + way_m * (static_cast<double>(step) / static_cast<double>(steps));
        if (!take(std::clamp(at_m.x, -half_m_, half_m_), std::clamp(at_m.y, -half_m_, half_m_))) {
          return;
        }
      }
    }
  }

 private:
  using Edge = std::array<double, 6>;  // Its start and its end, with its triangle on the left.

  double half_m_;
  std::vector<Edge> edges_;
};

}  // namespace

Prism::Prism(const TriangleIndex& index, const Pose& world_from_square, double size_m,
             double from_m, double to_m)
    : world_from_square_(world_from_square), half_m_(size_m / 2) {
  const Vec3 x = world_from_square.orientation * kForward;
  const Vec3 y = world_from_square.orientation * kLeft;
  const Vec3 z = world_from_square.orientation * kUp;
  Extent box = Extent::Around(world_from_square.position_m + z * from_m);
  for (const double depth_m : {from_m, to_m}) {
    for (const Vec3 corner : {x + y, x - y, y - x, -x - y}) {
      box.Add(world_from_square.position_m + corner * half_m_ + z * depth_m);
    }
  }
  const auto local = [&](Vec3 point_m) {
    const Vec3 offset_m = point_m - world_from_square.position_m;
    return Vec3{Dot(offset_m, x), Dot(offset_m, y), Dot(offset_m, z)};
  };
  // A prism that lies askew fills little of its box.
  const auto may_reach = [&](const Extent& extent) {
    constexpr double kRoundingM = 1e-6;
    const Vec3 half_m = (extent.high_m - extent.low_m) / 2;
    const Vec3 offset_m = extent.low_m + half_m - world_from_square.position_m;
    const auto gap_m = [&](Vec3 axis) {
      return std::abs(Dot(offset_m, axis)) -
             Dot(half_m, {std::abs(axis.x), std::abs(axis.y), std::abs(axis.z)});
    };
    return std::max(gap_m(x), gap_m(y)) <= half_m_ + kRoundingM;
  };
  pieces_.reserve(kUsualPieces);
  index.ForEachIn(box, may_reach, [&](const Facet& facet) {
    Add({local(facet.corners_m[0]), local(facet.corners_m[1]), local(facet.corners_m[2])});
  });
}

void Prism::Add(const std::array<Vec3, 3>& corners_m) {
  Extent extent = Extent::Around(corners_m[0]);
  extent.Add(corners_m[1]);
  extent.Add(corners_m[2]);
  const auto& [low, high] = extent;
  if (std::max({low.x, low.y, -high.x, -high.y}) > half_m_) return;
  if (std::max({-low.x, -low.y, high.x, high.y}) <= half_m_) {
    pieces_.push_back({corners_m, low.z, high.z});
    return;
  }
  Piece piece{corners_m, kUnbounded, -kUnbounded};
  ForEachCornerOverSquare(corners_m, half_m_, [&piece](Vec3 point_m) {
    piece.low_m = std::min(piece.low_m, point_m.z);
    piece.high_m = std::max(piece.high_m, point_m.z);
  });
  if (piece.low_m <= piece.high_m) pieces_.push_back(piece);
}

int64_t Prism::CountProbes() const {
  const int64_t side = 2 * SaturatingCast(std::ceil(half_m_ / kProbeSpacingM)) + 1;
  return side * side;
}

void Prism::TurnOver() {
  world_from_square_.orientation = world_from_square_.orientation * Quat{0, 1, 0, 0};
  for (Piece& piece : pieces_) {
    for (Vec3& corner_m : piece.corners_m) corner_m = {-corner_m.x, corner_m.y, -corner_m.z};
    piece = {piece.corners_m, -piece.high_m, -piece.low_m};
  }
}

std::vector<Clearing> Prism::Clearings(double least_m) const {
  // The spans that the pieces fill, from the lowest. There are few, however many pieces.
  std::vector<std::pair<double, double>> spans;
  for (const Piece& piece : pieces_) {
    const auto first = std::find_if(spans.begin(), spans.end(), [&](const auto& span) {
      return piece.low_m - span.second < least_m;
    });
    const auto end = std::find_if(
        first, spans.end(), [&](const auto& span) { return span.first - piece.high_m >= least_m; });
    if (first == end) {
      spans.insert(first, {piece.low_m, piece.high_m});
    } else {
      *first = {std::min(first->first, piece.low_m), std::max((end - 1)->second, piece.high_m)};
      spans.erase(first + 1, end);
    }
  }
  std::vector<Clearing> clearings;
  for (const auto& [low_m, high_m] : spans) {
    if (!clearings.empty()) clearings.back().to_m = low_m;
    clearings.push_back({high_m, kUnbounded});
  }
  return clearings;
}

std::optional<double> Prism::RestIn(const Clearing& clearing, double tolerance_m) const {
  const double deepest_m = clearing.from_m - 2 * tolerance_m;
  const auto bears = [&](const Piece& piece) {
    return piece.high_m >= deepest_m && piece.high_m <= clearing.from_m;
  };
  ProbeLattice probes(half_m_);
  for (const Piece& piece : pieces_) {
    if (bears(piece)) probes.Cover(piece.corners_m);
  }
  double lowest_m = std::min(probes.lowest_m(), clearing.from_m - tolerance_m);
  // A crevice can pass between the probes, so the bottom of each dip is probed too.
  const auto probe = [&](Vec3 point_m) {
    double top_m = point_m.z;
    for (const Piece& piece : pieces_) {
      if (top_m >= lowest_m) return;
      if (!bears(piece)) continue;
      top_m = std::max(top_m, HeightAt(piece.corners_m, point_m.x, point_m.y).value_or(top_m));
    }
    lowest_m = std::min(lowest_m, top_m);
  };
  for (const Piece& piece : pieces_) {
    if (lowest_m >= deepest_m && piece.low_m < lowest_m && bears(piece)) {
      ForEachCornerOverSquare(piece.corners_m, half_m_, probe);
    }
  }
  if (lowest_m < deepest_m) return std::nullopt;
  // So can a crack, or the tip of a hole.
  SurfaceRims rims(half_m_);
  for (const Piece& piece : pieces_) {
    if (bears(piece)) rims.Add(piece.corners_m);
  }
  rims.ForEachPointBeyond([&](double x_m, double y_m) {
    probe({x_m, y_m, -kUnbounded});
    return lowest_m >= deepest_m;
  });
  if (lowest_m < deepest_m) return std::nullopt;
  // On top of every bump if that leaves no wide gap, and otherwise sunk into them.
  return std::min(clearing.from_m, lowest_m + tolerance_m);
}

}  // namespace afield::scan
