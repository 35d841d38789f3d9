// `afield city`, judged by the inspector. AFIELD_CITY_SEEDS=20 tries that many seeds in each room.
#include <gmock/gmock.h>

#include <cstdio>
#include <cstdlib>
#include <set>

#include "afield/text.h"
#include "io/base/json.h"
#include "sim/rooms/synthetic_room.h"
#include "tests/games/city/inspector.h"
#include "tests/support/program.h"

namespace afield {
namespace {

using ::testing::HasSubstr;

int SeedsToTry() {
  const char* seeds = std::getenv("AFIELD_CITY_SEEDS");
  return seeds != nullptr ? std::atoi(seeds) : 1;
}

std::vector<inspector::Piece> PiecesIn(const Value& result) {
  std::vector<inspector::Piece> pieces;
  for (const Value& tile : *result.Find("tiles")->array()) {
    const auto number = [&tile](std::string_view path) { return *At(tile, path).number(); };
    pieces.push_back(
        {At(tile, "kind") == "road", *At(tile, "surface").text(),
         inspector::Xyz{number("centre_m/0"), number("centre_m/1"), number("centre_m/2")},
         number("yaw_deg"), number("height_m")});
  }
  return pieces;
}

// Returns the surfaces that were built on.
std::set<std::string> ExpectSoundCity(const std::string& obj, double floor_m, int seed,
                                      const std::string& options = "") {
  SCOPED_TRACE(Cat("seed ", seed, options));
  const Shell shell{};
  const Outcome made = shell(Cat("afield city ", obj, " -o l.json --json --seed ", seed, options));
  EXPECT_EQ(made.status, 0) << made.err;
  if (made.status != 0) return {};
  const Value result = made.Json();
  const std::vector<inspector::Piece> pieces = PiecesIn(result);
  const double found_floor_m = *result.Find("floor_m")->number();
  const inspector::Findings findings = inspector::Inspect(
      inspector::FacetsOfObj(ContentsOf(obj)), floor_m, *result.Find("tile_m")->number(), pieces);
  EXPECT_NEAR(found_floor_m, floor_m, 0.03);
  EXPECT_EQ(findings.Faults(), "");
  EXPECT_GE(findings.covered, 0.6);
  std::printf(
      "seed %d: %zu tiles, floor off by %.1f mm, %.1f%% covered, gap %.1f mm, bump %.1f mm\n", seed,
      pieces.size(), 1000 * (found_floor_m - floor_m), 100 * findings.covered,
      1000 * findings.widest_gap_m, 1000 * findings.deepest_bump_m);
  std::set<std::string> surfaces;
  for (const inspector::Piece& piece : pieces) surfaces.insert(piece.surface);
  return surfaces;
}

double LabelledFloorM(const std::string& room) {
  const Value labels = ReadJsonFile(RealData(Cat("rooms/", room, ".labels.json"))).value();
  for (const Value& label : *labels.Find("spatialEntities")->array()) {
    if (At(label, "semanticLabel_META") == "FLOOR") {
      return *At(label, "locatable_META/position/y").number();
    }
  }
  return std::nan("");
}

class RealRoom : public ::testing::TestWithParam<const char*> {};

TEST_P(RealRoom, GetsASoundCityOnEverySurface) {
  AFIELD_NEEDS_REAL_DATA();
  const std::string room = GetParam();
  for (int seed = 1; seed <= SeedsToTry(); ++seed) {
    EXPECT_THAT(ExpectSoundCity(RealData(Cat("rooms/", room, ".obj")), LabelledFloorM(room), seed),
                ::testing::ElementsAre("ceiling", "floor", "furniture", "wall"));
  }
}

INSTANTIATE_TEST_SUITE_P(Quest, RealRoom,
                         ::testing::Values("quest_living_room", "quest_meeting_room",
                                           "quest_office_small"));

void ExpectSoundCityIn(const SyntheticRoomOptions& room, int seed,
                       const std::string& options = "") {
  const ScratchFolder folder;
  ExpectSoundCity(folder.Write("room.obj", ObjText(MakeSyntheticRoom(room).chunks)),
                  room.world_from_room.position_m.z, seed, options);
}

TEST(GeneratedRoom, LShapedAndRotatedGetsASoundCity) {
  for (int seed = 1; seed <= SeedsToTry(); ++seed) {
    ExpectSoundCityIn({.seed = static_cast<uint64_t>(seed),
                       .l_shaped = true,
                       .world_from_room = {{7, -3, -1.4}, Quat::FromYawPitchRoll(0.6 * seed)},
                       .noise_m = 0.003},
                      seed);
  }
}

TEST(GeneratedRoom, RoughGetsASoundCity) {
  for (int seed = 1; seed <= 2 * SeedsToTry(); ++seed) {
    ExpectSoundCityIn(RoughRoomOptions(static_cast<uint64_t>(seed)), seed);
  }
}

TEST(GeneratedRoom, NoTileLiesOverTheVeryTipOfAHole) {
  ExpectSoundCityIn(RoughRoomOptions(39), 39);
}

TEST(GeneratedRoom, TooNoisyForTheUsualTileGetsASoundCityOfSmallerOnes) {
  ExpectSoundCityIn({.size_m = {3, 2.5, 2.4}, .furniture = 1, .edge_m = 0.1, .noise_m = 0.02}, 1);
}

TEST(GeneratedRoom, OtherSizesOfTileAreSoundToo) {
  ExpectSoundCityIn({.size_m = {2.5, 2, 2}, .furniture = 1}, 1, " --tile 0.07");
  ExpectSoundCityIn({.size_m = {6, 5, 2.5}, .furniture = 1, .edge_m = 0.4}, 1, " --tile 0.5");
}

class CityCommandTest : public ::testing::Test {
 protected:
  const std::vector<GeometryChunk> chunks =
      MakeSyntheticRoom({.size_m = {4, 3, 2.5}, .furniture = 2, .edge_m = 0.25}).chunks;
  Shell shell;
  const std::string obj = shell.folder.Write("room.obj", ObjText(chunks));
};

TEST_F(CityCommandTest, ItsLevelBuildsTheSameCityUnderAnyRunsSeed) {
  const std::vector<inspector::Piece> pieces =
      PiecesIn(shell("afield city room.obj -o l.json --seed 5 --json").Json());
  const auto roads = std::count_if(pieces.begin(), pieces.end(),
                                   [](const inspector::Piece& piece) { return piece.road; });
  ASSERT_EQ(shell("afield simulate city --level l.json --seed 9 --duration 11 -o t.mcap").status,
            0);
  const std::vector<Value> changes =
      shell("afield export t.mcap events | grep city_changed").Lines();
  ASSERT_EQ(changes.size(), 1);
  EXPECT_EQ(At(changes[0], "roads_added"), Value(roads));
  EXPECT_EQ(At(changes[0], "buildings_added"), Value(std::ssize(pieces) - roads));
  EXPECT_EQ(shell("afield replay t.mcap --check sync").status, 0);
}

TEST_F(CityCommandTest, ASmoothFloorKeepsTheUsualTile) {
  EXPECT_EQ(At(shell("afield city room.obj -o l.json --json").Json(), "tile_m"), Value(0.15));
}

TEST_F(CityCommandTest, TheSeedDecidesTheCity) {
  const std::string command = "afield city room.obj -o l.json --json --seed ";
  EXPECT_TRUE(shell(command + "1").out == shell(command + "1").out);
  EXPECT_FALSE(shell(command + "1").out == shell(command + "2").out);
}

TEST_F(CityCommandTest, ARoomIsAsHighWhicheverWayUpItWasSaved) {
  shell.folder.Write("z.obj", ObjText(chunks, false));
  for (const std::string file : {"room.obj --up y", "z.obj --up z"}) {
    int on_ceiling = 0;
    for (const auto& piece : PiecesIn(shell("afield city -o l.json --json " + file).Json())) {
      if (piece.surface != "ceiling") continue;
      ++on_ceiling;
      ASSERT_NEAR(piece.centre_m[2], 2.5, 0.001) << file;
    }
    EXPECT_GT(on_ceiling, 50) << file;
  }
}

TEST_F(CityCommandTest, RefusalsNameTheOptionAndWriteNothing) {
  shell.folder.Write("z.obj", ObjText(chunks, false));
  shell.folder.Write("cm.obj", ObjText(chunks, true, 100));
  for (const auto& [arguments, option] :
       {std::pair{"z.obj", "--up"}, {"cm.obj", "--scale"}, {"room.obj --tile 0", "--tile"}}) {
    const Outcome refused = shell(Cat("afield city -o l.json ", arguments));
    EXPECT_EQ(refused.status, 2);
    EXPECT_THAT(refused.err, HasSubstr(option));
  }
  EXPECT_NE(shell("test -e l.json").status, 0);
}

}  // namespace
}  // namespace afield
