#include "afield/room.h"

#include <algorithm>
#include <map>

#include "sim/rooms/synthetic_room.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

Room RoomOf(const std::vector<GeometryChunk>& chunks) {
  Room room;
  for (size_t i = 0; i < chunks.size(); ++i) room.Replace(static_cast<int>(i), chunks[i]);
  return room;
}

// Five by four metres and 2.6 high, about the origin.
Room BareRoom() { return RoomOf(MakeSyntheticRoom({.furniture = 0, .edge_m = 0.5}).chunks); }

GeometryChunk Sheet(Vec3 corner_m, Vec3 side_m, Vec3 other_m) {
  return {
      .vertices_m = {corner_m, corner_m + side_m, corner_m + side_m + other_m, corner_m + other_m},
      .triangles = {0, 1, 2, 0, 2, 3}};
}

std::optional<TilePlace> FitUp(const Room& room, Vec3 at_m, double height_m = 0) {
  return room.Fit({{at_m}, 0.2, height_m});
}

Quat FacingOut(Vec3 normal) { return Quat::Between(kUp, normal); }

// Every place of every cell, as numbers that can be compared exactly.
std::map<GridCell, std::vector<double>> AllPlaces(const Room& room, const RoomGrid& grid) {
  std::map<GridCell, std::vector<double>> all;
  for (const GridCell cell : room.Cells(grid)) {
    for (const auto& [surface, pose, headroom_m] : room.PlacesIn(grid, cell)) {
      const Vec3& at_m = pose.position_m;
      all[cell].insert(all[cell].end(), {static_cast<double>(surface), at_m.x, at_m.y, at_m.z,
                                         pose.orientation.w, headroom_m});
    }
  }
  return all;
}

TEST(ScannedRoom, KnowsNothingUntilItHasAFloor) {
  Room room;
  room.Replace(0, Sheet({}, {3, 0, 0}, {0, 0, 2}));
  EXPECT_EQ(room.floor_m(), std::nullopt);
  EXPECT_FALSE(room.Grid(0.25));
  EXPECT_FALSE(room.Fit({{{1, 0, 1}, FacingOut(kLeft)}}));
  room.Replace(1, Sheet({0, 0, -1.5}, {3, 0, 0}, {0, 3, 0}));
  EXPECT_NEAR(room.floor_m().value_or(0), -1.5, 1e-4);
  EXPECT_EQ(room.ceiling_m(), std::nullopt);
  room.Replace(1, {});
  EXPECT_EQ(room.floor_m(), std::nullopt);
}

TEST(ScannedRoom, FindsTheFloorCeilingAndWallsOfRoughRooms) {
  for (uint64_t seed = 1; seed <= 40; ++seed) {
    SCOPED_TRACE(seed);
    const SyntheticRoomOptions options = RoughRoomOptions(seed);
    const Room room = RoomOf(MakeSyntheticRoom(options).chunks);
    const double floor_m = options.world_from_room.position_m.z;
    EXPECT_NEAR(room.floor_m().value_or(99), floor_m, 0.005);
    EXPECT_NEAR(room.ceiling_m().value_or(99), options.ceiling ? floor_m + options.size_m.z : 99,
                0.01);
    const double off_rad = room.wall_yaw_rad() - Yaw(options.world_from_room.orientation);
    EXPECT_NEAR(Degrees(WrapAngle(4 * off_rad) / 4), 0, 0.5);
  }
}

TEST(ScannedRoom, FindsTheFloorAndWallsThroughTwoCentimetresOfNoise) {
  SyntheticRoomOptions options{.world_from_room = {{0, 0, -1.6}, Quat::FromYawPitchRoll(0.5)}};
  options.noise_m = 0.02;
  const Room room = RoomOf(MakeSyntheticRoom(options).chunks);
  EXPECT_NEAR(room.floor_m().value_or(0), -1.6, 0.01);
  EXPECT_NEAR(room.wall_yaw_rad(), 0.5, Radians(1.5));
}

