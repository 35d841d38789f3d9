#include "walking_reach.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace afield {
namespace {

constexpr Walker kExplorer{.half_width_m = 0.3, .drop_m = 6};
constexpr double kLatticeM = 0.5;
// Over a hectare, which bounds the search of an endless ground.
constexpr size_t kMostFootholds = 60'000;

Level SolidsOf(const LevelDraft& level) {
  Level solids;
  solids.ground_m = level.ground_m;
  solids.geometry = level.geometry;
  return solids;
}

std::array<double, 3> FootholdKey(Vec3 feet_m) {
  return {feet_m.x, feet_m.y, std::floor(feet_m.z / kLatticeM)};
}

bool IsNearAFoothold(const WalkingReach::Footholds& footholds, Vec3 place_m) {
  constexpr double kNearM = 1.5 * kLatticeM;
  constexpr double kLowest = std::numeric_limits<double>::lowest();
  for (int side = -2; side <= 2; ++side) {
    const double x_m = (std::round(place_m.x / kLatticeM) + side) * kLatticeM;
    const auto end = footholds.lower_bound({x_m, place_m.y + kNearM, kLowest});
    for (auto at = footholds.lower_bound({x_m, place_m.y - kNearM, kLowest}); at != end; ++at) {
      if (Distance(at->second, place_m) < kNearM) return true;
    }
  }
  return false;
}

}  // namespace

WalkingReach::WalkingReach(const LevelDraft& level) : solids_(SolidsOf(level)), terrain_(solids_) {}

size_t WalkingReach::Count(Vec3 start_m, std::span<const Vec3> places_m) {
  Footholds footholds;
  std::vector<Vec3> found_m;
  const auto try_walk = [&](Vec3 from_m, Vec3 to_m) {
    if (footholds.contains(FootholdKey({to_m.x, to_m.y, from_m.z}))) return;
    const std::optional<Vec3> feet_m = terrain_.Walk(from_m, to_m, kExplorer);
    if (feet_m && footholds.emplace(FootholdKey(*feet_m), *feet_m).second)
      found_m.push_back(*feet_m);
  };
  const Vec3 corner_m =
      Vec3{std::floor(start_m.x / kLatticeM), std::floor(start_m.y / kLatticeM)} * kLatticeM;
  for (const Vec3 side : {Vec3{0, 0}, Vec3{1, 0}, Vec3{0, 1}, Vec3{1, 1}}) {
    try_walk(start_m, corner_m + side * kLatticeM);
  }
  const auto is_seen = [this](Vec3 feet_m) { return seen_.contains(FootholdKey(feet_m)); };
  if (std::all_of(found_m.begin(), found_m.end(), is_seen)) return 0;

  for (size_t next = 0; next < found_m.size() && next < kMostFootholds; ++next) {
    const Vec3 from_m = found_m[next];
    for (const Vec3 way : {kForward, kLeft, -kForward, -kLeft}) {
      try_walk(from_m, from_m + way * kLatticeM);
    }
  }
  const auto count = std::count_if(places_m.begin(), places_m.end(), [&](Vec3 place_m) {
    return IsNearAFoothold(footholds, place_m);
  });
  // A search that was cut short says nothing of what lies beyond it.
  if (found_m.size() < kMostFootholds) seen_.merge(footholds);
  return static_cast<size_t>(count);
}

}  // namespace afield
