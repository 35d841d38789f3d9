#include "core/physics/face.h"

#include <algorithm>

namespace afield {
namespace {

// A cylinder or capsule whose axis is closer than this to the direction presents its end.
constexpr double kOnEnd = 0.7;

}  // namespace

Face Face::Point(Vec3 point_m) {
  Face face;
  face.Add(point_m);
  return face;
}

void Face::Add(Vec3 corner_m) {
  if (size_ < corners_m_.size()) corners_m_[size_++] = corner_m;
}

void Face::AddPolyhedronFace(const btConvexPolyhedron& polyhedron, Vec3 direction,
                             double margin_m) {
  const btFace* best = nullptr;
  for (int i = 0; i < polyhedron.m_faces.size(); ++i) {
    const btFace& face = polyhedron.m_faces[i];
    const Vec3 normal{face.m_plane[0], face.m_plane[1], face.m_plane[2]};
    if (best != nullptr && Dot(normal, direction) <= Dot(normal_, direction)) continue;
    best = &face;
    normal_ = normal;
  }
  if (best == nullptr) return;
  const int count = best->m_indices.size();
  const int kept = std::min(count, static_cast<int>(kMostCorners));
  for (int i = 0; i < kept; ++i) {
    Add(FromBullet(polyhedron.m_vertices[best->m_indices[i * count / kept]]) + normal_ * margin_m);
  }
}

void Face::AddRoundFace(const btConvexShape& shape, Vec3 direction) {
  const auto add_towards = [&](Vec3 way) {
    Add(FromBullet(shape.localGetSupportingVertex(ToBullet(way))));
  };
  const bool on_end = std::abs(direction.z) > kOnEnd;
  const int type = shape.getShapeType();
  if (type == CYLINDER_SHAPE_PROXYTYPE && on_end) {
    // The corners turn with the body. Ones that followed the direction would wander with every
    // tremor, and keep it going.
    normal_ = direction.z > 0 ? kUp : -kUp;
    constexpr double kDiagonal = 0.7071067811865476;
    Vec3 rim = kForward;
    for (int corner = 0; corner < 8; ++corner) {
      add_towards(rim + normal_);
      rim = Vec3{rim.x - rim.y, rim.x + rim.y, 0} * kDiagonal;
    }
  } else if (type != SPHERE_SHAPE_PROXYTYPE && !on_end) {
    // Leaning this little finds the ends of the straight side, and hardly moves along a round cap.
    constexpr Vec3 kLean = kUp * 1e-3;
    add_towards(Horizontal(direction) + kLean);
    add_towards(Horizontal(direction) - kLean);
  } else {
    add_towards(direction);
  }
}

Face Face::Towards(const btConvexShape& shape, const btTransform& world_from_shape,
                   Vec3 direction) {
  const Vec3 local = FromBullet(ToBullet(direction) * world_from_shape.getBasis());
  Face face;
  if (shape.getShapeType() == TRIANGLE_SHAPE_PROXYTYPE) {
    for (const btVector3& corner : static_cast<const btTriangleShape&>(shape).m_vertices1) {
      face.Add(FromBullet(corner));
    }
    const Vec3* corners_m = face.begin();
    face.normal_ = Normalized(Cross(corners_m[1] - corners_m[0], corners_m[2] - corners_m[0]));
    if (Dot(face.normal_, local) < 0) face.normal_ = -face.normal_;
  } else if (shape.isPolyhedral()) {
    // A box's corners include its margin, and a hull's do not.
    const double margin_m = shape.getShapeType() == BOX_SHAPE_PROXYTYPE ? 0 : shape.getMargin();
    face.AddPolyhedronFace(
        *static_cast<const btPolyhedralConvexShape&>(shape).getConvexPolyhedron(), local, margin_m);
  } else {
    face.AddRoundFace(shape, local);
  }
  for (size_t i = 0; i < face.size_; ++i) {
    face.corners_m_[i] = FromBullet(world_from_shape(ToBullet(face.corners_m_[i])));
  }
  face.normal_ = FromBullet(world_from_shape.getBasis() * ToBullet(face.normal_));
  return face;
}

// Sutherland and Hodgman's clipping, against each edge in turn.
Face Face::Within(const Face& polygon) const {
  Face clipped = *this;
  for (size_t edge = 0; edge < polygon.size_ && clipped.size_ > 0; ++edge) {
    const Vec3 from_m = polygon.corners_m_[edge];
    Vec3 inward = Cross(polygon.normal_, polygon.corners_m_[(edge + 1) % polygon.size_] - from_m);
    if (Dot(inward, polygon.corners_m_[(edge + 2) % polygon.size_] - from_m) < 0) inward = -inward;
    const auto inside = [&](Vec3 corner_m) { return Dot(corner_m - from_m, inward) >= 0; };
    if (std::all_of(clipped.begin(), clipped.end(), inside)) continue;

    const Face whole = clipped;
    clipped.size_ = 0;
    for (size_t i = 0; i < whole.size_; ++i) {
      const Vec3 a_m = whole.corners_m_[i];
      const Vec3 b_m = whole.corners_m_[(i + 1) % whole.size_];
      if (inside(a_m)) clipped.Add(a_m);
      const bool back_along_segment = whole.size_ == 2 && i == 1;
      if (inside(a_m) == inside(b_m) || back_along_segment) continue;
      clipped.Add(Lerp(a_m, b_m, Dot(a_m - from_m, inward) / Dot(a_m - b_m, inward)));
    }
  }
  return clipped;
}

}  // namespace afield