TEST(ScannedRoom, TheFloorIsTheTopOfASlabAndNotALandingUnderIt) {
  Room room = BareRoom();
  room.Replace(100, Sheet({-2.5, -2, -0.2}, {5, 0, 0}, {0, 4, 0}));
  room.Replace(101, Sheet({3, 0, -1.2}, {2, 0, 0}, {0, 2, 0}));
  EXPECT_NEAR(room.floor_m().value_or(9), 0, 1e-4);
}

TEST(ScannedRoom, ABedThatHidesMostOfTheFloorIsNotTakenForIt) {
  const Room room =
      RoomOf({Sheet({0, 0, 0}, {0.6, 0, 0}, {0, 2, 0}), Sheet({0.6, 0, 0.55}, {2, 0, 0}, {0, 2, 0}),
              Sheet({0, 0, 2.5}, {2.6, 0, 0}, {0, 2, 0})});
  EXPECT_NEAR(room.floor_m().value_or(9), 0, 1e-4);
}

TEST(ScannedRoom, ATileFitsOnEachSurfaceWithTheHeadroomThatIsThere) {
  Room room = BareRoom();
  room.Replace(100, Sheet({0, 0, 0.75}, {1, 0, 0}, {0, 1, 0}));
  const auto expect = [&room](Vec3 near_m, Vec3 normal, RoomSurface surface, Vec3 base_m,
                              double headroom_m) {
    SCOPED_TRACE(NameOf(surface));
    const TilePlace place =
        room.Fit({{near_m, FacingOut(normal)}, 0.2}).value_or(TilePlace{{}, {{9}}});
    EXPECT_EQ(place.surface, surface);
    EXPECT_LT(Distance(place.world_from_tile.position_m, base_m), 1e-6);
    EXPECT_NEAR(place.headroom_m, headroom_m, 1e-6);
    EXPECT_TRUE(room.Fit({place.world_from_tile, 0.2, headroom_m - 1e-6, 0}));
    EXPECT_FALSE(room.Fit({place.world_from_tile, 0.2, headroom_m + 0.01}));
  };
  expect({-1, 0, 0.05}, kUp, RoomSurface::kFloor, {-1, 0, 0}, 2.6);
  expect({0.5, 0.5, 0}, kUp, RoomSurface::kFloor, {0.5, 0.5, 0}, 0.75);
  // Only a corner is under the table.
  expect({-0.09, -0.09, 0}, kUp, RoomSurface::kFloor, {-0.09, -0.09, 0}, 0.75);
  expect({0.5, 0.5, 0.8}, kUp, RoomSurface::kFurniture, {0.5, 0.5, 0.75}, 1.85);
  expect({0.5, 0.5, 2.55}, -kUp, RoomSurface::kCeiling, {0.5, 0.5, 2.6}, 1.85);
  expect({2.45, 0, 1.5}, -kForward, RoomSurface::kWall, {2.5, 0, 1.5}, Room::kReachM);
}

TEST(ScannedRoom, NoTileHangsOverAnEdgeCutsAWallOrIsOutside) {
  Room room = BareRoom();
  room.Replace(100, Sheet({0, 0, 0.75}, {1, 0, 0}, {0, 1, 0}));
  EXPECT_FALSE(FitUp(room, {0.95, 0.5, 0.75})) << "over the table's edge";
  EXPECT_FALSE(FitUp(room, {2.45, 0, 0})) << "through the wall";
  EXPECT_FALSE(FitUp(room, {-1, 0, 0.5})) << "in the air";
  EXPECT_FALSE(FitUp(room, {0, 0, 2.6})) << "on the roof";
  EXPECT_FALSE(room.Fit({{{2.5, 0, 1.5}, FacingOut(kForward)}})) << "behind the wall";
  EXPECT_FALSE(room.Fit({{{-1, 0, 0}, FacingOut(-kUp)}})) << "under the floor";
  EXPECT_FALSE(room.Fit({{{0.5, 0.5, 0.75}, FacingOut(-kUp)}})) << "under the table's top";
}

