// What tracking's faults come to in a whole game.
#include <gmock/gmock.h>

#include "afield/random.h"
#include "afield/stage.h"
#include "afield/testing/test_world.h"
#include "tests/support/program.h"

namespace afield {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::SizeIs;

GameDefinition StageWithFeet() {
  GameDefinition game = StageGame();
  game.vocabulary.role_parts.emplace_back("foot");
  return game;
}

// A boot that follows the foot, and a ball that floats 0.3 m along the x axis.
constexpr std::string_view kBootAndBall = R"({"gravity_mps2": 0, "entities": [
    {"class": "marker", "name": "boot",
     "properties": {"follows": "foot", "shape": {"type": "sphere", "radius_m": 0.05}}},
    {"class": "actor", "name": "ball", "position_m": [0.3, 0, 1],
     "properties": {"shape": {"type": "sphere", "radius_m": 0.05}}}]})";

TEST(TrackedPlay, ABodyThatFollowsAnUnfedRoleDoesNotAppearAtTheHead) {
  TestWorld world(StageWithFeet(), kBootAndBall);
  world.Place("head", {{0, 0, 1.7}});
  world.Wait(Seconds(1));
  EXPECT_THAT(world.events("appeared"), IsEmpty());
  world.Place("foot", {kUp});
  world.Wait(Seconds(1));
  EXPECT_THAT(world.events("appeared"), SizeIs(1));
}

TEST(TrackedPlay, ABodyWhoseTrackerLeapsStrikesNothingOnTheWay) {
  for (const bool leaps : {true, false}) {
    TestWorld world(StageWithFeet(), kBootAndBall);
    world.Place("foot", {kUp});
    world.Wait(Seconds(1));
    world.Move("foot", {{0.6, 0, 1}}, leaps ? Milliseconds(1) : Milliseconds(100));
    world.Wait(Seconds(1));
    EXPECT_EQ(world.events("hit").empty(), leaps);
  }
}

TEST(TrackedPlay, APuppetThatShakesAndThenStandsStillStaysTracked) {
  TestWorld world(StageGame());
  Random random(1, "shaking");
  for (int i = 0; i < 240; ++i) {
    world.Place("head", {{random.Normal(0, 0.01), random.Normal(0, 0.01), 1.7}});
    world.Step();
  }
  world.Wait(Seconds(2));
  EXPECT_THAT(world.events("tracking_lost"), IsEmpty());
}

TEST(TrackedPlay, APlayerWhoseTrackersFreezeIsLostAndNotATarget) {
  const Outcome run = Shell()(
      "afield simulate deathmatch --duration 30 -o run.mcap >&2 "
      "--faults player2/head:freeze@5,player2/gun:freeze@5 && "
      "afield export run.mcap events | grep -E 'event.:.(tracking_lost|killed)'");
  ASSERT_EQ(run.status, 0) << run.err;
  EXPECT_THAT(run.Lines(), SizeIs(2));
  EXPECT_THAT(run.out, Not(HasSubstr("killed")));
}

TEST(TrackedPlay, NorthIsCalibratedOnlyFromSecondsThatHaveACompass) {
  AFIELD_NEEDS_REAL_DATA();
  const Outcome north = Shell()(
      "afield import $DATA/gps_imu/sensorlogger_galaxy_a5 --body-axes rfu --level empty "
      "-o walk.mcap >&2 && afield calibrate north walk.mcap -o rig.json --json");
  ASSERT_EQ(north.status, 0) << north.err;
  // Its IMU was cut to 180 s of the walk.
  EXPECT_THAT(*At(north.Json(), "residuals").array(),
              SizeIs(testing::AllOf(testing::Gt(150), testing::Le(181))));
}

}  // namespace
}  // namespace afield
