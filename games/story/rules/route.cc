// Floor::Route: A* over the cells, and then short cuts.
#include <algorithm>
#include <limits>
#include <queue>
#include <utility>

#include "floor.h"

namespace afield::story {

std::optional<std::vector<Vec3>> Floor::Route(Vec3 from_m, const Destination& destination,
                                              std::span<const Bystander> bystanders) const {
  const std::optional<size_t> start = CellAt(from_m);
  if (!start || blocked_[*start] != 0) return std::nullopt;
  struct Trail {
    float length_m = std::numeric_limits<float>::max();
    uint32_t previous = 0;
    bool settled = false;
  };
  std::vector<Trail> trails(blocked_.size());
  // No two entries are equal, so every library's heap gives them up in the same order.
  using Entry = std::pair<double, size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> frontier;
  trails[*start].length_m = 0;
  frontier.emplace(0, *start);
  while (!frontier.empty()) {
    const size_t cell = frontier.top().second;
    frontier.pop();
    if (std::exchange(trails[cell].settled, true)) continue;
    const Vec3 here_m = cell == *start ? from_m : CentreOf(cell);
    if (destination.ReachedAt(here_m)) {
      std::vector<Vec3> way_m;
      for (size_t back = cell; back != *start; back = trails[back].previous) {
        way_m.push_back(CentreOf(back));
      }
      return Straightened(from_m, std::move(way_m), bystanders);
    }
    for (const size_t middle : {cell - columns_, cell, cell + columns_}) {
      for (const size_t next : {middle - 1, middle, middle + 1}) {
        const bool cuts_corner = blocked_[middle] != 0 || blocked_[cell + next - middle] != 0;
        if (blocked_[next] != 0 || cuts_corner || trails[next].settled) continue;
        const Vec3 there_m = CentreOf(next);
        const float length_m =
            trails[cell].length_m + static_cast<float>(Distance(here_m, there_m));
        const auto bars = [&](const Bystander& other) { return other.Bars(here_m, there_m); };
        if (length_m >= trails[next].length_m) continue;
        if (std::any_of(bystanders.begin(), bystanders.end(), bars)) continue;
        trails[next] = {length_m, static_cast<uint32_t>(cell)};
        frontier.emplace(length_m + Length(Horizontal(destination.point_m - there_m)), next);
      }
    }
  }
  return std::nullopt;
}

std::vector<Vec3> Floor::Straightened(Vec3 from_m, std::vector<Vec3> way_m,
                                      std::span<const Bystander> bystanders) const {
  std::vector<Vec3> corners_m;
  while (!way_m.empty()) {
    while (way_m.size() > 1 && IsClear(from_m, way_m[way_m.size() - 2], bystanders)) {
      way_m.pop_back();
    }
    from_m = corners_m.emplace_back(way_m.back());
    way_m.pop_back();
  }
  std::reverse(corners_m.begin(), corners_m.end());
  return corners_m;
}

}  // namespace afield::story
