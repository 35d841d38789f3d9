#include "core/physics/gap.h"

#include <algorithm>

namespace afield {
namespace {

// Some of Bullet's detectors report only shapes that overlap, so a sweep goes in by this much.
constexpr double kSweepDepthM = 0.0005;
// A core that goes in by less than this in a step is only sliding past.
constexpr double kGrazeM = 1e-4;
// Spin makes a sweep's steps short. This many are always enough to use it up.
constexpr double kMostSpinSteps = 40;

// A convex shape, or the ground's plane, that moves with a body.
struct Piece {
  const btCollisionShape& shape;
  btTransform body_from_piece;
  const Path& path;
  double reach_m = 0;

  const btConvexShape& convex() const { return static_cast<const btConvexShape&>(shape); }
  btTransform At(double fraction) const { return ToBullet(path.At(fraction)) * body_from_piece; }
  double swing_m() const { return Length(path.turn_rad) * reach_m; }
};

Piece PieceOf(const ColliderPart& part, const Path& path) {
  return {*part.shape, part.body_from_part, path, part.reach_m};
}

// Calls `visit` with the pieces of `part` that `mover` may come within `distance_m` of.
template <typename Visitor>
void ForPiecesNear(const Piece& mover, double distance_m, const ColliderPart& part,
                   const Path& path, Visitor visit) {
  const Piece whole = PieceOf(part, path);
  if (!part.triangles) return visit(whole);
  btVector3 low;
  btVector3 high;
  btVector3 end_low;
  btVector3 end_high;
  mover.shape.getAabb(whole.At(0).inverseTimes(mover.At(0)), low, high);
  mover.shape.getAabb(whole.At(1).inverseTimes(mover.At(1)), end_low, end_high);
  low.setMin(end_low);
  high.setMax(end_high);
  const btVector3 slack = btVector3(1, 1, 1) * (distance_m + mover.swing_m() + whole.swing_m());
  TriangleVisitor triangles([&](const btTriangleShape& triangle) {
    visit(Piece{triangle, part.body_from_part, path, part.reach_m});
  });
  static_cast<const btConcaveShape&>(*part.shape)
      .processAllTriangles(&triangles, low - slack, high + slack);
}

// Conservative advancement: no step is longer than the gap allows, whatever the spins do.
std::optional<Meeting> Advance(const Piece& first, const Piece& second, SweptShape swept,
                               double until) {
  const Vec3 shift_m = first.path.shift_m - second.path.shift_m;
  const double swing_m = first.swing_m() + second.swing_m();
  const double depth_m = std::max(kSweepDepthM, swing_m / kMostSpinSteps);
  double fraction = 0;
  while (fraction <= until) {
    const Gap gap =
        GapBetween(first.convex(), first.At(fraction), second.shape, second.At(fraction));
    const double closing_m = -Dot(shift_m, gap.normal);
    if (gap.distance_m <= 0) {
      const bool grazes = swept == SweptShape::kCore && closing_m < kGrazeM;
      return grazes ? std::nullopt : std::optional(Meeting{fraction, gap});
    }
    if (!(closing_m + swing_m > 0)) break;
    fraction += (gap.distance_m + depth_m) / (closing_m + swing_m);
  }
  return std::nullopt;
}

// Sweeps one convex part against a part of any kind.
std::optional<Meeting> MeetPart(const ColliderPart& part, const Path& path,
                                const ColliderPart& other, const Path& other_path, SweptShape swept,
                                double until) {
  const btSphereShape core(part.core_radius_m / 2);
  const Piece mover = swept == SweptShape::kWhole
                          ? PieceOf(part, path)
                          : Piece{core, ToBullet(Pose{part.core_m}), path, Length(part.core_m)};
  std::optional<Meeting> first;
  ForPiecesNear(mover, 0, other, other_path, [&](const Piece& piece) {
    const auto meeting = Advance(mover, piece, swept, first ? first->fraction : until);
    if (meeting) first = meeting;
  });
  return first;
}

}  // namespace

Gap GapBetween(const btConvexShape& first, const btTransform& world_from_first,
               const btCollisionShape& second, const btTransform& world_from_second) {
  const Vec3 second_m = FromBullet(world_from_second.getOrigin());
  if (second.getShapeType() == STATIC_PLANE_PROXYTYPE) {
    const btVector3 down = -world_from_first.getBasis()[2];
    const Vec3 lowest_m = FromBullet(world_from_first(first.localGetSupportingVertex(down)));
    return {lowest_m.z - second_m.z, {lowest_m.x, lowest_m.y, second_m.z}, kUp};
  }
  btVoronoiSimplexSolver simplex;
  btGjkEpaPenetrationDepthSolver penetration;
  btGjkPairDetector detector(&first, static_cast<const btConvexShape*>(&second), &simplex,
                             &penetration);
  btGjkPairDetector::ClosestPointInput input;
  input.m_transformA = world_from_first;
  input.m_transformB = world_from_second;
  btPointCollector closest;
  detector.getClosestPoints(input, closest, nullptr);
  if (closest.m_hasResult) {
    return {closest.m_distance, FromBullet(closest.m_pointInWorld),
            FromBullet(closest.m_normalOnBInWorld)};
  }
  // There is no direction to find when the shapes' middles coincide.
  return {-first.getMargin() - second.getMargin(), FromBullet(world_from_first.getOrigin()), kUp};
}

bool AreWithin(const Body& first, const Body& second, double distance_m) {
  const Path first_path{first.pose};
  const Path second_path{second.pose};
  bool within = false;
  const auto check = [&](const Piece& piece, const ColliderPart& other, const Path& other_path) {
    ForPiecesNear(piece, distance_m, other, other_path, [&](const Piece& near) {
      within =
          within ||
          GapBetween(piece.convex(), piece.At(0), near.shape, near.At(0)).distance_m <= distance_m;
    });
  };
  for (const ColliderPart& a : first.collider->parts()) {
    for (const ColliderPart& b : second.collider->parts()) {
      if (a.convex()) {
        check(PieceOf(a, first_path), b, second_path);
      } else if (b.convex()) {
        check(PieceOf(b, second_path), a, first_path);
      }
      if (within) return true;
    }
  }
  return false;
}

std::optional<Meeting> FirstMeeting(const Body& first, const Body& second, SweptShape swept) {
  std::optional<Meeting> earliest;
  for (const ColliderPart& a : first.collider->parts()) {
    for (const ColliderPart& b : second.collider->parts()) {
      const double until = earliest ? earliest->fraction : 1;
      // The thicker part has the more useful core. A mesh or plane has none.
      if (a.convex() && a.core_radius_m >= b.core_radius_m) {
        if (auto met = MeetPart(a, first.path, b, second.path, swept, until)) earliest = met;
      } else if (b.convex()) {
        if (auto met = MeetPart(b, second.path, a, first.path, swept, until)) {
          earliest = Meeting{met->fraction, met->gap.Reversed()};
        }
      }
    }
  }
  return earliest;
}

}  // namespace afield
