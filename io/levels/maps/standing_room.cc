#include "io/levels/maps/standing_room.h"

#include <algorithm>
#include <vector>

namespace afield {
namespace {

constexpr double kFarthestNudgeM = 2;
constexpr double kNudgeStepM = 0.125;
constexpr double kLongestFallM = 1000;
// The upward part of the normal of the steepest floor, which is about 45 degrees.
constexpr double kSteepestFloor = 0.7;

using Solids = std::vector<const Brush*>;

// Those that come within that distance of the vertical line through the point.
Solids SolidsAround(std::span<const Brush> all, Vec3 point_m, double reach_m) {
  Solids near;
  for (const Brush& solid : all) {
    const Bounds& box = solid.bounds_m;
    if (std::max({box.low.x - point_m.x, point_m.x - box.high.x, box.low.y - point_m.y,
                  point_m.y - box.high.y}) <= reach_m + kNudgeStepM) {
      near.push_back(&solid);
    }
  }
  return near;
}

std::optional<Brush::Entry> FirstEntry(const Solids& solids, Vec3 from_m, Vec3 to_m) {
  std::optional<Brush::Entry> first;
  for (const Brush* solid : solids) {
    const std::optional<Brush::Entry> entry = solid->EntryOf(from_m, to_m);
    if (entry && (!first || entry->fraction < first->fraction)) first = entry;
  }
  return first;
}

std::optional<Vec3> FloorWithRoom(const Solids& solids, Vec3 above_m, Stature stature) {
  const Vec3 below_m = above_m - kUp * kLongestFallM;
  const std::optional<Brush::Entry> hit = FirstEntry(solids, above_m, below_m);
  if (!hit || hit->face == nullptr) return std::nullopt;
  const Brush::Face& floor = *hit->face;
  if (floor.normal.z < kSteepestFloor || IsSky(floor.texture)) return std::nullopt;

  const Vec3 feet_m = above_m - kUp * (floor.HeightOf(above_m) / floor.normal.z);
  // The box begins above the feet, as a capsule's foot is round, so that slopes and kerbs fit.
  const double r = stature.radius_m;
  const Bounds body{feet_m + Vec3{-r, -r, r}, feet_m + Vec3{r, r, stature.height_m}};
  const auto is_in_the_way = [&body](const Brush* solid) { return solid->MayOverlap(body); };
  if (std::any_of(solids.begin(), solids.end(), is_in_the_way)) return std::nullopt;
  return feet_m;
}

}  // namespace

bool IsSky(std::string_view texture) { return texture.starts_with("sky"); }

bool IsOverASolid(std::span<const Brush> solids, Vec3 point_m) {
  return FirstEntry(SolidsAround(solids, point_m, 0), point_m, point_m - kUp * kLongestFallM)
      .has_value();
}

std::optional<Vec3> FindStandingRoom(std::span<const Brush> solids, Vec3 centre_m,
                                     Stature stature) {
  const Solids near = SolidsAround(solids, centre_m, kFarthestNudgeM + stature.radius_m);
  const bool buried = FirstEntry(near, centre_m, centre_m).has_value();
  std::optional<Vec3> best;
  double best_cost = Bounds::kFar;
  const auto consider = [&](Vec3 offset_m) {
    const Vec3 trial_m = centre_m + offset_m;
    const std::optional<Vec3> feet_m = FloorWithRoom(near, trial_m, stature);
    if (!feet_m || (!buried && FirstEntry(near, centre_m, trial_m))) return;
    // A step back onto a ledge is better than a fall from it.
    const double fall_m = std::max(centre_m.z - feet_m->z - 1, 0.0);
    const double cost = Length(offset_m) + fall_m / 2;
    if (cost < best_cost - 1e-6) {
      best = feet_m;
      best_cost = cost;
    }
  };
  for (int ring = 0; ring * kNudgeStepM <= std::min(kFarthestNudgeM, best_cost); ++ring) {
    // Most walls lie along the axes, so those directions are tried first.
    for (const int sixteenths : {0, 4, 8, 12, 2, 6, 10, 14, 1, 3, 5, 7, 9, 11, 13, 15}) {
      if (ring == 0 && sixteenths != 0) break;
      const double angle = kPi * sixteenths / 8;
      const Vec3 aside_m = Vec3{Cos(angle), Sin(angle), 0} * (ring * kNudgeStepM);
      for (const double lift_m : {0.0, 0.5, 1.0}) consider(aside_m + kUp * lift_m);
    }
  }
  return best;
}

std::optional<Vec3> LowestStandingRoom(std::span<const Brush> solids, Stature stature) {
  std::optional<Vec3> lowest;
  for (const Brush& solid : solids) {
    const Vec3 above_m = Horizontal(solid.bounds_m.centre()) + kUp * (solid.bounds_m.high.z + 0.1);
    if (lowest && lowest->z < solid.bounds_m.high.z) continue;
    const Solids near = SolidsAround(solids, above_m, stature.radius_m);
    if (const auto feet_m = FloorWithRoom(near, above_m, stature)) lowest = feet_m;
  }
  return lowest;
}

}  // namespace afield