TEST(ScannedRoom, AHoleOrAThinSpikeUnderATileRefusesIt) {
  Room room;
  room.Replace(0, Sheet({-2, -2, 0}, {2.03, 0, 0}, {0, 4, 0}));
  room.Replace(1, Sheet({0.06, -2, 0}, {2, 0, 0}, {0, 4, 0}));
  room.Replace(2, {.vertices_m = {{1.01, 0.01, 0}, {1.011, 0.01, 0}, {1.01, 0.01, 0.07}},
                   .triangles = {0, 1, 2}});
  EXPECT_TRUE(FitUp(room, {-1, 0, 0}));
  EXPECT_FALSE(FitUp(room, {0, 0, 0}));
  EXPECT_FALSE(FitUp(room, {1, 0, 0}));
}

TEST(ScannedRoom, NoTileBridgesACrackButOneLiesAcrossChunksThatOverlap) {
  Room room;
  room.Replace(0, Sheet({-2, -2, 0}, {2.03, 0, 0}, {0, 4, 0}));
  room.Replace(1, Sheet({0.04, -2, 0}, {2, 0, 0}, {0, 4, 0}));
  EXPECT_FALSE(FitUp(room, {}));
  EXPECT_TRUE(FitUp(room, {0.14, 0, 0}));
  // What shows through the crack is 4 cm down, so the tile sinks to within 2.5 cm of it.
  room.Replace(2, Sheet({-0.5, -2, -0.04}, {1, 0, 0}, {0, 4, 0}));
  EXPECT_NEAR(FitUp(room, {}).value_or(TilePlace{}).world_from_tile.position_m.z, -0.015, 1e-9);
  room.Replace(2, {});
  room.Replace(1, Sheet({0.02, -2, -0.02}, {2, 0, 0}, {0, 4, 0}));
  EXPECT_TRUE(FitUp(room, {}));
}

TEST(ScannedRoom, FloorUnderATableCountsAndFloorInACabinetDoesNot) {
  for (uint64_t seed = 1; seed <= 10; ++seed) {
    const SyntheticRoom made =
        MakeSyntheticRoom({.seed = seed, .noise_m = 0.003, .mixed_winding = true});
    const Room room = RoomOf(made.chunks);
    ASSERT_GE(made.furniture.size(), 2U);
    for (const auto& [low_m, high_m, closed] : made.furniture) {
      const Vec3 middle_m = Horizontal(low_m + high_m) / 2;
      EXPECT_EQ(FitUp(room, middle_m).has_value(), !closed) << seed;
      EXPECT_EQ(FitUp(room, middle_m + kUp * high_m.z).value_or(TilePlace{}).surface,
                RoomSurface::kFurniture);
    }
  }
}

TEST(ScannedRoom, TheGridIsShiftedToFillARotatedRoom) {
  const Room room =
      RoomOf(MakeSyntheticRoom({.size_m = {3.1, 2.1, 2.4},
                                .world_from_room = {{7.3, -2, 1}, Quat::FromYawPitchRoll(1)},
                                .furniture = 0})
                 .chunks);
  const RoomGrid grid = room.Grid(0.25).value_or(RoomGrid{});
  std::map<RoomSurface, int> counts;
  for (const GridCell cell : room.Cells(grid)) {
    for (const TilePlace& place : room.PlacesIn(grid, cell)) {
      ++counts[place.surface];
      EXPECT_EQ(grid.CellAt(place.world_from_tile.position_m), cell);
      if (place.surface != RoomSurface::kWall) continue;
      EXPECT_NEAR((place.world_from_tile.orientation * kLeft).z, 1, 1e-9);
    }
  }
  EXPECT_EQ(counts[RoomSurface::kFloor], 12 * 8);
  EXPECT_EQ(counts[RoomSurface::kCeiling], 12 * 8);
  EXPECT_EQ(counts[RoomSurface::kFurniture], 0);
  // Nine rows are under the ceiling, and the lowest of them touches the floor.
  EXPECT_GE(counts[RoomSurface::kWall], 8 * 2 * (12 + 8));
  EXPECT_LE(counts[RoomSurface::kWall], 9 * 2 * (12 + 8));
}

