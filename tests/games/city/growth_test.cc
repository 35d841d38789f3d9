#include <gmock/gmock.h>

#include "afield/testing/matchers.h"
#include "afield/text.h"
#include "sim/rooms/synthetic_room.h"
#include "tests/games/city/site.h"

namespace afield {
namespace {

std::vector<CityTile> TilesWhere(const BuildingSite& site, bool (*wanted)(Vec3 centre_m)) {
  std::vector<CityTile> tiles = site.tiles();
  std::erase_if(
      tiles, [wanted](const CityTile& tile) { return !wanted(tile.world_from_tile.position_m); });
  return tiles;
}

TEST(Growth, NewFloorIsBuiltOnAndTheOldCityStays) {
  BuildingSite site;
  site.ScanSheet("west", {-3, 0, 0}, 0, 3);
  site.Settle();
  const std::vector<CityTile> west = site.tiles();
  site.ScanSheet("east", {0, 0, 0}, 3, 3);
  site.Settle();
  EXPECT_EQ(site.CountLost(west), 0);
  EXPECT_GT(site.tiles().size(), west.size() * 18 / 10);
  EXPECT_EQ(site.Inspect(0).Faults(), "");
}

TEST(Growth, ARescanWithOtherNoiseChangesNoTilesUse) {
  BuildingSite site;
  site.ScanSheet("floor", {0, 0, 0}, 3, 3);
  site.Settle();
  const size_t built = site.tiles().size();
  site.ScanSheet("floor", {0, 0, 0.012}, 3, 3);
  EXPECT_THAT(site.Settle(), ::testing::IsEmpty());
  ASSERT_EQ(site.tiles().size(), built);
  EXPECT_NEAR(site.tiles().front().world_from_tile.position_m.z, 0.012, 1e-4);
}

TEST(Growth, AShelfLowersOnlyTheBuildingsUnderIt) {
  BuildingSite site(R"({"surfaces": {"furniture": false}})");
  site.ScanSheet("floor", {0, 0, 0}, 6, 6);
  site.Settle();
  const auto outside = TilesWhere(site, [](Vec3 at_m) { return at_m.x > 3.2; });
  const auto under = [](Vec3 at_m) { return at_m.x < 3; };
  const auto tall = [](const CityTile& tile) { return tile.height_m > 0.16; };
  const std::vector<CityTile> before = TilesWhere(site, under);
  ASSERT_GT(std::count_if(before.begin(), before.end(), tall), 10);
  site.ScanSheet("shelf", {0, 0, 0.16}, 3, 6);
  site.Settle();
  const std::vector<CityTile> after = TilesWhere(site, under);
  EXPECT_EQ(site.CountLost(before), std::count_if(before.begin(), before.end(), tall));
  EXPECT_EQ(after.size(), before.size());
  EXPECT_EQ(site.CountLost(outside), 0);
  EXPECT_EQ(site.Inspect(0).Faults(), "");
}

TEST(Growth, RoadsAreJoinedAgainThroughAGap) {
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    BuildingSite site("{}", seed);
    site.ScanSheet("floor", {0, 0, 0}, 4, 3);
    site.Settle();
    const auto far = TilesWhere(site, [](Vec3 at_m) { return std::abs(at_m.x - 2) > 0.8; });
    site.Scan({"screen", {{2, 0.2, 0}, {2, 3, 0}, {2, 3, 1}, {2, 0.2, 1}}, {0, 1, 2, 0, 2, 3}});
    site.Settle();
    EXPECT_EQ(site.Inspect(0).Faults(), "");
    EXPECT_EQ(site.CountLost(far), 0);
  }
}

TEST(Growth, NoTileBridgesACreviceHoweverNarrow) {
  BuildingSite site;
  site.ScanSheet("floor", {0, 0, 0}, 3, 2);
  site.Settle();
  site.ScanSheet("floor", {0, 0, 0}, 1.51, 2);
  site.ScanSheet("beyond", {1.514, 0, 0}, 3, 2);
  site.Scan({"crevice",
             {{1.51, 0, 0},
              {1.51, 2, 0},
              {1.512, 0, -0.1},
              {1.512, 2, -0.1},
              {1.514, 0, 0},
              {1.514, 2, 0}},
             {0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3}});
  site.Settle();
  EXPECT_GT(site.tiles().size(), 150);
  EXPECT_TRUE(TilesWhere(site, [](Vec3 at_m) { return std::abs(at_m.x - 1.512) < 0.075; }).empty());
}

TEST(Growth, RemovingThePatchRemovesItsCity) {
  BuildingSite site;
  site.ScanSheet("floor", {0, 0, 0}, 3, 3);
  site.world.Wait(Seconds(5));
  site.Scan(ScanPatch{"floor"});
  site.world.Wait(Seconds(1));
  EXPECT_TRUE(site.tiles().empty());
}

TEST(Growth, ATableSeenBeforeTheFloorBecomesFurniture) {
  BuildingSite site;
  site.ScanSheet("table", {1, 1, 0.7}, 2.6, 2.6);
  site.Settle();
  site.ScanSheet("floor", {0, 0, 0}, 4, 4);
  site.Settle();
  for (const CityTile& tile : site.tiles()) {
    ASSERT_EQ(tile.surface == RoomSurface::kFloor, tile.world_from_tile.position_m.z < 0.1);
  }
  EXPECT_GT(site.Inspect(0).covered, 0.6);
}

// The game's invariants are checked after every patch.
TEST(Growth, PatchesInAnyOrderEndInASoundCityThatRestores) {
  for (uint64_t seed = 1; seed <= 2; ++seed) {
    SyntheticRoomOptions room = RoughRoomOptions(seed);
    room.size_m = {4.5, 4, 2.4};
    room.edge_m = 0.2;
    std::vector<GeometryChunk> chunks = MakeSyntheticRoom(room).chunks;
    BuildingSite site("{}", seed);
    Random random(seed, "order");
    const Duration interval = Seconds(12.0 / static_cast<double>(chunks.size()));
    for (; !chunks.empty(); site.world.Wait(interval)) {
      const auto next = chunks.begin() + random.Integer(0, std::ssize(chunks) - 1);
      site.Scan(std::vector{*next});
      chunks.erase(next);
    }
    site.Settle();
    const inspector::Findings findings = site.Inspect(room.world_from_room.position_m.z);
    EXPECT_EQ(findings.Faults(), "") << seed;
    EXPECT_GE(findings.covered, 0.6) << seed;
    site.world.CheckRestoring();
  }
}

struct Pace {
  int ticks = 0;
  double heaviest = 0;  // In ticks' budgets.
};

Pace PaceOfGrowth(BuildingSite& site) {
  Pace pace;
  do {
    site.world.Step();
    ++pace.ticks;
    pace.heaviest = std::max(pace.heaviest, site.watch.LastTicksLoad());
  } while (site.watch.IsGrowing());
  return pace;
}

TEST(Growth, NoTickDoesMuchMoreThanItsShareOfALargeScan) {
  BuildingSite site;
  site.Scan(MakeSyntheticRoom({.size_m = {14, 10, 2.6}, .edge_m = 0.25, .noise_m = 0.002}).chunks);
  const Pace whole = PaceOfGrowth(site);
  EXPECT_LT(whole.heaviest, 1.5);
  EXPECT_GT(whole.ticks, 50);
  EXPECT_LT(whole.ticks, 5 * 120);
  EXPECT_GT(site.world.events("city_changed").size(), 1);  // A district at a time.
  EXPECT_GT(site.tiles().size(), 0.7 * 14 * 10 / (0.15 * 0.15));

  site.ScanSheet("board", {-1, -1, 0.09}, 1, 1);
  const Pace patch = PaceOfGrowth(site);
  EXPECT_LT(patch.heaviest, 1.5);
  EXPECT_LT(patch.ticks, 30);
}

// Otherwise a dense scan's ticks would be long, though their count of work was not.
TEST(Growth, TenTimesTheTrianglesTakeMoreTicks) {
  const auto ticks_with = [](double edge_m) {
    BuildingSite site;
    site.Scan(MakeSyntheticRoom({.size_m = {2, 2, 2}, .furniture = 0, .edge_m = edge_m}).chunks);
    const Pace pace = PaceOfGrowth(site);
    EXPECT_LT(pace.heaviest, 1.5);
    return pace.ticks;
  };
  EXPECT_GT(ticks_with(0.03), 2 * ticks_with(0.1));
}

TEST(Growth, FarFloorIsBuiltOnThoughPatchesNeverStopComingNearThePlayer) {
  BuildingSite site;
  site.ScanSheet("floor", {-3, -3, 0}, 20, 3);
  for (int tick = 0; tick < 400; ++tick) {
    site.ScanSheet("rug", {-2, -2, 0.001 * (1 + tick % 2)}, 2, 2);
    site.world.Step();
  }
  EXPECT_GT(TilesWhere(site, [](Vec3 at_m) { return at_m.x > 19; }).size(), 150);
}

TEST(Growth, AWallKeepsItsCityWhenARescanMovesItIntoTheNextCells) {
  BuildingSite site(R"({"surfaces": {"floor": false}})");
  const auto scan_wall_at = [&site](double x_m) {
    site.Scan({"wall", {{x_m, 0, 0}, {x_m, 6, 0}, {x_m, 6, 2}, {x_m, 0, 2}}, {0, 1, 2, 0, 2, 3}});
    return site.Settle();
  };
  site.ScanSheet("floor", {0, 0, 0}, 6, 6);
  scan_wall_at(3.005);
  ASSERT_GT(site.tiles().size(), 100);
  for (int cm = 1; cm <= 16; ++cm) scan_wall_at(3.005 + 0.01 * cm);
  EXPECT_EQ(site.world.events("city_changed").size(), 1);
}

// Checkpoints come every ten seconds.
TEST(Growth, GoesOnFromACheckpointAtAnyStage) {
  const std::vector<GeometryChunk> chunks =
      MakeSyntheticRoom({.size_m = {4, 3, 2.4}, .furniture = 1, .edge_m = 0.2}).chunks;
  for (const double lead_s : {0.03, 0.15}) {
    BuildingSite site;
    site.world.Wait(Seconds(10 - lead_s));
    site.Scan(chunks);
    site.world.Wait(Seconds(lead_s));
    ASSERT_TRUE(site.watch.IsGrowing());
    EXPECT_EQ(site.world.events("grid_laid").size(), lead_s > 0.1 ? 1 : 0);
    site.Settle();
    site.world.CheckRestoring();
  }
}

TEST(Growth, SurvivesScreensThatComeAndGoUnderTraffic) {
  BuildingSite site;
  site.ScanSheet("floor", {0, 0, 0}, 4, 4);
  Random random(1, "screens");
  for (int change = 0; change < 120; ++change) {
    const Vec3 from_m{random.Uniform(0, 4), random.Uniform(0, 4), 0};
    const Vec3 to_m = from_m + Quat::FromYawPitchRoll(kPi / 2 * change) * kForward * 2;
    site.Scan({Cat("screen", random.Integer(1, 8)),
               {from_m, to_m, to_m + kUp * 0.3, from_m + kUp * 0.3},
               {0, 1, 2, 0, 2, 3}});
    site.world.Wait(Seconds(0.1));
  }
  site.Settle();
  const inspector::Findings findings = site.Inspect(0);
  EXPECT_EQ(findings.Faults(), "");
  EXPECT_GE(findings.covered, 0.6);
  site.world.CheckRestoring();
}

}  // namespace
}  // namespace afield
