#include <gtest/gtest.h>

#include <random>

#include "afield/a_star.h"
#include "afield/pathfinder.h"

namespace afield {
namespace {

TEST(AStar, FindsTheCostsThatFloydAndWarshallDo) {
  constexpr AStar::Node kNodes = 20;
  constexpr AStar::Node kApart = 1000;  // Numbers need not be dense.
  constexpr double kNoWay = 1e9;
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp)
  std::array<std::array<double, kNodes>, kNodes> edges{};
  for (AStar::Node a = 0; a < kNodes; ++a) {
    for (double& edge : edges[a])
      edge = random() % 8 == 0 ? static_cast<double>(random() % 9) : kNoWay;
    edges[a][a] = 0;
  }
  auto best = edges;
  for (AStar::Node via = 0; via < kNodes; ++via) {
    for (auto& row : best) {
      for (AStar::Node b = 0; b < kNodes; ++b) row[b] = std::min(row[b], row[via] + best[via][b]);
    }
  }

  AStar search;
  for (AStar::Node start = 0; start < kNodes; ++start) {
    search.Restart();
    search.Offer(start * kApart, AStar::kNone, 0);
    std::array<double, kNodes> found{};
    found.fill(kNoWay);
    while (const std::optional<AStar::Node> node = search.Next()) {
      const std::vector<AStar::Node> way = search.WayTo(*node);
      EXPECT_EQ(way.back(), start * kApart);
      double& length = found[*node / kApart] = 0;
      for (size_t i = 1; i < way.size(); ++i) length += edges[way[i] / kApart][way[i - 1] / kApart];
      for (AStar::Node next = 0; next < kNodes; ++next) {
        const double edge = edges[*node / kApart][next];
        if (edge < kNoWay) search.Offer(next * kApart, *node, search.CostOf(*node) + edge);
      }
    }
    EXPECT_EQ(found, best[start]);
  }
}

TEST(AStar, TiesGoToTheLowerRankAndThenTheLowerNode) {
  AStar search;
  search.Offer(1, AStar::kNone, 2, 0, 1);
  search.Offer(3, AStar::kNone, 1, 1);
  search.Offer(2, AStar::kNone, 2);
  for (const AStar::Node node : {2U, 3U, 1U}) EXPECT_EQ(search.Next(), node);
  EXPECT_EQ(search.Next(), std::nullopt);
}

TEST(Pathfinder, WalksRoundAWall) {
  const GeometryChunk wall{.vertices_m = {{0, -3, 0}, {0, 3, 0}, {0, 3, 2}, {0, -3, 2}},
                           .triangles = {0, 1, 2, 0, 2, 3}};
  const Terrain terrain(Level{.geometry = {wall}});
  const Vec3 goal_m{2, 0, 0};
  Vec3 feet_m{-2, 0, 0};
  EXPECT_EQ(terrain.Walk(feet_m, goal_m, {}), std::nullopt);

  std::vector<Vec3> corners_m;
  ASSERT_TRUE(Pathfinder(terrain, {}, 1000).Find(feet_m, goal_m, corners_m));
  double widest_m = 0;
  for (; !corners_m.empty(); corners_m.pop_back()) {
    EXPECT_EQ(terrain.Walk(feet_m, corners_m.back(), {}), corners_m.back());
    feet_m = corners_m.back();
    widest_m = std::max(widest_m, std::abs(feet_m.y));
  }
  EXPECT_GE(widest_m, 3 + Walker().half_width_m);
  EXPECT_LT(Distance(feet_m, goal_m), 1.2);
}

}  // namespace
}  // namespace afield