TEST(ScannedRoom, AnswersDoNotDependOnOrderWindingOrHistory) {
  std::vector<GeometryChunk> chunks = MakeSyntheticRoom(RoughRoomOptions(3)).chunks;
  const Room fresh = RoomOf(chunks);
  Room used = RoomOf(MakeSyntheticRoom(RoughRoomOptions(4)).chunks);
  std::reverse(chunks.begin(), chunks.end());
  chunks.resize(500);
  for (size_t i = 0; i < chunks.size(); ++i) {
    std::reverse(chunks[i].triangles.begin(), chunks[i].triangles.end());
    used.Replace(static_cast<int>(i), chunks[i]);
  }
  const RoomGrid grid = fresh.Grid(0.25).value_or(RoomGrid{});
  EXPECT_EQ(used.Grid(0.25), grid);
  EXPECT_EQ(used.ceiling_m(), fresh.ceiling_m());
  EXPECT_GT(AllPlaces(fresh, grid).size(), 100U);
  EXPECT_TRUE(AllPlaces(used, grid) == AllPlaces(fresh, grid));
}

TEST(ScannedRoom, AChangeAltersOnlyTheCellsNearIt) {
  Room room = RoomOf(MakeSyntheticRoom({.size_m = {8, 6, 2.6}, .edge_m = 0.4}).chunks);
  const RoomGrid grid = room.Grid(0.25).value_or(RoomGrid{});
  auto before = AllPlaces(room, grid);
  const Vec3 corner_m{3.2, 0, 0};
  room.Replace(1000, Sheet(corner_m, {0, 1, 0}, {0, 0, 2}));
  auto after = AllPlaces(room, grid);
  EXPECT_TRUE(before != after);
  for (const GridCell cell : room.CellsNear(grid, corner_m, corner_m + Vec3{0, 1, 2})) {
    before.erase(cell);
    after.erase(cell);
  }
  EXPECT_GT(after.size(), 500U);
  EXPECT_TRUE(before == after);
}

TEST(ScannedRoom, NonsenseIsIgnoredAndVastTrianglesStillBlock) {
  const double nan = std::nan("");
  Room room = BareRoom();
  room.Replace(100, {.vertices_m = {{nan, 0, 0}, {1, 0, 0}, {0, 1, 1}, {1e300, 0, 1}},
                     .triangles = {0, 1, 2, 1, 2, 3, 1, 2, 77, 1}});
  EXPECT_TRUE(FitUp(room, {0.5, 0.5, 0}, 2.5));
  EXPECT_FALSE(room.Fit({{{nan, 0, 0}}}));
  EXPECT_FALSE(room.Fit({.size_m = nan}));
  EXPECT_FALSE(room.Fit({.height_m = nan}));
  EXPECT_FALSE(room.Grid(0));
  EXPECT_THAT(room.Cells({.tile_m = 1e-9}), IsEmpty());
  room.Replace(100, Sheet({-9e4, -9e4, -1}, {18e4, 18e4, 0}, {0, 0, 3}));
  EXPECT_FALSE(FitUp(room, {0.5, 0.5, 0}));
  EXPECT_LT(room.CellsNear({}, {-9e4, -9e4}, {9e4, 9e4}).size(), 1000U);
}

TEST(ScannedRoom, ACellIsWhereItsCentreIs) {
  const RoomGrid grid{{1, 2, 3}, kPi / 2, 0.5};
  EXPECT_LT(Distance(grid.CentreOf({2, -1}), {1.25, 3.25, 3}), 1e-12);
  EXPECT_THAT(std::vector{grid.CellAt({1.25, 3.25, 9})}, ElementsAre(GridCell{2, -1}));
}

}  // namespace
}  // namespace afield
