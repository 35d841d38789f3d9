// Actors' paths, judged against the shapes that the tests put in their way.
#include "tests/games/story/rehearsal.h"

namespace afield {
namespace {

std::string ToTheGate() { return Only(R"({"action": "go", "to": "gate"})"); }

// Ann's least distance, tick by tick until she finishes, by this measure.
template <typename Measure>
double NearestApproach(TestWorld& world, const Measure& distance_m) {
  double nearest_m = 1e9;
  for (int tick = 0; tick < 120 * 20; ++tick) {
    world.Step();
    nearest_m = std::min(nearest_m, distance_m(PositionOf(world, "ann")));
  }
  return nearest_m;
}

TEST(Walking, GoesRoundFurnitureButOverARugAndUnderALintel) {
  TestWorld world(StoryGame(), Sketch{.ann = ToTheGate(), .geometry = R"([
    {"box_m": [0.5, 3, 0.4], "position_m": [1.5, 0, 0.2]},
    {"box_m": [1, 40, 0.04], "position_m": [4.5, 0, 0.02]},
    {"box_m": [1, 40, 0.2], "position_m": [4.5, 0, 2.1]}])"}
                                   .Json());
  const double nearest_m = NearestApproach(world, [](Vec3 at_m) {
    return Length(
        {std::max(std::abs(at_m.x - 1.5) - 0.25, 0.0), std::max(std::abs(at_m.y) - 1.5, 0.0)});
  });
  EXPECT_GT(nearest_m, 0.2);
  EXPECT_LT(nearest_m, 0.5);
  EXPECT_THAT(PositionOf(world, "ann"), IsNear(Vec3{6, 0, 0}, 0.21));
}

TEST(Walking, GoesRoundAVisitorWhoStepsIntoTheWay) {
  TestWorld world(StoryGame(), Sketch{ToTheGate()}.Json());
  world.Place("head", {{4, 1.5, 1.7}});
  world.Wait(Seconds(1));
  world.Move("head", {{4, 0, 1.7}}, Seconds(1));
  EXPECT_NEAR(PositionOf(world, "ann").y, 0, 0.15);
  EXPECT_GT(NearestApproach(world, [](Vec3 at_m) { return Distance(at_m, {4, 0, 0}); }), 0.59);
  EXPECT_THAT(PositionOf(world, "ann"), IsNear(Vec3{6, 0, 0}, 0.21));
}

TEST(Walking, TwoWhoMeetHeadOnPassEachOther) {
  TestWorld world(StoryGame(), Sketch{.ann = Only(R"({"action": "go", "to": "north"})"),
                                      .bob = Only(R"({"action": "go", "to": "south"})"),
                                      .entities = R"(,
    {"class": "place", "name": "north", "position_m": [0, 5, 0]},
    {"class": "place", "name": "south", "position_m": [0, -2, 0]})"}
                                   .Json());
  world.Wait(Seconds(8));
  EXPECT_THAT(PositionOf(world, "ann"), IsNear(Vec3{0, 5, 0}, 0.21));
  EXPECT_THAT(PositionOf(world, "bob"), IsNear(Vec3{0, -2, 0}, 0.21));
}

TEST(Walking, AVisitorInTheOnlyDoorwayFailsThePlan) {
  TestWorld world(StoryGame(), Sketch{.ann = ToTheGate(), .geometry = R"([
    {"box_m": [0.1, 20, 2.5], "position_m": [4.5, 10.5, 1.25]},
    {"box_m": [0.1, 20, 2.5], "position_m": [4.5, -10.5, 1.25]}])"}
                                   .Json());
  world.Place("head", {{4.5, 0, 1.7}});
  world.Wait(Seconds(7));
  EXPECT_THAT(Told(world, {"plan_failed"}),
              testing::ElementsAre("plan_failed ann ann only blocked"));
}

TEST(Walking, AnActorGivesWayToAVisitorWhoWalksThroughThem) {
  TestWorld world(StoryGame(), Sketch{}.Json());
  world.Place("head", {{-2, 0.1, 1.7}});
  world.Move("head", {{0, 0.1, 1.7}}, Seconds(3));
  EXPECT_GT(Distance(PositionOf(world, "ann"), {0, 0.1, 0}), 0.43);
}

TEST(Walking, NobodyReachesThroughAWall) {
  TestWorld world(StoryGame(),
                  Sketch{.ann = Only(R"({"action": "take", "prop": "key"})"), .geometry = R"([
    {"box_m": [0.1, 3, 2.5], "position_m": [2.7, 0, 1.25]}])"}
                      .Json());
  world.Wait(Seconds(10));
  EXPECT_EQ(world.events("took").size(), 1U);
  EXPECT_GT(PositionOf(world, "ann").x, 2.7);
}

}  // namespace
}  // namespace afield
