#include "capsules.h"

#include <algorithm>

namespace afield::shooter {
namespace {

// How far along `way` is nearest to `point`, from 0 to 1.
double ShareNearest(Vec3 way, Vec3 point) {
  const double length2 = Dot(way, way);
  return length2 > 0 ? std::clamp(Dot(point, way) / length2, 0.0, 1.0) : 0;
}

}  // namespace

Approach NearestApproach(Vec3 from_m, Vec3 to_m, const HitCapsule& capsule) {
  const Vec3 way = to_m - from_m;
  const Vec3 axis = capsule.to_m - capsule.from_m;
  const Vec3 base = capsule.from_m - from_m;
  // Start where the endless lines are nearest, and let each segment clamp the other in turn.
  const Vec3 across = Cross(way, axis);
  const double across2 = Dot(across, across);
  const double guess =
      across2 > 0 ? std::clamp(Dot(Cross(base, axis), across) / across2, 0.0, 1.0) : 0;
  const Vec3 on_axis = base + axis * ShareNearest(axis, way * guess - base);
  const double share = ShareNearest(way, on_axis);
  return {Distance(way * share, on_axis) - capsule.radius_m, share};
}

// The gap cannot close faster than the capsule's faster end moves against the ball, so it is safe
// to skip ahead by the time that would take.
std::optional<double> FirstTouch(Vec3 from_m, Vec3 to_m, double radius_m, const HitCapsule& before,
                                 const HitCapsule& after) {
  constexpr double kLeastAdvanceM = 0.001;
  constexpr double kLeastAdvance = 1e-7;  // Bounds the work if a tracker reports a wild leap.
  const Vec3 a0 = before.from_m - from_m;
  const Vec3 b0 = before.to_m - from_m;
  const Vec3 a1 = after.from_m - to_m;
  const Vec3 b1 = after.to_m - to_m;
  const double travel_m = std::max({Distance(a0, a1), Distance(b0, b1), kLeastAdvanceM});
  for (double share = 0;;) {
    const Vec3 a = Lerp(a0, a1, share);
    const Vec3 axis = Lerp(b0, b1, share) - a;
    const double gap_m = Length(a + axis * ShareNearest(axis, -a)) - after.radius_m - radius_m;
    if (gap_m <= 0) return share;
    if (share == 1 || !std::isfinite(gap_m + travel_m)) return std::nullopt;
    share =
        std::min(1.0, share + std::max(std::max(gap_m, kLeastAdvanceM) / travel_m, kLeastAdvance));
  }
}

}  // namespace afield::shooter
