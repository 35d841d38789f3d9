// Uses each of miner.cc's extensions from the command line.
#include <cstring>

#include "afield/text.h"
#include "io/base/shell_words.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

constexpr std::string_view kShed = R"({"type": "Polygon", "coordinates":
    [[[10, 48], [10.0002, 48], [10.0002, 48.0001], [10, 48.0001], [10, 48]]]})";

constexpr std::string_view kYard = R"({
"classname" "worldspawn"
{
( -256 0 0 ) ( -256 1 0 ) ( -256 0 1 ) rock 0 0 0 1 1
( 256 0 0 ) ( 256 0 1 ) ( 256 1 0 ) rock 0 0 0 1 1
( 0 -256 0 ) ( 0 -256 1 ) ( 1 -256 0 ) rock 0 0 0 1 1
( 0 256 0 ) ( 1 256 0 ) ( 0 256 1 ) rock 0 0 0 1 1
( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) rock 0 0 0 1 1
( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) rock 0 0 0 1 1
}
}
{
"classname" "info_player_start"
"origin" "32 0 24"
}
{
"classname" "item_health"
"origin" "64 96 40"
}
{
"classname" "monster_dog"
"origin" "-64 0 24"
}
)";

class Extended : public CliTest {
 protected:
  Outcome Miner(const std::string& arguments) {
    return sh_(Cat(ShellWord(InBuildTree("bin/miner")), " ", arguments));
  }
  Value Saved(const std::string& name) { return ReadJsonFile(sh_.folder.Path(name)).value(); }
};

TEST_F(Extended, ItsScenarioPlaysItsBotOnItsLevel) {
  const Outcome list = Miner("simulate --list");
  EXPECT_THAT(list.out,
              testing::AllOf(HasSubstr("shift"), HasSubstr("stroll"), Not(HasSubstr("patrol"))));
  ASSERT_THAT(Miner("simulate shift -o a.mcap"), Passes());
  EXPECT_THAT(Miner("info a.mcap"), Exits(0, "pit"));
  EXPECT_THAT(Miner("export a.mcap events | grep -c dug"), Exits(0, "6"));
  EXPECT_THAT(Miner("replay a.mcap --check bits"), Passes());
  EXPECT_THAT(Miner("simulate shift --level empty -o b.mcap"), Passes());
  EXPECT_THAT(Miner("simulate shift --level pot -o c.mcap"), Exits(2, "\"pit\""));
}

TEST_F(Extended, ItsCommandIsLikeAnyOtherAndTheCitysIsAbsent) {
  EXPECT_THAT(Miner("--help"), Exits(0, "Say what coins are worth."));
  EXPECT_EQ(At(Miner("price --coins 3 --json").Json(), "worth"), Value(15));
  EXPECT_THAT(Miner("price --coins 100"), Exits(2, "from 0 to 99"));
  EXPECT_THAT(Miner("city room.obj -o a.json"), Exits(2, "is not a command"));
}

TEST_F(Extended, LevelStocksBuildingsWithItsOwnThings) {
  sh_.folder.Write("shed.geojson", kShed);
  EXPECT_THAT(Miner("level shed.geojson --coins 7 -o a.json"), Exits(0, "1 building, 7 coins"));
  EXPECT_THAT(Miner("simulate stroll --duration 1 --level a.json -o a.mcap"), Passes());
  EXPECT_THAT(Miner("level shed.geojson --monsters 7 -o b.json"), Exits(2, "--monsters"));
}

TEST_F(Extended, LevelSetsItsOwnThingsDownInAQuakeMap) {
  sh_.folder.Write("yard.map", kYard);
  EXPECT_THAT(Miner("level yard.map -o a.json"), Exits(0, "left out: monster_dog"));
  EXPECT_EQ(At(Saved("a.json"), "anchor/start_m"), Value(Vec3{1, 0, 0}));
  EXPECT_EQ(ToJson(At(Saved("a.json"), "entities")), R"([{"class":"coin","position_m":[2,3,0]}])");
}

TEST_F(Extended, AGameWithNoStockingGetsTheGeometryAndAStart) {
  sh_.folder.Write("yard.map", kYard);
  ASSERT_THAT(sh_("afield level yard.map --for stage -o a.json"), Exits(0, "12 triangles"));
  EXPECT_EQ(At(Saved("a.json"), "game"), Value("stage"));
  EXPECT_THAT(sh_("afield simulate stroll --duration 1 --level a.json -o a.mcap"), Passes());
  sh_.folder.Write("shed.geojson", kShed);
  EXPECT_THAT(sh_("afield level shed.geojson --for stage --items 2 -o b.json"),
              Exits(2, "has no items"));
}

