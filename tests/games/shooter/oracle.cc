#include "tests/games/shooter/oracle.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace afield::oracle {
namespace {

// The smaller root of |offset + t * way| = radius, if it is ahead.
std::optional<double> FirstRoot(Vec3 offset, Vec3 way, double radius) {
  const double a = Dot(way, way);
  const double b = Dot(offset, way);
  const double discriminant = b * b - a * (Dot(offset, offset) - radius * radius);
  if (a == 0 || discriminant < 0) return std::nullopt;
  const double t = (-b - std::sqrt(discriminant)) / a;
  return t >= 0 ? std::optional(t) : std::nullopt;
}

template <typename Visit>
void ForEachFace(const Level& level, Vec3 origin_m, Visit visit) {
  for (const GeometryChunk& chunk : level.geometry) {
    const Vec3* vertices = chunk.vertices_m.data();
    const uint32_t* end = chunk.triangles.data() + chunk.triangles.size();
    for (const uint32_t* corner = chunk.triangles.data(); corner != end; corner += 3) {
      visit(vertices[corner[0]] - origin_m, vertices[corner[1]] - origin_m,
            vertices[corner[2]] - origin_m);
    }
  }
}

double OriginToEdge(Vec3 a, Vec3 b) {
  const double length2 = Dot(b - a, b - a);
  return Length(Lerp(a, b, length2 > 0 ? std::clamp(-Dot(a, b - a) / length2, 0.0, 1.0) : 0));
}

}  // namespace

std::optional<double> RayToCapsule(Vec3 from_m, Vec3 direction, const HitCapsule& capsule) {
  const Vec3 axis = Normalized(capsule.to_m - capsule.from_m);
  const Vec3 offset = from_m - capsule.from_m;
  std::optional<double> first =
      FirstRoot(Cross(offset, axis), Cross(direction, axis), capsule.radius_m);
  if (first) {
    const double along = Dot(offset + direction * *first, axis);
    if (along < 0 || along > Distance(capsule.from_m, capsule.to_m)) first.reset();
  }
  for (const Vec3 end_m : {capsule.from_m, capsule.to_m}) {
    const std::optional<double> t = FirstRoot(from_m - end_m, direction, capsule.radius_m);
    if (t && (!first || *t < *first)) first = t;
  }
  return first;
}

std::optional<double> RayToBox(Vec3 from_m, Vec3 direction, Vec3 centre_m, Vec3 size_m) {
  double enter = 0;
  double leave = std::numeric_limits<double>::infinity();
  for (const Vec3 axis : {kForward, kLeft, kUp}) {
    const double near = Dot(centre_m - size_m / 2 - from_m, axis) / Dot(direction, axis);
    const double far = Dot(centre_m + size_m / 2 - from_m, axis) / Dot(direction, axis);
    enter = std::max(enter, std::min(near, far));
    leave = std::min(leave, std::max(near, far));
  }
  return enter <= leave ? std::optional(enter) : std::nullopt;
}

// Van Oosterom and Strackee's formula.
double Enclosure(const Level& level, Vec3 point_m) {
  double half_angles = 0;
  ForEachFace(level, point_m, [&half_angles](Vec3 a, Vec3 b, Vec3 c) {
    const double la = Length(a);
    const double lb = Length(b);
    const double lc = Length(c);
    half_angles += std::atan2(Dot(a, Cross(b, c)),
                              la * lb * lc + Dot(a, b) * lc + Dot(b, c) * la + Dot(c, a) * lb);
  });
  return half_angles / (2 * kPi);
}

double Clearance(const Level& level, Vec3 point_m) {
  double least_m = std::numeric_limits<double>::infinity();
  ForEachFace(level, point_m, [&least_m](Vec3 a, Vec3 b, Vec3 c) {
    const Vec3 normal = Normalized(Cross(b - a, c - a));
    const double plane_m = std::abs(Dot(a, normal));
    if (plane_m >= least_m) return;
    const bool over = Dot(Cross(a, b), normal) > 0 && Dot(Cross(b, c), normal) > 0 &&
                      Dot(Cross(c, a), normal) > 0;
    least_m = over
                  ? plane_m
                  : std::min({least_m, OriginToEdge(a, b), OriginToEdge(b, c), OriginToEdge(c, a)});
  });
  return least_m;
}

}  // namespace afield::oracle
