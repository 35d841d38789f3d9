#include "io/frontend/models/convex_hull.h"

#include <algorithm>
#include <utility>

namespace afield::frontend {
namespace {

constexpr double kFlatM = 1e-9;

double HeightAbove(const HullFace& face, std::span<const Vec3> points, Vec3 point) {
  const Vec3 corner = points[face[0]];
  return Dot(Normalized(Cross(points[face[1]] - corner, points[face[2]] - corner)), point - corner);
}

template <typename Measure>
size_t Farthest(std::span<const Vec3> points, const Measure& measure) {
  const auto nearer = [&measure](Vec3 a, Vec3 b) { return measure(a) < measure(b); };
  return static_cast<size_t>(std::max_element(points.begin(), points.end(), nearer) -
                             points.begin());
}

// Replaces the faces that the point can see with a fan from it to their rim.
void Enclose(size_t index, std::span<const Vec3> points, std::vector<HullFace>& faces) {
  std::vector<std::pair<size_t, size_t>> rim;
  std::erase_if(faces, [&](const HullFace& face) {
    if (HeightAbove(face, points, points[index]) <= kFlatM) return false;
    for (size_t corner = 0; corner < 3; ++corner) {
      const size_t from = face[corner];
      const size_t to = face[(corner + 1) % 3];
      if (std::erase(rim, std::pair(to, from)) == 0) rim.emplace_back(from, to);
    }
    return true;
  });
  for (const auto& [from, to] : rim) faces.push_back({from, to, index});
}

}  // namespace

std::vector<HullFace> ConvexHullOf(std::span<const Vec3> points) {
  if (points.size() < 4) return {};
  const Vec3 first = points[0];
  const size_t b = Farthest(points, [&](Vec3 p) { return Distance(p, first); });
  const size_t c =
      Farthest(points, [&](Vec3 p) { return Length(Cross(p - first, points[b] - first)); });
  const auto off_plane_m = [&](Vec3 p) { return std::abs(HeightAbove({0, b, c}, points, p)); };
  const size_t d = Farthest(points, off_plane_m);
  if (!(off_plane_m(points[d]) > kFlatM)) return {};
  std::vector<HullFace> faces{{0, b, c}, {0, c, b}};
  Enclose(d, points, faces);
  for (size_t index = 1; index < points.size(); ++index) Enclose(index, points, faces);
  return faces;
}

}  // namespace afield::frontend
