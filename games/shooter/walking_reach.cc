#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "afield/terrain.h"
#include "stocking.h"

namespace afield {
namespace {

constexpr Walker kExplorer{.half_width_m = 0.3, .drop_m = 6};
constexpr double kLatticeM = 0.5;
// Over a hectare, which bounds the search of an endless ground.
constexpr size_t kMostFootholds = 60'000;

// The points of a lattice to which one can walk from a start.
class Footholds {
 public:
  Footholds(const Terrain& terrain, Vec3 start_m) : terrain_(terrain) {
    const Vec3 corner_m =
        Vec3{std::floor(start_m.x / kLatticeM), std::floor(start_m.y / kLatticeM)} * kLatticeM;
    for (const Vec3 side : {Vec3{0, 0}, Vec3{1, 0}, Vec3{0, 1}, Vec3{1, 1}}) {
      TryWalk(start_m, corner_m + side * kLatticeM);
    }
    for (size_t next = 0; next < found_m_.size() && next < kMostFootholds; ++next) {
      const Vec3 from_m = found_m_[next];
      for (const Vec3 way : {kForward, kLeft, -kForward, -kLeft}) {
        TryWalk(from_m, from_m + way * kLatticeM);
      }
    }
  }

  bool Reach(Vec3 place_m) const {
    constexpr double kNearM = 1.5 * kLatticeM;
    return std::any_of(found_m_.begin(), found_m_.end(),
                       [place_m](Vec3 feet_m) { return Distance(feet_m, place_m) < kNearM; });
  }

 private:
  using Cell = std::array<double, 3>;

  static Cell CellOf(Vec3 feet_m) { return {feet_m.x, feet_m.y, std::floor(feet_m.z / kLatticeM)}; }

  void TryWalk(Vec3 from_m, Vec3 to_m) {
    if (cells_.contains(CellOf({to_m.x, to_m.y, from_m.z}))) return;
    const std::optional<Vec3> feet_m = terrain_.Walk(from_m, to_m, kExplorer);
    if (feet_m && cells_.insert(CellOf(*feet_m)).second) found_m_.push_back(*feet_m);
  }

  const Terrain& terrain_;
  std::set<Cell> cells_;
  std::vector<Vec3> found_m_;
};

}  // namespace

size_t CountWithinWalkingReach(const LevelDraft& level, Vec3 start_m,
                               std::span<const Vec3> places_m) {
  Level solids;
  solids.ground_m = level.ground_m;
  solids.geometry = level.geometry;
  const Terrain terrain(solids);
  const Footholds footholds(terrain, start_m);
  return static_cast<size_t>(std::count_if(places_m.begin(), places_m.end(),
                                           [&](Vec3 place_m) { return footholds.Reach(place_m); }));
}

}  // namespace afield
