#include <algorithm>

#include "afield/figure.h"
#include "io/frontend/models/convex_hull.h"

namespace afield::frontend {
namespace {

std::array<float, 3> FloatsOf(Vec3 v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

// A unit vector, square to the forward axis of `frame`.
Vec3 Around(const Quat& frame, double turns) {
  return frame * Vec3{0, std::cos(2 * kPi * turns), std::sin(2 * kPi * turns)};
}

}  // namespace

std::array<uint8_t, 4> BytesOf(const Colour& colour) {
  const auto byte = [](double part) {
    return static_cast<uint8_t>(part > 0 ? std::lround(std::min(part, 1.0) * 255) : 0);
  };
  return {byte(colour.red), byte(colour.green), byte(colour.blue), byte(colour.alpha)};
}

void Mesh::Add(Vec3 position, Vec3 normal, const Paint& paint) {
  const auto byte = [](bool on) { return static_cast<uint8_t>(on ? 255 : 0); };
  vertices_.push_back({FloatsOf(position),
                       FloatsOf(normal),
                       BytesOf(paint.colour),
                       {byte(paint.tinted), byte(paint.glows), byte(paint.windows), 0}});
  reach_ = std::max(reach_, Length(position));
}

Mesh& Mesh::Triangle(Vec3 a, Vec3 b, Vec3 c, const Paint& paint) {
  const Vec3 normal = Cross(b - a, c - a);
  if (!(Length(normal) > 1e-14)) return *this;
  for (const Vec3 corner : {a, b, c}) Add(corner, Normalized(normal), paint);
  return *this;
}

void Mesh::Append(const Mesh& other) {
  vertices_.insert(vertices_.end(), other.vertices_.begin(), other.vertices_.end());
  reach_ = std::max(reach_, other.reach_);
}

Mesh& Mesh::Edge(Vec3 a, Vec3 b, const Paint& paint) {
  for (const Vec3 end : {a, b}) Add(end, kUp, paint);
  return *this;
}

void Mesh::Face(const std::array<Vec3, 4>& corners, Vec3 inside, const Paint& paint) {
  auto [a, b, c, d] = corners;
  if (Dot(Cross(c - a, d - b), a - inside) < 0) std::swap(b, d);
  Triangle(a, b, c, paint).Triangle(a, c, d, paint);
}

Mesh& Mesh::Box(Vec3 centre, Vec3 size, const Paint& paint, const Quat& turn) {
  const std::array halves{turn * kForward * (size.x / 2), turn * kLeft * (size.y / 2),
                          turn * kUp * (size.z / 2)};
  for (size_t axis = 0; axis < 3; ++axis) {
    const Vec3 u = halves[(axis + 1) % 3];
    const Vec3 v = halves[(axis + 2) % 3];
    for (const Vec3 middle : {centre + halves[axis], centre - halves[axis]}) {
      Face({middle + u + v, middle + u - v, middle - u - v, middle - u + v}, centre, paint);
    }
  }
  return *this;
}

Mesh& Mesh::Taper(Vec3 from, Vec3 to, double from_radius, double to_radius, const Paint& paint,
                  int sides) {
  const Quat frame = Quat::Facing(to - from);
  const Vec3 inside = Lerp(from, to, 0.5);
  for (int side = 0; side < sides; ++side) {
    const Vec3 p = Around(frame, (side + 0.5) / sides);
    const Vec3 q = Around(frame, (side + 1.5) / sides);
    const Vec3 from_p = from + p * from_radius;
    const Vec3 from_q = from + q * from_radius;
    const Vec3 to_p = to + p * to_radius;
    const Vec3 to_q = to + q * to_radius;
    Face({from_p, from_q, to_q, to_p}, inside, paint);
    Face({from, from_p, from_q, from}, inside, paint);
    Face({to, to_p, to_q, to}, inside, paint);
  }
  return *this;
}

Mesh& Mesh::Egg(Vec3 centre, Vec3 radii, const Paint& paint, int rings) {
  const auto at = [&](int ring, int side) {
    const double down = kPi * ring / rings;
    const double round = kPi * (side + 0.5) / rings;
    return centre + Vec3{radii.x * std::sin(down) * std::cos(round),
                         radii.y * std::sin(down) * std::sin(round), radii.z * std::cos(down)};
  };
  for (int ring = 0; ring < rings; ++ring) {
    for (int side = 0; side < 2 * rings; ++side) {
      Face({at(ring, side), at(ring, side + 1), at(ring + 1, side + 1), at(ring + 1, side)}, centre,
           paint);
    }
  }
  return *this;
}

Mesh& Mesh::Ring(Vec3 centre, Vec3 axis, double radius, double thickness, const Paint& paint) {
  constexpr double kPieces = 12;
  const Quat frame = Quat::Facing(axis);
  for (int piece = 0; piece < kPieces; ++piece) {
    Rod(centre + Around(frame, (piece - 0.06) / kPieces) * radius,
        centre + Around(frame, (piece + 1.06) / kPieces) * radius, thickness / 2, paint, 4);
  }
  return *this;
}

Mesh& Mesh::Hull(std::span<const Vec3> points, const Paint& paint) {
  for (const auto& [a, b, c] : ConvexHullOf(points))
    Triangle(points[a], points[b], points[c], paint);
  return *this;
}

}  // namespace afield::frontend
