#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "afield/bodies.h"
#include "core/physics/bullet/api.h"

namespace afield {

struct ColliderPart {
  std::unique_ptr<btStridingMeshInterface> triangles;  // Only for a mesh.
  std::unique_ptr<btCollisionShape> shape;             // Convex, a mesh or the ground's plane.
  btTransform body_from_part = ToBullet(Pose{});
  // A ball inside a convex part, in the body's frame.
  Vec3 core_m{};
  double core_radius_m = 0;
  // How far the surface can move for each radian that the body turns.
  double reach_m = 0;

  const btConvexShape* convex() const {
    return shape->isConvex() ? static_cast<const btConvexShape*>(shape.get()) : nullptr;
  }
};

// A shape in Bullet's terms. It never changes, and refers to the vertices of its meshes, which must
// outlive it.
class Collider {
 public:
  explicit Collider(const Shape& shape);
  Collider(std::span<const Vec3> vertices_m, std::span<const uint32_t> triangles);
  // Everything below z = 0.
  static Collider Ground();

  btCollisionShape* root() const { return compound_ ? compound_.get() : parts_[0].shape.get(); }
  std::span<const ColliderPart> parts() const { return parts_; }
  // The smallest core and the longest reach of any part.
  double core_radius_m() const { return core_radius_m_; }
  double reach_m() const { return reach_m_; }
  // About the body's axes, with the mass spread evenly over the parts' boxes.
  btVector3 Inertia(double mass_kg) const;

 private:
  Collider() = default;

  std::vector<ColliderPart> parts_;
  std::unique_ptr<btCompoundShape> compound_;
  double core_radius_m_ = 0;
  double reach_m_ = 0;
};

}  // namespace afield
