#include "open_floor.h"

#include <algorithm>
#include <set>

#include "afield/room.h"

namespace afield::shooter {
namespace {

// Neighbouring footprints overlap, so nothing is thin enough to stand between two.
constexpr double kKnotSpacingM = 0.2;
constexpr double kFootprintM = 0.3;
constexpr double kStoopingM = 1.5;
// Some 100 square metres.
constexpr size_t kMostSpots = 2500;
// One may lean over a table, or stand where the floor was not scanned.
constexpr int64_t kKnotsToLookAround = 7;

}  // namespace

const std::optional<Vec3>& OpenFloor::SpotAt(const World& world, Knot knot) {
  const auto [entry, fresh] = spots_.try_emplace(knot);
  if (!fresh) return entry->second;
  const Room& room = world.room();
  const Vec3 at_m{static_cast<double>(knot.first) * kKnotSpacingM,
                  static_cast<double>(knot.second) * kKnotSpacingM, room.floor_m().value_or(0)};
  const std::optional<TilePlace> place = room.Fit({{at_m}, kFootprintM, kStoopingM});
  if (place && place->surface == RoomSurface::kFloor) {
    entry->second = place->world_from_tile.position_m;
  }
  return entry->second;
}

std::optional<OpenFloor::Knot> OpenFloor::KnotUnder(const World& world, Vec3 head_m) {
  const auto knot_at = [](double at_m) {
    return SaturatingCast(std::round(std::clamp(at_m, -1e9, 1e9) / kKnotSpacingM));
  };
  std::set<std::pair<int64_t, Knot>> by_distance;
  for (int64_t x = -kKnotsToLookAround; x <= kKnotsToLookAround; ++x) {
    for (int64_t y = -kKnotsToLookAround; y <= kKnotsToLookAround; ++y) {
      by_distance.insert({x * x + y * y, {knot_at(head_m.x) + x, knot_at(head_m.y) + y}});
    }
  }
  for (const auto& [unused, knot] : by_distance) {
    const std::optional<Vec3>& spot_m = SpotAt(world, knot);
    if (spot_m && !world.FirstHit({.from_m = head_m,
                                   .to_m = *spot_m + kUp * (kStoopingM - 0.1),
                                   .filter = kBlocksSight})) {
      return knot;
    }
  }
  return std::nullopt;
}

std::vector<Vec3> OpenFloor::ReachableFrom(const World& world, Vec3 head_m) {
  if (spots_.size() > 100 * kMostSpots) Forget();
  std::vector<Vec3> reached_m;
  const std::optional<Knot> start = KnotUnder(world, head_m);
  if (!start) return reached_m;
  std::vector<Knot> queue = {*start};
  std::set<Knot> seen = {*start};
  for (size_t next = 0; next < queue.size() && reached_m.size() < kMostSpots; ++next) {
    const auto [x, y] = queue[next];
    const std::optional<Vec3>& spot_m = SpotAt(world, {x, y});
    if (!spot_m) continue;
    reached_m.push_back(*spot_m);
    for (const Knot& beside : {Knot{x + 1, y}, Knot{x - 1, y}, Knot{x, y + 1}, Knot{x, y - 1}}) {
      if (seen.insert(beside).second) queue.push_back(beside);
    }
  }
  return reached_m;
}

}  // namespace afield::shooter
