#pragma once

#include <array>
#include <cstddef>

#include "core/physics/bullet/api.h"

namespace afield {

// The part of a convex shape's surface that faces some way: a polygon, a segment or a point.
class Face {
 public:
  // The shape may be a triangle. `direction` is a unit vector, and everything is in the world
  // frame.
  static Face Towards(const btConvexShape& shape, const btTransform& world_from_shape,
                      Vec3 direction);
  static Face Point(Vec3 point_m);

  // What of it lies within the polygon's outline, seen along the polygon's normal.
  Face Within(const Face& polygon) const;
  // Keeps the corners for which the function is true.
  template <typename Predicate>
  void KeepIf(Predicate keep) {
    size_t kept = 0;
    for (size_t i = 0; i < size_; ++i) {
      if (keep(corners_m_[i])) corners_m_[kept++] = corners_m_[i];
    }
    size_ = kept;
  }

  const Vec3* begin() const { return corners_m_.data(); }
  const Vec3* end() const { return begin() + size_; }
  size_t size() const { return size_; }
  // Outward. Zero unless it is a polygon.
  Vec3 normal() const { return normal_; }

 private:
  static constexpr size_t kMostCorners = 12;

  void Add(Vec3 corner_m);
  void AddPolyhedronFace(const btConvexPolyhedron& polyhedron, Vec3 direction, double margin_m);
  void AddRoundFace(const btConvexShape& shape, Vec3 direction);

  // Each edge that clips a polygon can add a corner to it.
  std::array<Vec3, 2 * kMostCorners> corners_m_;
  size_t size_ = 0;
  Vec3 normal_;
};

}  // namespace afield
