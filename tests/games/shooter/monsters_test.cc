#include "tests/games/shooter/arena.h"

namespace afield {
namespace {

using testing::Contains;
using testing::IsEmpty;

constexpr std::string_view kUnhurt = R"({"settings": {"demonstration": true}})";

TEST(Monsters, EachKindComesAndHurtsAPlayerWhoStandsStill) {
  for (const char* kind : {"grunt", "dog", "knight", "ogre", "zombie", "enforcer"}) {
    Arena arena;
    arena.Add(kind, "it", {12, 3, 0}, "{}", 180);
    EXPECT_THAT(arena.Run(12), Contains(IsEvent("damaged", "it", "player1"))) << kind;
  }
}

TEST(Monsters, SeeAheadButNotBehindOrThroughWalls) {
  Arena arena;
  arena.Add("dummy", "facing", {10, 0, 0}, "{}", 180);
  arena.Add("dummy", "turned away", {0, 10, 0}, "{}", 90);
  arena.Add("dummy", "walled off", {-10, 0, 0});
  arena.Add("dummy", "too far", {0, -40, 0}, "{}", 90);
  arena.AddBox("wall", {-5, 0, 2}, {1, 4, 4}, "real");
  const Event alerted = Only(arena.Run(1), "alerted");
  EXPECT_EQ(alerted.subject.name, "facing");
  EXPECT_EQ(TextIn(alerted, "cause"), "sight");
}

TEST(Monsters, HearAShotUnlessInAmbushOrFarBehindAWall) {
  Arena arena;
  arena.Add("dummy", "listener", {0, 20, 0}, "{}", 90);
  arena.Add("dummy", "ambusher", {0, -10, 0}, R"({"ambush": true})", -90);
  arena.Add("dummy", "muffled", {-20, 0, 0});
  arena.AddBox("wall", {-5, 0, 2}, {1, 4, 4});
  const Event alerted = Only(arena.Fire(), "alerted");
  EXPECT_EQ(alerted.subject.name, "listener");
  EXPECT_EQ(TextIn(alerted, "cause"), "sound");
}

TEST(Monsters, FindTheWayOutOfACourtyardThatOpensAwayFromThePlayer) {
  Arena arena(kUnhurt);
  arena.AddBox("front", {4, 0, 3}, {2, 30, 6}, "real");
  arena.AddBox("north wing", {11, 14, 3}, {12, 2, 6}, "real");
  arena.AddBox("south wing", {11, -14, 3}, {12, 2, 6}, "real");
  arena.Add("dog", "dog", {7, 0, 0});
  arena.LookAt({-5, 0, 1});
  arena.Fire();
  EXPECT_THAT(arena.Run(25), Contains(IsEvent("attacked", "dog", "player1")));
}

TEST(Monsters, TakeTheStairsToAPlayerOnAPlatform) {
  Arena arena(kUnhurt);
  arena.AddBox("platform", {0, 0, 1}, {4, 4, 2});
  for (int step = 1; step <= 4; ++step) {
    arena.AddBox("step", {-4.25 + 0.5 * step, 0, 0.2 * step}, {0.5, 2, 0.4 * step});
  }
  arena.Add("knight", "knight", {8, 0, 0}, "{}", 180);
  arena.StandAt({0, 0, 2});
  EXPECT_THAT(arena.Run(15), Contains(IsEvent("attacked", "knight", "player1")));
  EXPECT_NEAR(arena.PositionOf("knight").z, 2, 1e-6);
}

TEST(Monsters, OpenADoorUnlessItIsLocked) {
  for (const bool locked : {false, true}) {
    Arena arena(kUnhurt);
    arena.AddBox("north", {5, 51, 2}, {1, 100, 4});
    arena.AddBox("south", {5, -51, 2}, {1, 100, 4});
    arena.Add("door", "door", {5, 0, 1.5},
              locked ? R"({"size_m": [0.1, 2, 3], "key": "gold"})" : R"({"size_m": [0.1, 2, 3]})");
    arena.Add("dog", "dog", {9, 0, 0});
    arena.Fire();
    arena.Run(6);
    EXPECT_EQ(arena.PositionOf("dog").x > 5, locked);
  }
}

TEST(Monsters, AreNeverLeftInADoor) {
  Arena arena;
  arena.Add("door", "door", {1, 0, 1.5},
            R"({"size_m": [0.4, 2, 3], "slide_m": [0, 4, 0], "wait_s": -1})");
  arena.Add("door", "shut", {9, 0, 1.5}, R"({"size_m": [0.4, 2, 3], "id": "never"})");
  arena.Add("dummy", "in the way", {1, 4, 0});
  arena.Add("dummy", "misplaced", {9, 0, 0});
  EXPECT_THAT(Only(arena.Run(2), "killed"), IsEvent("killed", "door", "in the way"));
  EXPECT_GT(std::abs(arena.PositionOf("misplaced").x - 9), 0.2 + kDummyRadiusM);
}

TEST(Monsters, FlinchAndDieOnce) {
  Arena arena;
  arena.Add("grunt", "grunt", {3, 0, 0});
  arena.AimAt({3, 0, 1});
  EXPECT_THAT(arena.Fire(), Contains(IsEvent("flinched", "grunt", "")));
  EXPECT_EQ(NumberIn(Named(arena.Fire(), "damaged").at(0), "health_lost"), 6);
  EXPECT_THAT(arena.Fire(), Contains(IsEvent("shot_missed")));
  EXPECT_THAT(Only(arena.events(), "killed"), IsEvent("killed", "player1", "grunt"));
  arena.Run(5);
  EXPECT_FALSE(arena.world().Find("grunt"));
}

TEST(Monsters, TurnOnAnotherKindThatShootsThem) {
  Arena arena(
      R"({"settings": {"demonstration": true}, "content": {"monsters": {"ogre": {"speed_mps": 0, "attacks": ["saw"]}}}})");
  arena.Add("ogre", "ogre", {4, 0, 0}, "{}", 180);
  arena.Add("grunt", "grunt", {5.2, 0, 0}, "{}", 180);
  const Events events = arena.Run(8);
  EXPECT_THAT(events, Contains(IsEvent("alerted", "ogre", "grunt")));
  EXPECT_THAT(events, Contains(IsEvent("killed", "ogre", "grunt")));
  EXPECT_EQ(arena.Shown("score"), 0);
}

TEST(Monsters, EnforcersBoltCanBeDucked) {
  for (const bool ducks : {true, false}) {
    Arena arena;
    arena.Add("enforcer", "enforcer", {7, 0, 0}, "{}", 180);
    for (int tick = 0; tick < 240 && Named(arena.events(), "attacked").empty(); ++tick)
      arena.Step();
    arena.player().velocity_mps.z = ducks ? -1.5 : 0;
    arena.Run(0.4);
    arena.player().velocity_mps.z = 0;
    arena.Run(0.8);
    EXPECT_EQ(arena.Shown("health"), ducks ? 100 : 85);
  }
}

TEST(Monsters, AreMovedOutOfAWallOrReportedIfThereIsNoRoom) {
  Arena arena;
  arena.AddBox("block", {20, 0, 5}, {20, 20, 10});
  arena.Add("grunt", "shallow", {10.5, 0, 0});
  arena.Add("ogre", "buried", {20, 0, 0});
  EXPECT_EQ(TextIn(Only(arena.Step(), "left_out"), "class"), "ogre");
  EXPECT_LT(arena.PositionOf("shallow").x, 9.7);
  EXPECT_GT(arena.PositionOf("shallow").x, 9);
}

}  // namespace
}  // namespace afield
