#include "core/physics/gap.h"

#include <algorithm>

#include "core/physics/contact_points.h"

namespace afield {
namespace {

// A sweep goes in by up to this much, so that it ends.
constexpr double kSweepDepthM = 0.0005;
// A core that goes in by less than this in a step is only sliding past.
constexpr double kGrazeM = 1e-4;
// Any direction that shows two shapes this far apart is good enough to advance along.
constexpr double kClearM = 0.01;
// Spin makes a sweep's steps short. This many are always enough to use it up.
constexpr double kMostSpinSteps = 40;

// Conservative advancement: no step is longer than the gap allows, whatever the spins do.
std::optional<Meeting> Advance(const Piece& first, const Piece& second, SweptShape swept,
                               double until) {
  const double depth_m =
      std::max(kSweepDepthM, (first.swing_m() + second.swing_m()) / kMostSpinSteps);
  btTransform of_first;
  btTransform of_second;
  for (double fraction = 0; fraction <= until;) {
    const Solid a = first.At(fraction, of_first);
    const Solid b = second.At(fraction, of_second);
    const Separation gap = Separate(a, b, kClearM);
    if (gap.distance_m <= 0) {
      const Vec3 arm_m = a.axes.origin_m - first.path().At(fraction).position_m;
      const Vec3 shift_m = first.path().shift_m + Cross(first.path().turn_rad, arm_m);
      const double closing_m = Dot(second.path().shift_m - shift_m, gap.normal);
      if (swept == SweptShape::kCore && closing_m < kGrazeM) break;
      return Meeting{fraction, MiddleOfContact(a, b, gap)};
    }
    const double closing_m = first.AdvanceAlong(-gap.normal) + second.AdvanceAlong(gap.normal);
    if (!(closing_m > 0)) break;
    fraction += (gap.distance_m + depth_m) / closing_m;
  }
  return std::nullopt;
}

// Sweeps one convex part against a part of any kind.
std::optional<Meeting> MeetPart(const ColliderPart& part, const Path& path,
                                const ColliderPart& other, const Path& other_path, SweptShape swept,
                                double until) {
  const btSphereShape core(part.core_radius_m / 2);
  const Piece mover = swept == SweptShape::kWhole
                          ? Piece(part, path)
                          : Piece{core, ToBullet(Pose{part.core_m}), path, Length(part.core_m)};
  std::optional<Meeting> first;
  mover.ForPiecesNear(0, other, other_path, [&](const Piece& piece) {
    if (first && first->fraction == 0) return;
    const auto meeting = Advance(mover, piece, swept, first ? first->fraction : until);
    if (meeting) first = meeting;
  });
  return first;
}

}  // namespace

Piece::Piece(const btCollisionShape& shape, const btTransform& body_from_piece, const Path& path,
             double reach_m)
    : shape_(shape),
      body_from_piece_(body_from_piece),
      start_(ToBullet(path.start) * body_from_piece),
      path_(path),
      reach_m_(reach_m) {}

btTransform Piece::TransformAt(double fraction) const {
  if (fraction > 0 && path_.turn_rad != Vec3{})
    return ToBullet(path_.At(fraction)) * body_from_piece_;
  return btTransform(start_.getBasis(), start_.getOrigin() + ToBullet(path_.shift_m * fraction));
}

Solid Piece::At(double fraction, btTransform& transform) const {
  transform = TransformAt(fraction);
  return triangle_ ? Solid(*triangle_, transform) : Solid(shape_, transform);
}

void Piece::ForPiecesNear(double distance_m, const ColliderPart& part, const Path& path,
                          absl::FunctionRef<void(const Piece&)> visit) const {
  Piece piece(part, path);
  if (!part.triangles) return visit(piece);
  const auto bounds_at = [&](double fraction) {
    return Aabb::Of(shape_, piece.TransformAt(fraction).inverseTimes(TransformAt(fraction)));
  };
  const double stray_m = swing_m() * std::min(Length(path_.turn_rad) / 4, 0.5) + piece.swing_m();
  const Aabb bounds = bounds_at(0).With(bounds_at(1)).Grown(distance_m + stray_m);
  TriangleVisitor triangles([&](Vec3 a_m, Vec3 b_m, Vec3 c_m) {
    const TrianglePolytope triangle(a_m, b_m, c_m);
    if (triangle.sides.empty()) return;
    piece.triangle_ = &triangle;
    visit(piece);
  });
  static_cast<const btConcaveShape&>(*part.shape)
      .processAllTriangles(&triangles, ToBullet(bounds.low_m), ToBullet(bounds.high_m));
}

bool AreWithin(const Body& first, const Body& second, double distance_m) {
  const Path first_path{first.pose};
  const Path second_path{second.pose};
  bool within = false;
  const auto check = [&](const Piece& piece, const ColliderPart& other, const Path& other_path) {
    piece.ForPiecesNear(distance_m, other, other_path, [&](const Piece& near) {
      if (within) return;
      btTransform of_piece;
      btTransform of_near;
      const Solid a = piece.At(0, of_piece);
      const Solid b = near.At(0, of_near);
      const Separation gap = Separate(a, b, distance_m);
      within = gap.distance_m <= distance_m &&
               (gap.exact || gap.distance_m <= 0 || ExactGap(a, b).distance_m <= distance_m);
    });
  };
  for (const ColliderPart& a : first.collider->parts()) {
    for (const ColliderPart& b : second.collider->parts()) {
      if (a.convex()) {
        check(Piece(a, first_path), b, second_path);
      } else if (b.convex()) {
        check(Piece(b, second_path), a, first_path);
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
