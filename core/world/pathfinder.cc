#include "afield/pathfinder.h"

#include <algorithm>
#include <limits>

namespace afield {
namespace {

// The fine lattice finds doorways and stairs, and the coarse one gets round a large building.
constexpr double kFineM = 0.5;
constexpr double kCoarseM = 2;
constexpr size_t kMostPlaces = 150'000;
// Above one, a search visits far fewer places for a slightly longer path.
constexpr double kGreed = 1.5;

constexpr std::array<Vec3, 8> kCompass{
    {{1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {-1, 1, 0}, {-1, 0, 0}, {-1, -1, 0}, {0, -1, 0}, {1, -1, 0}}};

}  // namespace

void Pathfinder::Forget() {
  places_.clear();
  ids_.clear();
}

bool Pathfinder::Find(Vec3 feet_m, Vec3 goal_m, std::vector<Vec3>& corners_m) {
  if (places_.size() > kMostPlaces) Forget();
  corners_m.clear();
  const bool far = Distance(feet_m, goal_m) > 20;
  double best_m = std::numeric_limits<double>::infinity();
  for (const double spacing_m : {far ? kCoarseM : kFineM, far ? kFineM : kCoarseM}) {
    best_m = std::min(best_m, Search(feet_m, goal_m, spacing_m, best_m, corners_m));
    if (best_m == 0) return true;
  }
  return false;
}

double Pathfinder::Search(Vec3 feet_m, Vec3 goal_m, double spacing_m, double best_m,
                          std::vector<Vec3>& corners_m) {
  search_.Restart();
  // Ties go by the order of offers. A place's id would not do, as it depends on earlier searches.
  uint32_t offers = 0;
  const auto offer = [&](PlaceId id, PlaceId before, double cost_m) {
    if (!search_.Improves(id, cost_m)) return;
    search_.Offer(id, before, cost_m, kGreed * Distance(places_[id].feet_m, goal_m), offers++);
  };
  const Vec3 cell_m = Vec3{std::floor(feet_m.x / spacing_m), std::floor(feet_m.y / spacing_m)};
  for (const Vec3 corner : {Vec3{0, 0}, Vec3{1, 0}, Vec3{0, 1}, Vec3{1, 1}}) {
    if (const auto stood = terrain_.Walk(feet_m, (cell_m + corner) * spacing_m, walker_)) {
      offer(PlaceAt(*stood, spacing_m), AStar::kNone, Distance(feet_m, *stood));
    }
  }

  PlaceId nearest = kNowhere;
  for (int visits = 0; visits < budget_; ++visits) {
    const PlaceId id = search_.Next().value_or(kNowhere);
    if (id == kNowhere) break;
    const Vec3 here_m = places_[id].feet_m;
    double short_m = Distance(here_m, goal_m);
    // The goal may be nearer a wall than the walker can get, so a pace from it will do.
    if (short_m < 1.5 * spacing_m + walker_.half_width_m) {
      const Vec3 beside_m = goal_m + Normalized(here_m - goal_m) * std::min(short_m, 0.4);
      if (terrain_.Walk(here_m, beside_m, walker_)) short_m = 0;
    }
    if (short_m < best_m) {
      best_m = short_m;
      nearest = id;
      if (short_m == 0) break;
    }
    for (size_t direction = 0; direction < kCompass.size(); ++direction) {
      const PlaceId next = Neighbour(id, direction, spacing_m);
      if (next == kNowhere) continue;
      offer(next, id, search_.CostOf(id) + Distance(here_m, places_[next].feet_m));
    }
  }
  if (nearest != kNowhere) corners_m = CornersTo(nearest);
  return best_m;
}

Pathfinder::PlaceId Pathfinder::PlaceAt(Vec3 feet_m, double spacing_m) {
  feet_m += Vec3{};  // Turns -0, which the map takes for 0, into 0.
  const auto [entry, added] = ids_.try_emplace({spacing_m, feet_m.x, feet_m.y, feet_m.z},
                                               static_cast<PlaceId>(places_.size()));
  if (added) places_.emplace_back(Place{.feet_m = feet_m}).neighbours.fill(kUntried);
  return entry->second;
}

Pathfinder::PlaceId Pathfinder::Neighbour(PlaceId from, size_t direction, double spacing_m) {
  if (places_[from].neighbours[direction] == kUntried) {
    const Vec3 feet_m = places_[from].feet_m;
    const auto stood = terrain_.Walk(feet_m, feet_m + kCompass[direction] * spacing_m, walker_);
    const PlaceId found = stood ? PlaceAt(*stood, spacing_m) : kNowhere;
    places_[from].neighbours[direction] = found;
  }
  return places_[from].neighbours[direction];
}

std::vector<Vec3> Pathfinder::CornersTo(PlaceId end) {
  const std::vector<PlaceId> way = search_.WayTo(end);
  std::vector<Vec3> corners_m;
  Vec3 onward_m{};
  for (size_t i = 0; i < way.size(); ++i) {
    const Vec3 feet_m = places_[way[i]].feet_m;
    const Vec3 inward_m = i + 1 == way.size() ? kUp : feet_m - places_[way[i + 1]].feet_m;
    if (std::exchange(onward_m, inward_m) != inward_m) corners_m.push_back(feet_m);
  }
  return corners_m;
}

}  // namespace afield
