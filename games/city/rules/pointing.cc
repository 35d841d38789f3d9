#include "pointing.h"

#include <algorithm>
#include <optional>

namespace afield::city {
namespace {

// How far along a ray it enters the box.
std::optional<double> EntryM(const LotBox& box, Vec3 from_m, Vec3 way) {
  double enters_m = 0;
  double leaves_m = std::numeric_limits<double>::infinity();
  for (const auto axis : {&Vec3::x, &Vec3::y, &Vec3::z}) {
    const double low_m = box.low_m.*axis - from_m.*axis;
    const double high_m = box.high_m.*axis - from_m.*axis;
    if (way.*axis == 0) {
      if (low_m > 0 || high_m < 0) return std::nullopt;
      continue;
    }
    enters_m = std::max(enters_m, std::min(low_m / way.*axis, high_m / way.*axis));
    leaves_m = std::min(leaves_m, std::max(low_m / way.*axis, high_m / way.*axis));
  }
  return enters_m <= leaves_m ? std::optional(enters_m) : std::nullopt;
}

}  // namespace

Role PointerOf(const World& world, int player) {
  for (const char* part : {"gun", "hand"}) {
    Role role{player, part};
    const TrackedPose pose = world.PoseAt(role, world.now());
    if (pose.tracked() && pose.has_orientation) return role;
  }
  return {.player = player};
}

Pointed PointedAt(const World& world, const Land& land, const Role& role, Time when) {
  const TrackedPose tracked = world.PoseAt(role, when);
  const Vec3 from_m = tracked.world_from_body.position_m;
  if (!tracked.tracked()) return {.from_m = from_m, .to_m = from_m};
  const CityRules& rules = land.rules();
  const Vec3 way = tracked.world_from_body.orientation * kForward;
  const std::optional<CastHit> hit = world.FirstHit(
      {.from_m = from_m, .to_m = from_m + way * rules.reach_m, .filter = kBlocksSight});
  const double clear_m = hit ? hit->distance_m : rules.reach_m;

  // A bump of the scan may stand a little above a tile's base.
  std::pair<double, LotId> nearest{clear_m + 2 * Room::kToleranceM, kNoLot};
  const Vec3 local_from_m = land.InGrid(from_m);
  const Vec3 local_way = land.InGrid(from_m + way) - local_from_m;
  const auto meet = [&](GridCell cell) {
    for (const LotId id : land.LotsOver(cell)) {
      const double height_m = std::max(land.HeightOf(id), kRoadHeightTiles * rules.tile_m);
      const std::optional<double> entry_m =
          EntryM(land.BoxOf(land[id].plot, height_m), local_from_m, local_way);
      if (entry_m) nearest = std::min(nearest, {*entry_m, id});
    }
  };
  // A stride is shorter than a cell, so it passes through no others than these.
  const double stride_m = rules.tile_m / 2;
  GridCell last = land.grid().CellAt(from_m);
  meet(last);
  for (int strides = 1; (strides - 1) * stride_m < nearest.first; ++strides) {
    const GridCell cell = land.grid().CellAt(from_m + way * (strides * stride_m));
    if (cell == last) continue;
    meet(cell);
    if (cell.x != last.x && cell.y != last.y) {
      meet({cell.x, last.y});
      meet({last.x, cell.y});
    }
    last = cell;
  }
  return {nearest.second, from_m,
          from_m + way * (nearest.second == kNoLot ? clear_m : nearest.first)};
}

}  // namespace afield::city
