// Distances between bodies, and when two that move first meet. Casts, sweeps and touches use these.
#pragma once

#include <optional>

#include "absl/functional/function_ref.h"
#include "core/physics/body.h"
#include "core/physics/separation.h"

namespace afield {

// Whether the bodies, where they are now, come within that distance of each other.
bool AreWithin(const Body& first, const Body& second, double distance_m);

struct Meeting {
  double fraction = 0;  // Of both paths.
  Gap gap{};
};

enum class SweptShape : uint8_t {
  kWhole,
  // Only the balls inside the parts, and only while they move further in. Bodies that already touch
  // can then slide and tumble, but not pass through each other.
  kCore,
};

// When two bodies first overlap, by a little, as both follow their paths.
std::optional<Meeting> FirstMeeting(const Body& first, const Body& second, SweptShape swept);

// A convex shape, a triangle or the ground's plane, that moves along a path.
class Piece {
 public:
  // The shape and the path must outlive it. `reach_m` is as a collider's.
  Piece(const btCollisionShape& shape, const btTransform& body_from_piece, const Path& path,
        double reach_m);
  Piece(const ColliderPart& part, const Path& path)
      : Piece(*part.shape, part.body_from_part, path, part.reach_m) {}

  // Calls `visit` with the pieces of the part that this may come within `distance_m` of.
  void ForPiecesNear(double distance_m, const ColliderPart& part, const Path& path,
                     absl::FunctionRef<void(const Piece&)> visit) const;
  // The solid refers to `transform`.
  Solid At(double fraction, btTransform& transform) const;
  // No point of it goes further along the direction than this, over the whole path.
  double AdvanceAlong(Vec3 direction) const {
    return Dot(path_.shift_m, direction) + Length(Cross(path_.turn_rad, direction)) * reach_m_;
  }
  double swing_m() const { return Length(path_.turn_rad) * reach_m_; }
  const Path& path() const { return path_; }

 private:
  btTransform TransformAt(double fraction) const;

  const btCollisionShape& shape_;
  const TrianglePolytope* triangle_ = nullptr;  // If the shape is a mesh.
  btTransform body_from_piece_;
  btTransform start_;
  const Path& path_;
  double reach_m_;
};

// Calls `visit` with the corners of each triangle of a mesh that it is given to.
template <typename Visitor>
class TriangleVisitor final : public btTriangleCallback {
 public:
  explicit TriangleVisitor(Visitor visit) : visit_(visit) {}

  void processTriangle(btVector3* corners, int /*part*/, int /*index*/) override {
    visit_(FromBullet(corners[0]), FromBullet(corners[1]), FromBullet(corners[2]));
  }

 private:
  Visitor visit_;
};

}  // namespace afield
