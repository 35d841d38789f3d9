#include "io/levels/maps/brush.h"

#include <algorithm>

namespace afield {
namespace {

// In map units. No editor's grid reaches a quarter as far as the sheet.
constexpr double kSheetReach = 1 << 22;
constexpr double kOnPlane = 1e-4;

// A square on the plane, so large that a corner of it survives only where the brush is open.
std::vector<Vec3> SheetOn(const Brush::Face& plane) {
  const Vec3 n = plane.normal;
  const Vec3 u = Normalized(Cross(std::abs(n.z) < 0.9 ? kUp : kForward, n)) * kSheetReach;
  const Vec3 v = Cross(n, u);
  const Vec3 centre = n * plane.offset_m;
  return {centre - u - v, centre + u - v, centre + u + v, centre - u + v};
}

std::vector<Vec3> PartBehind(const Brush::Face& plane, const std::vector<Vec3>& polygon) {
  std::vector<Vec3> kept;
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 from = polygon[i];
    const Vec3 to = polygon[(i + 1) % polygon.size()];
    const double a = plane.HeightOf(from);
    const double b = plane.HeightOf(to);
    if (a <= kOnPlane) kept.push_back(from);
    if (std::min(a, b) < -kOnPlane && std::max(a, b) > kOnPlane) {
      kept.push_back(Lerp(from, to, a / (a - b)));
    }
  }
  return kept;
}

std::vector<Brush::Face> DistinctPlanes(const QuakeBrush& brush) {
  std::vector<Brush::Face> planes;
  for (const QuakeFace& face : brush.faces) {
    const auto& [p0, p1, p2] = face.points;
    const Vec3 normal = Normalized(Cross(p0 - p1, p2 - p1));
    const double offset = Dot(normal, p1);
    const auto same = [&](const Brush::Face& other) {
      return Distance(other.normal, normal) < 1e-8 && std::abs(other.offset_m - offset) < kOnPlane;
    };
    if (normal != Vec3{} && std::none_of(planes.begin(), planes.end(), same)) {
      planes.push_back({normal, offset, face.texture});
    }
  }
  return planes;
}

}  // namespace

std::optional<Brush> Brush::FromPlanes(const QuakeBrush& planes, double metres_per_unit) {
  const std::vector<Face> sides = DistinctPlanes(planes);
  Brush brush;
  for (const Face& side : sides) {
    Face face = side;
    face.corners_m = SheetOn(side);
    for (const Face& other : sides) {
      if (&other != &side) face.corners_m = PartBehind(other, face.corners_m);
    }
    if (face.corners_m.size() < 3) continue;
    face.offset_m *= metres_per_unit;
    for (Vec3& corner : face.corners_m) {
      if (Length(corner) > kSheetReach / 2) return std::nullopt;
      corner = corner * metres_per_unit;
      brush.bounds_m.Add(corner);
    }
    brush.faces.push_back(std::move(face));
  }
  if (brush.faces.size() < 4) return std::nullopt;
  return brush;
}

Brush Brush::FromBox(const Bounds& box_m) {
  Brush brush{{}, box_m};
  for (const Vec3 axis : {kForward, kLeft, kUp}) {
    brush.faces.push_back({axis, Dot(axis, box_m.high)});
    brush.faces.push_back({-axis, -Dot(axis, box_m.low)});
  }
  return brush;
}

std::optional<Brush::Entry> Brush::EntryOf(Vec3 from_m, Vec3 to_m) const {
  Bounds path;
  path.Add(from_m);
  path.Add(to_m);
  if (!bounds_m.Meets(path, 1e-6)) return std::nullopt;
  Entry entry;
  double leaves = 1;
  for (const Face& face : faces) {
    // A hair's breadth more, so that nothing slips through the seam between two brushes.
    const double a = face.HeightOf(from_m) - 1e-7;
    const double b = face.HeightOf(to_m) - 1e-7;
    if (a > 0 && b > 0) return std::nullopt;
    if (a > 0 && a / (a - b) >= entry.fraction) entry = {a / (a - b), &face};
    if (b > 0) leaves = std::min(leaves, a / (a - b));
  }
  return entry.fraction <= leaves ? std::optional(entry) : std::nullopt;
}

bool Brush::MayOverlap(const Bounds& box_m) const {
  constexpr double kGrazeM = 1e-4;
  const Vec3 half = box_m.size() / 2;
  const auto reaches_behind = [&](const Face& face) {
    const Vec3 n = face.normal;
    const double reach = Dot({std::abs(n.x), std::abs(n.y), std::abs(n.z)}, half);
    return face.HeightOf(box_m.centre()) < reach - kGrazeM;
  };
  return bounds_m.Meets(box_m, -kGrazeM) && std::all_of(faces.begin(), faces.end(), reaches_behind);
}

bool Brush::IsBox() const {
  return std::all_of(faces.begin(), faces.end(), [](const Face& face) {
    return std::abs(face.normal.x) + std::abs(face.normal.y) + std::abs(face.normal.z) < 1 + 1e-9;
  });
}

}  // namespace afield