TEST_F(Extended, ItsDeviceIsListedCheckedAndRecorded) {
  EXPECT_THAT(Miner("doctor --help"), Exits(0, "statue:"));
  EXPECT_THAT(Miner("doctor 'statue:?hieght=1'"), Exits(2, "\"height\""));
  ASSERT_THAT(Miner("live 'statue:?height=1.25' --headless --duration 1 --record a.mcap"),
              Passes());
  EXPECT_THAT(Miner("export a.mcap samples"), Exits(0, "[0,0,1.25]"));
}

TEST_F(Extended, ItsFormatIsRecognisedAndImported) {
  std::string steps;
  for (int i = 0; i <= 40; ++i) steps += Cat("STEP ", i * 0.05, " ", i * 0.0625, "\n");
  sh_.folder.Write("walk.log", steps);
  EXPECT_EQ(At(Miner("import walk.log -o a.mcap --json").Json(), "files/0/format"), Value("steps"));
  EXPECT_THAT(Miner("export a.mcap samples"), Exits(0, "[2.5,0,1.7]"));
  EXPECT_THAT(Miner("import walk.log --format steps -o b.mcap"), Passes());
}

TEST_F(Extended, WithNoPlayerBotAWalkerJoinsAMatchThatIsUnderWay) {
  ASSERT_THAT(sh_(Cat("PATH=", ShellWord(InBuildTree("bin")), R"sh(:$PATH
      miner live --serve 127.0.0.1:0 --headless --duration 120 --record a.mcap >log 2>&1 &
      server=$!
      until grep -qs 'Serving on' log; do kill -0 $server || exit; sleep 0.05; done
      sleep 0.5
      miner join $(grep -o '127.0.0.1:[0-9]*' log | head -1) --headless --bot gun --duration 2 \
        --ticket-file ticket
      joined=$?
      kill -INT $server
      wait $server && exit $joined)sh")),
              Passes());
  const std::vector<Value> poses = Miner("export a.mcap poses --role head").Lines();
  ASSERT_GT(poses.size(), 30U);
  EXPECT_NE(At(poses.front(), "position_m"), At(poses.back(), "position_m"));
  EXPECT_THAT(Miner("info a.mcap"), Exits(0, "bot/player1/gun"));
}

#ifdef AFIELD_DRAWS
// A quarter turn takes the coin a second.
TEST_F(Extended, ItsModelTurnsAndItsSoundIsHeardInAFilm) {
  ASSERT_THAT(Miner("simulate shift -o a.mcap"), Passes());
  const Outcome filmed = Miner(
      "render a.mcap --eye 3,0,1 --look-at 0,0,1 --mode optical --no-hud --size 64x64 --to 2 "
      "--fps 1 -o a.mp4");
  if (filmed.status != 0 && sh_("type ffmpeg").status != 0) GTEST_SKIP() << filmed.err;
  ASSERT_THAT(filmed, Passes());

  const std::string grey = sh_("ffmpeg -i a.mp4 -f rawvideo -pix_fmt gray -").out;
  constexpr ptrdiff_t kFrame = 4096;
  ASSERT_EQ(std::ssize(grey), 2 * kFrame);
  const auto is_lit = [](char pixel) { return static_cast<unsigned char>(pixel) > 60; };
  const auto face_on = std::count_if(grey.begin(), grey.begin() + kFrame, is_lit);
  EXPECT_GT(face_on, 50);
  EXPECT_LT(std::count_if(grey.begin() + kFrame, grey.end(), is_lit), face_on / 4);

  const std::string bytes = sh_("ffmpeg -i a.mp4 -ss 0.2 -t 0.5 -ac 1 -f f32le -").out;
  std::vector<float> wave(bytes.size() / sizeof(float));
  std::memcpy(wave.data(), bytes.data(), wave.size() * sizeof(float));
  int cycles = 0;
  for (size_t i = 1; i < wave.size(); ++i) cycles += wave[i - 1] < 0 && wave[i] >= 0 ? 1 : 0;
  EXPECT_NEAR(cycles, 2000 * 0.5, 10);
}
#endif

}  // namespace
}  // namespace afield
