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
  site.world.Step();
  const std::vector<CityTile> west = site.tiles();
  site.ScanSheet("east", {0, 0, 0}, 3, 3);
  site.world.Step();
  EXPECT_EQ(site.CountLost(west), 0);
  EXPECT_GT(site.tiles().size(), west.size() * 18 / 10);
  EXPECT_EQ(site.Inspect(0).Faults(), "");
}

TEST(Growth, ARescanWithOtherNoiseChangesNoTilesUse) {
  BuildingSite site;
  site.ScanSheet("floor", {0, 0, 0}, 3, 3);
  site.world.Step();
  const size_t built = site.tiles().size();
  site.ScanSheet("floor", {0, 0, 0.012}, 3, 3);
  EXPECT_THAT(site.world.Step(), ::testing::IsEmpty());
  ASSERT_EQ(site.tiles().size(), built);
  EXPECT_NEAR(site.tiles().front().world_from_tile.position_m.z, 0.012, 1e-4);
}

TEST(Growth, AShelfLowersOnlyTheBuildingsUnderIt) {
  BuildingSite site(R"({"surfaces": {"furniture": false}})");
  site.ScanSheet("floor", {0, 0, 0}, 6, 6);
  site.world.Step();
  const auto outside = TilesWhere(site, [](Vec3 at_m) { return at_m.x > 3.2; });
  const auto under = [](Vec3 at_m) { return at_m.x < 3; };
  const auto tall = [](const CityTile& tile) { return tile.height_m > 0.16; };
  const std::vector<CityTile> before = TilesWhere(site, under);
  ASSERT_GT(std::count_if(before.begin(), before.end(), tall), 10);
  site.ScanSheet("shelf", {0, 0, 0.16}, 3, 6);
  site.world.Step();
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
    site.world.Step();
    const auto far = TilesWhere(site, [](Vec3 at_m) { return std::abs(at_m.x - 2) > 0.8; });
    site.Scan({"screen", {{2, 0.2, 0}, {2, 3, 0}, {2, 3, 1}, {2, 0.2, 1}}, {0, 1, 2, 0, 2, 3}});
    site.world.Step();
    EXPECT_EQ(site.Inspect(0).Faults(), "");
    EXPECT_EQ(site.CountLost(far), 0);
  }
}

TEST(Growth, NoTileBridgesACreviceHoweverNarrow) {
  BuildingSite site;
  site.ScanSheet("floor", {0, 0, 0}, 3, 2);
  site.world.Step();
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
  site.world.Step();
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
  site.world.Step();
  site.ScanSheet("floor", {0, 0, 0}, 4, 4);
  site.world.Step();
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
    const inspector::Findings findings = site.Inspect(room.world_from_room.position_m.z);
    EXPECT_EQ(findings.Faults(), "") << seed;
    EXPECT_GE(findings.covered, 0.6) << seed;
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
  const inspector::Findings findings = site.Inspect(0);
  EXPECT_EQ(findings.Faults(), "");
  EXPECT_GE(findings.covered, 0.6);
  site.world.CheckRestoring();
}

}  // namespace
}  // namespace afield
