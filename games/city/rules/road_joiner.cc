#include "road_joiner.h"

#include <map>
#include <queue>
#include <unordered_map>

#include "afield/a_star.h"
#include "flood.h"

namespace afield::city {
namespace {

constexpr double kDemolitionCost = 1000;

// For roads that all face one way, and so might meet.
class RoadJoiner {
 public:
  RoadJoiner(Land& land, std::vector<LotId>& paved) : land_(land), paved_(paved) {}

  void Join(std::span<const LotId> roads) {
    TraceNetworks(roads);
    using SizeAndIndex = std::pair<size_t, size_t>;
    std::priority_queue<SizeAndIndex, std::vector<SizeAndIndex>, std::greater<>> waiting;
    for (size_t index = 0; index < networks_.size(); ++index) {
      if (IsWhole(index)) waiting.emplace(networks_[index].roads.size(), index);
    }
    while (!waiting.empty() && separate_ > 1) {
      const auto [size, index] = waiting.top();
      waiting.pop();
      if (!IsWhole(index) || networks_[index].roads.size() != size) continue;
      if (!Extend(index)) {
        --separate_;
      } else if (const size_t joined = RootOf(index); IsWhole(joined)) {
        waiting.emplace(networks_[joined].roads.size(), joined);
      }
    }
  }

 private:
  struct RoadNetwork {
    size_t parent = 0;
    size_t untraced = 1;  // Roads whose neighbours have not been looked at.
    std::vector<LotId> roads{};
  };

  size_t RootOf(size_t index) const {
    while (networks_[index].parent != index) index = networks_[index].parent;
    return index;
  }
  bool IsWhole(size_t index) const {
    return networks_[index].parent == index && networks_[index].untraced == 0;
  }
  bool IsIn(LotId id, size_t root) const {
    const auto found = network_of_.find(id);
    return found != network_of_.end() && RootOf(found->second) == root;
  }

  void Enrol(LotId id, size_t root) {
    network_of_[id] = root;
    networks_[root].roads.push_back(id);
  }

  // False if they were one already.
  bool Merge(size_t a, size_t b) {
    a = RootOf(a);
    b = RootOf(b);
    if (a == b) return false;
    if (networks_[a].roads.size() < networks_[b].roads.size()) std::swap(a, b);
    RoadNetwork& larger = networks_[a];
    larger.roads.insert(larger.roads.end(), networks_[b].roads.begin(), networks_[b].roads.end());
    larger.untraced += networks_[b].untraced;
    networks_[b] = {.parent = a};
    --separate_;
    return true;
  }

  // Spreads from all the roads at once, until only one network is still spreading. That one, which
  // may be the whole city's, is never followed to its end.
  void TraceNetworks(std::span<const LotId> roads) {
    std::vector<LotId> queue(roads.begin(), roads.end());
    for (const LotId id : roads) {
      networks_.push_back({.parent = networks_.size()});
      Enrol(id, networks_.size() - 1);
    }
    separate_ = roads.size();
    size_t spreading = roads.size();
    for (size_t next = 0; next < queue.size() && spreading > 1; ++next) {
      const size_t own = network_of_[queue[next]];
      for (const LotId id : land_.Neighbours(queue[next])) {
        if (!land_.IsRoad(id)) continue;
        if (const auto found = network_of_.find(id); found == network_of_.end()) {
          Enrol(id, RootOf(own));
          ++networks_[RootOf(own)].untraced;
          queue.push_back(id);
        } else if (Merge(own, found->second)) {
          --spreading;
        }
      }
      if (--networks_[RootOf(own)].untraced == 0) --spreading;
    }
  }

  // Paves the cheapest way to any other road. False if its region has none.
  bool Extend(size_t root) {
    search_.Restart();
    for (const LotId id : networks_[root].roads) search_.Offer(id, AStar::kNone, 0);
    while (const std::optional<LotId> from = search_.Next()) {
      for (const LotId id : land_.Neighbours(*from)) {
        if (id == kNoLot || IsIn(id, root)) continue;
        if (land_.IsRoad(id)) {
          for (const LotId step : search_.WayTo(*from)) {
            if (!land_.IsRoad(step)) Pave(step, root);
          }
          Meet(id, root);
          return true;
        }
        const double cost = land_.Is(id, LandUse::kBuilding) ? kDemolitionCost : 1;
        search_.Offer(id, *from, search_.CostOf(*from) + cost);
      }
    }
    return false;
  }

  void Pave(LotId id, size_t root) {
    land_.Use(id, LandUse::kRoad);
    paved_.push_back(id);
    Enrol(id, root);
  }

  void Meet(LotId road, size_t root) {
    if (const auto found = network_of_.find(road); found != network_of_.end()) {
      Merge(root, found->second);
      return;
    }
    // A road that was never reached is on the network that was left spreading.
    networks_[root].untraced = 1;
    --separate_;
  }

  Land& land_;
  std::vector<LotId>& paved_;
  std::vector<RoadNetwork> networks_;
  std::unordered_map<LotId, size_t> network_of_;
  AStar search_;
  size_t separate_ = 0;  // No fewer than the networks that might yet be joined.
};

}  // namespace

std::vector<LotId> JoinRoads(std::span<const LotId> changed, Land& land) {
  // Any network that the change can have cut off, or brought within reach, borders these blocks.
  LotSet seen(land);
  const std::vector<LotId> blocks = Flood(
      land, changed, [&land](LotId id) { return !land.IsRoad(id); }, seen);
  std::map<std::pair<Aspect, RoomSurface>, std::vector<LotId>> roads;
  for (const LotId id : blocks) {
    std::vector<LotId>& alike = roads[{land[id].plot.aspect, land[id].plot.surface}];
    if (land.IsRoad(id)) alike.push_back(id);
    for (const LotId other : land.Neighbours(id)) {
      if (land.IsRoad(other) && seen.Add(other)) alike.push_back(other);
    }
  }
  std::vector<LotId> paved;
  for (const auto& [facing, alike] : roads) RoadJoiner(land, paved).Join(alike);
  return paved;
}

}  // namespace afield::city
