#include "core/scan/prism.h"

#include <algorithm>
#include <limits>

namespace afield::scan {
namespace {

constexpr double kUnbounded = std::numeric_limits<double>::infinity();
// A hole is noticed if it takes in one of a lattice of points this far apart.
constexpr double kProbeSpacingM = 0.025;

// Four cuts leave a triangle seven corners at most, and rounding may add a few.
struct Outline {
  std::array<Vec3, 16> corners_m;
  size_t size = 0;

  // Keeps what has x <= half_m, and turns that by a right angle to bring the next side round.
  Outline CutAndTurned(double half_m) const {
    Outline kept;
    const auto keep = [&kept](Vec3 p) { kept.corners_m[kept.size++] = {p.y, -p.x, p.z}; };
    for (size_t to = 0, from = size - 1; to < size; from = to++) {
      const Vec3 a = corners_m[from];
      const Vec3 b = corners_m[to];
      if ((a.x > half_m) != (b.x > half_m)) keep(Lerp(a, b, (half_m - a.x) / (b.x - a.x)));
      if (b.x <= half_m) keep(b);
    }
    return kept;
  }
};

// The highest surface at each of a lattice of points, which includes the square's corners, the
// middles of its sides and its centre.
class ProbeLattice {
 public:
  explicit ProbeLattice(double half_m)
      : half_(SaturatingCast(std::ceil(half_m / kProbeSpacingM))),
        spacing_m_(half_m / static_cast<double>(half_)),
        heights_m_(static_cast<size_t>((2 * half_ + 1) * (2 * half_ + 1)), -kUnbounded) {}

  void Cover(const std::array<Vec3, 3>& corners_m) {
    constexpr double kEdge = 1e-9;
    const auto& [a, b, c] = corners_m;
    const double twice_m2 = Cross(b - a, c - a).z;
    if (std::abs(twice_m2) < 1e-12) return;
    const auto [left_m, right_m] = std::minmax({a.x, b.x, c.x});
    const auto [near_m, far_m] = std::minmax({a.y, b.y, c.y});
    const auto first = [this](double at_m) {
      return std::max(-half_, SaturatingCast(std::ceil(at_m / spacing_m_ - kEdge)));
    };
    const int64_t first_x = first(left_m);
    const int64_t last_x = -first(-right_m);
    const int64_t last_y = -first(-far_m);
    for (int64_t y = first(near_m); y <= last_y; ++y) {
      for (int64_t x = first_x; x <= last_x; ++x) {
        const Vec3 offset_m = Vec3{static_cast<double>(x), static_cast<double>(y)} * spacing_m_ - a;
        const double of_b = Cross(offset_m, c - a).z / twice_m2;
        const double of_c = Cross(b - a, offset_m).z / twice_m2;
        if (of_b < -kEdge || of_c < -kEdge || of_b + of_c > 1 + kEdge) continue;
        double& height_m =
            heights_m_[static_cast<size_t>((y + half_) * (2 * half_ + 1) + x + half_)];
        height_m = std::max(height_m, a.z + of_b * (b.z - a.z) + of_c * (c.z - a.z));
      }
    }
  }

  double lowest_m() const { return *std::min_element(heights_m_.begin(), heights_m_.end()); }

 private:
  int64_t half_;  // Points on each side of the middle.
  double spacing_m_;
  std::vector<double> heights_m_;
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
  index.ForEachIn(box, [&](const Facet& facet) {
    Add({local(facet.corners_m[0]), local(facet.corners_m[1]), local(facet.corners_m[2])});
  });
  SortPieces();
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
  Outline outline{{corners_m[0], corners_m[1], corners_m[2]}, 3};
  for (int side = 0; side < 4; ++side) outline = outline.CutAndTurned(half_m_);
  if (outline.size == 0) return;
  Piece piece{corners_m, kUnbounded, -kUnbounded};
  for (const Vec3& corner_m : std::span(outline.corners_m).first(outline.size)) {
    piece.low_m = std::min(piece.low_m, corner_m.z);
    piece.high_m = std::max(piece.high_m, corner_m.z);
  }
  pieces_.push_back(piece);
}

// Ties may fall either way, since only minima and maxima are taken of the pieces.
void Prism::SortPieces() {
  std::sort(pieces_.begin(), pieces_.end(),
            [](const Piece& a, const Piece& b) { return a.low_m < b.low_m; });
}

void Prism::TurnOver() {
  world_from_square_.orientation = world_from_square_.orientation * Quat{1, 0, 0, 0};
  for (Piece& piece : pieces_) {
    for (Vec3& corner_m : piece.corners_m) corner_m = {corner_m.x, -corner_m.y, -corner_m.z};
    piece = {piece.corners_m, -piece.high_m, -piece.low_m};
  }
  SortPieces();
}

std::vector<Clearing> Prism::Clearings(double least_m) const {
  std::vector<Clearing> clearings;
  if (pieces_.empty()) return clearings;
  double top_m = pieces_.front().high_m;
  for (const Piece& piece : pieces_) {
    if (piece.low_m - top_m >= least_m) clearings.push_back({top_m, piece.low_m});
    top_m = std::max(top_m, piece.high_m);
  }
  clearings.push_back({top_m, kUnbounded});
  return clearings;
}

std::optional<double> Prism::RestIn(const Clearing& clearing, double tolerance_m) const {
  const double deepest_m = clearing.from_m - 2 * tolerance_m;
  ProbeLattice probes(half_m_);
  for (const Piece& piece : pieces_) {
    if (piece.low_m > clearing.from_m) break;
    if (piece.high_m >= deepest_m) probes.Cover(piece.corners_m);
  }
  const double lowest_m = probes.lowest_m();
  if (lowest_m < deepest_m) return std::nullopt;
  // On top of every bump if that leaves no wide gap, and otherwise sunk into them.
  return std::min(clearing.from_m, lowest_m + tolerance_m);
}

}  // namespace afield::scan
