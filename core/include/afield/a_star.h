// A* search over any graph whose nodes are numbered. This keeps the books: which node to visit
// next, and the cheapest way to each. The caller owns the loop, and so decides what a neighbour is,
// when to stop and how much to spend. To walk through a level, use afield/pathfinder.h instead.
//
//   AStar search;
//   search.Offer(start, AStar::kNone, 0);
//   while (const std::optional<AStar::Node> node = search.Next()) {
//     if (*node == goal) return search.WayTo(goal);
//     for (const auto [next, length] : Edges(*node)) {
//       search.Offer(next, *node, search.CostOf(*node) + length, Estimate(next, goal));
//     }
//   }
//
// Ties are broken by rule and not by the library's heap, so every machine finds the same way.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

namespace afield {

class AStar {
 public:
  // Memory is taken only for the ranges of numbers that a search touches.
  using Node = uint32_t;
  static constexpr Node kNone = std::numeric_limits<Node>::max();

  // Begins another search, in constant time.
  void Restart() {
    ++search_;
    leads_.clear();
  }

  // Whether Offer would take a way of this cost: the node is unvisited, and has none as cheap.
  bool Improves(Node node, double cost) {
    const Trail& trail = TrailOf(node);
    return trail.search != search_ || (!trail.visited && cost < trail.cost);
  }
  // A way to `node` whose last step is from `before`, or kNone at a start. Without an estimate of
  // the `remaining` cost, the search is Dijkstra's. Ties go to the lower `rank`, then lower node.
  void Offer(Node node, Node before, double cost, double remaining = 0, uint32_t rank = 0) {
    if (!Improves(node, cost)) return;
    TrailOf(node) = {search_, cost, before};
    leads_.emplace_back(cost + remaining, rank, node);
    std::push_heap(leads_.begin(), leads_.end(), std::greater<>());
  }

  // Visits the most promising node. None is visited twice. Missing when there are no more.
  std::optional<Node> Next() {
    while (!leads_.empty()) {
      std::pop_heap(leads_.begin(), leads_.end(), std::greater<>());
      const Node node = std::get<2>(leads_.back());
      leads_.pop_back();
      if (!std::exchange(TrailOf(node).visited, true)) return node;
    }
    return std::nullopt;
  }

  // These are for a node that has been offered. The way runs backwards, from it to its start.
  double CostOf(Node node) { return TrailOf(node).cost; }
  std::vector<Node> WayTo(Node node) {
    std::vector<Node> way;
    for (; node != kNone; node = TrailOf(node).before) way.push_back(node);
    return way;
  }

 private:
  struct Trail {
    uint64_t search = 0;  // The rest holds only if this is the present one.
    double cost = 0;
    Node before = kNone;
    bool visited = false;
  };

  Trail& TrailOf(Node node) {
    constexpr Node kPageSize = 128;
    if (node / kPageSize >= pages_.size()) pages_.resize(node / kPageSize + 1);
    std::vector<Trail>& page = pages_[node / kPageSize];
    if (page.empty()) page.resize(kPageSize);
    return page[node % kPageSize];
  }

  uint64_t search_ = 1;
  std::vector<std::vector<Trail>> pages_;
  std::vector<std::tuple<double, uint32_t, Node>> leads_;  // A heap.
};

}  // namespace afield
