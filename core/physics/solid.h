// One of Bullet's convex shapes at a pose, in the plain terms that closed forms need: a core, which
// is a segment, a polytope, a cylinder or the ground, and a radius around it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/physics/bullet/api.h"
#include "core/physics/lanes.h"

namespace afield {

// A pose as three axes, which turn a vector in half the work of a quaternion.
struct Axes {
  Vec3 x = kForward;
  Vec3 y = kLeft;
  Vec3 z = kUp;
  Vec3 origin_m{};

  static Axes Of(const btTransform& transform) {
    const btMatrix3x3& turn = transform.getBasis();
    return {FromBullet(turn.getColumn(0)), FromBullet(turn.getColumn(1)),
            FromBullet(turn.getColumn(2)), FromBullet(transform.getOrigin())};
  }
  Vec3 Turn(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  Vec3 Unturn(Vec3 v) const { return {Dot(x, v), Dot(y, v), Dot(z, v)}; }
  Vec3 World(Vec3 point_m) const { return origin_m + Turn(point_m); }
  Vec3 Local(Vec3 point_m) const { return Unturn(point_m - origin_m); }
  Axes Local(const Axes& other) const {
    return {Unturn(other.x), Unturn(other.y), Unturn(other.z), Local(other.origin_m)};
  }
};

inline Vec3 Abs(Vec3 v) { return {std::abs(v.x), std::abs(v.y), std::abs(v.z)}; }

inline Vec3 WithSigns(Vec3 v, Vec3 of) {
  return {std::copysign(v.x, of.x), std::copysign(v.y, of.y), std::copysign(v.z, of.z)};
}

// A box, hull or triangle, in its own frame.
struct Polytope {
  struct Side {
    Vec3 normal;
    double offset_m;
    std::span<const Vec3> corners_m;  // Anticlockwise, seen from outside.

    // Whether the point lies straight above or below it.
    bool Covers(Vec3 point_m) const;
  };
  struct Edge {
    Vec3 from_m;
    Vec3 along_m;
    Vec3 left;  // The normals of the two sides that meet here.
    Vec3 right;
    Vec3 outward;  // Between those.
  };

  // The directions of four edges, to rule out four pairs of edges at once.
  struct EdgeLanes {
    Vec3Lanes along;
    Vec3Lanes left;
    Vec3Lanes right;
  };

  Vec3 Furthest(Vec3 direction) const;

  std::span<const Vec3> vertices_m;
  std::span<const Side> sides;  // None for a hull so thin that they collapse.
  std::span<const Edge> edges;
  std::span<const EdgeLanes> edge_lanes;  // None for a triangle.
};

// The convex hull of some points. A box or hull shape has one as its user pointer.
class HullPolytope : public Polytope {
 public:
  explicit HullPolytope(std::span<const Vec3> points_m);
  explicit HullPolytope(Vec3 half_box_m);
  HullPolytope(const HullPolytope&) = delete;
  HullPolytope& operator=(const HullPolytope&) = delete;

 private:
  void Publish();

  std::vector<Vec3> vertices_m_;
  std::vector<Vec3> corners_m_;
  std::vector<Side> sides_;
  std::vector<Edge> edges_;
  std::vector<EdgeLanes> edge_lanes_;
};

class TrianglePolytope : public Polytope {
 public:
  TrianglePolytope(Vec3 a_m, Vec3 b_m, Vec3 c_m);
  TrianglePolytope(const TrianglePolytope&) = delete;
  TrianglePolytope& operator=(const TrianglePolytope&) = delete;

 private:
  std::array<Vec3, 3> corners_m_;
  std::array<Vec3, 3> reversed_m_;
  std::array<Side, 2> sides_;
  std::array<Edge, 3> edges_;
};

// The part of a core's surface that faces some way: a polygon, a segment or a point.
class Face {
 public:
  static constexpr size_t kMostCorners = 12;

  // Clearing the corners would cost more than all else that is done with most faces.
  Face() {}  // NOLINT(modernize-use-equals-default)
  Face(const Face&) = delete;
  Face& operator=(const Face&) = delete;

  void Add(Vec3 corner_m) {
    if (size_ < kRoom) std::construct_at(&corners_m_[size_++], corner_m);
  }
  // Keeps what lies within the polygon's outline, seen along the polygon's normal.
  void ClipTo(const Face& polygon);
  bool Covers(Vec3 point_m) const { return Polytope::Side{normal, 0, corners()}.Covers(point_m); }
  std::span<const Vec3> corners() const { return {corners_m_, size_}; }

  Vec3 normal{};  // Outward. Zero unless it is a polygon, whose corners then go anticlockwise.

 private:
  // Each edge that clips a polygon can add a corner to it.
  static constexpr size_t kRoom = 2 * kMostCorners;

  size_t size_ = 0;
  union {
    Vec3 corners_m_[kRoom];  // NOLINT(modernize-avoid-c-arrays)
  };
};

struct Solid {
  enum class Kind : uint8_t { kRound, kBox, kHull, kTriangle, kCylinder, kGround };

  // The shape is not a triangle, mesh or compound. Both must outlive the solid.
  Solid(const btCollisionShape& source, const btTransform& world_from_shape);
  Solid(const TrianglePolytope& triangle, const btTransform& world_from_mesh)
      : kind(Kind::kTriangle),
        axes(Axes::Of(world_from_mesh)),
        polytope(&triangle),
        transform(&world_from_mesh) {}

  bool ball() const { return kind == Kind::kRound && half_m.z == 0; }
  // These are of the core, in the world frame.
  Vec3 Furthest(Vec3 direction) const;
  // With `inset_m`, a box's face stops that far short of its edges.
  void FindFace(Vec3 direction, Face& face, double inset_m = 0) const;

  Kind kind = Kind::kGround;
  Axes axes;
  Vec3 half_m{};  // Of a box or cylinder. A segment lies along z.
  double radius_m = 0;
  const Polytope* polytope = nullptr;
  const btCollisionShape* shape = nullptr;  // Null for a triangle.
  const btTransform* transform = nullptr;
};

}  // namespace afield
