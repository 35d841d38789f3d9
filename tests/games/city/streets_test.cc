#include <gmock/gmock.h>

#include <map>

#include "games/city/rules/development.h"
#include "games/city/rules/present.h"
#include "games/city/rules/street_plan.h"

namespace afield::city {
namespace {

std::vector<Street> Planned(const StreetBrief& brief, uint64_t seed = 1) {
  Random random(seed, "test");
  return PlanStreets(brief, random);
}

TEST(Streets, BeginWithACrossAtThePlayerAndARingInsideTheEdge) {
  std::vector<Street> streets = Planned({.size = {40, 30}, .player = {12, 9}});
  ASSERT_GT(streets.size(), 12);
  streets.resize(6);
  EXPECT_THAT(streets, ::testing::ElementsAre(Street{{0, 9}, 0, 40}, Street{{12, 0}, 1, 30},
                                              Street{{0, 1}, 0, 40}, Street{{0, 28}, 0, 40},
                                              Street{{1, 0}, 1, 30}, Street{{38, 0}, 1, 30}));
}

TEST(Streets, ThatRunSideBySideKeepTheirDistance) {
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    const StreetBrief brief{
        .size = {50, 35}, .player = {-8, 20}, .gap = {3, 6}, .existing = {{{0, -1}, 0, 50}}};
    std::vector<Street> streets = Planned(brief, seed);
    streets.push_back(brief.existing[0]);
    for (const Street& a : streets) {
      for (const Street& b : streets) {
        const size_t along = a.axis;
        if (&a == &b || b.axis != along || a.start[along] >= b.start[along] + b.length ||
            b.start[along] >= a.start[along] + a.length) {
          continue;
        }
        ASSERT_GE(std::abs(a.start[1 - along] - b.start[1 - along]), brief.gap[along]) << seed;
      }
    }
  }
}

TEST(Streets, CarryOnThoseThatReachTheEdge) {
  const StreetBrief brief{.size = {10, 10}, .entrances = {{{10, 4}, 2}}};
  EXPECT_EQ(Planned(brief).front(), (Street{{0, 4}, 0, 10}));
}

TEST(RoadPieces, OpenTowardsTheirNeighboursAndNowhereElse) {
  const std::map<std::string_view, std::vector<size_t>> exits_deg{
      {"road_square", {}},
      {"road_end", {0}},
      {"road_straight", {0, 180}},
      {"road_bend", {0, 90}},
      {"road_junction", {0, 90, 270}},
      {"road_crossing", {0, 90, 180, 270}}};
  for (unsigned roads = 0; roads < 16; ++roads) {
    const RoadShape shape = RoadShapeFor(roads);
    unsigned open = 0;
    for (const size_t exit_deg : exits_deg.at(shape.model)) {
      open |= 1U << (exit_deg / 90 + shape.quarter_turns) % 4;
    }
    EXPECT_EQ(open, roads);
  }
}

TEST(Perlin, IsSmoothBoundedAndZeroOnItsLattice) {
  double least = 0;
  double most = 0;
  for (int i = -3000; i < 3000; ++i) {
    const double x = i * 0.013;
    const double noise = PerlinNoise(7, x, 0.37 * x);
    ASSERT_NEAR(PerlinNoise(7, x + 0.001, 0.37 * x), noise, 0.004);
    ASSERT_EQ(PerlinNoise(7, i, 5), 0);
    least = std::min(least, noise);
    most = std::max(most, noise);
  }
  EXPECT_TRUE(least >= -1 && least < -0.5 && most > 0.5 && most <= 1) << least << " " << most;
  EXPECT_NE(PerlinNoise(7, 0.3, 0.6), PerlinNoise(8, 0.3, 0.6));
}

}  // namespace
}  // namespace afield::city
