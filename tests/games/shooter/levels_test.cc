#include "tests/games/shooter/arena.h"

namespace afield {
namespace {

using testing::Contains;
using testing::IsEmpty;

TEST(Doors, OpenOnApproachAndWaitUntilThePlayerHasGone) {
  Arena arena;
  arena.Add("door", "door", {4, 0, 1.5},
            R"({"size_m": [0.2, 2, 3], "slide_m": [0, 2, 0], "wait_s": 1})");
  arena.Add("dummy", "beyond", {8, 0, 0});
  EXPECT_EQ(TextIn(Only(arena.Fire(), "shot_missed"), "blocked_by"), "door");
  EXPECT_THAT(arena.WalkTo({3, 0, 0}), Contains(IsEvent("door_opened", "player1", "door")));
  EXPECT_THAT(Named(arena.Run(4), "door_closed"), IsEmpty());
  EXPECT_THAT(arena.PositionOf("door"), IsNear(Vec3{4, 2, 1.5}, 1e-4));
  EXPECT_THAT(arena.Fire(), Contains(IsEvent("shot_hit")));
  arena.WalkTo({0, 0, 0});
  EXPECT_THAT(arena.PositionOf("door"), IsNear(Vec3{4, 0, 1.5}, 1e-4));
}

TEST(Doors, ThatAreToldToShutWaitForTheDoorwayToClear) {
  Arena arena;
  arena.Add("door", "door", {0, 0, 1.5},
            R"({"size_m": [0.2, 2, 3], "starts_open": true, "id": "trap", "wait_s": -1})");
  arena.Add("trigger", "tripwire", {0, 0, 1}, R"({"target": "trap", "once": true})");
  arena.Run(2);
  EXPECT_NEAR(arena.PositionOf("door").z, 4.5, 1e-4);
  arena.WalkTo({2, 0, 0});
  arena.Run(1);
  EXPECT_NEAR(arena.PositionOf("door").z, 1.5, 1e-4);
}

TEST(Doors, NeedTheirOwnKey) {
  Arena arena;
  arena.Add("door", "door", {4, 0, 1.5}, R"({"size_m": [0.2, 2, 3], "key": "gold"})");
  arena.Add("silver_key", "silver", {1, 0, 0});
  arena.Add("gold_key", "gold", {3, 3, 0});
  arena.WalkTo({3, 0, 0});
  EXPECT_THAT(Named(arena.Run(1.1), "door_opened"), IsEmpty());
  EXPECT_EQ(arena.SceneOf().hud.back().text, "You need the gold key");
  arena.WalkTo({3, 3, 0});
  EXPECT_THAT(arena.WalkTo({3, 0, 0}), Contains(IsEvent("door_opened")));
}

TEST(Triggers, CountAButtonAShotAndADeathAndThenOpenADoorAfterTheirDelay) {
  Arena arena(R"({"content": {"monsters": {"dummy": {"health": 1}}}})");
  arena.Add("button", "pressed", {2, 0, 1}, R"({"target": "counter", "wait_s": -1})");
  arena.Add("button", "shot", {1, 4, 1}, R"({"target": "counter", "shootable": true})");
  arena.Add("dummy", "guard", {1, -4, 0}, R"({"target": "counter"})");
  arena.Add("trigger", "counter", {},
            R"({"id": "counter", "touch": false, "count": 3, "delay_s": 2, "target": "exit"})");
  arena.Add("door", "exit", {20, 0, 1}, R"({"id": "exit"})");
  arena.WalkTo({1.2, 0, 0});
  arena.AimAt({1, 4, 1});
  arena.Fire();
  EXPECT_EQ(Named(arena.events(), "button_pressed").size(), 2);
  EXPECT_THAT(Named(arena.events(), "triggered"), IsEmpty());
  arena.AimAt({1, -4, 1});
  EXPECT_THAT(arena.Fire(), Contains(IsEvent("triggered", "player1", "counter")));
  EXPECT_THAT(Named(arena.Run(1.1), "door_opened"), IsEmpty());
  EXPECT_THAT(arena.Run(0.2), Contains(IsEvent("door_opened", "player1", "exit")));
}

TEST(Triggers, InARingDoNotHangATick) {
  Arena arena;
  arena.Add("trigger", "a", {0, 0, 1}, R"({"id": "a", "target": "b", "wait_s": 0})");
  arena.Add("trigger", "b", {9, 0, 1}, R"({"id": "b", "target": "a", "wait_s": 0})");
  EXPECT_LE(Named(arena.Run(1), "triggered").size(), 2 * 120);
}

TEST(Rounds, GoalEndsOneAndTheNextWaitsForTheWalkBack) {
  Arena arena(R"({"settings": {"mode": "solo", "intermission_s": 0.5}})");
  arena.Add("start", "start", {});
  arena.Add("goal", "exit", {3, 0, 1});
  EXPECT_EQ(TextIn(Only(arena.WalkTo({3, 0, 0}), "round_ended"), "reason"), "goal");
  EXPECT_THAT(Named(arena.Run(2), "round_started"), IsEmpty());
  EXPECT_THAT(arena.WalkTo({}), Contains(IsEvent("round_started")));
  EXPECT_THAT(arena.WalkTo({3, 0, 0}), Contains(IsEvent("reached_goal")));
}

TEST(Rounds, HeldButtonRestartsTheLevelButATapDoesNot) {
  Arena arena(R"({"content": {"monsters": {"dummy": {"health": 1}}}})");
  arena.Add("dummy", "guard", {4, 0, 0});
  arena.Fire();
  arena.Tap(Button::kRestart);
  EXPECT_THAT(Named(arena.Run(2), "round_started"), IsEmpty());
  EXPECT_EQ(arena.Shown("score"), 1);
  arena.Press(Button::kRestart, true);
  EXPECT_EQ(Only(arena.Run(3), "round_started").subject.name, "player1");
  EXPECT_EQ(arena.Shown("score"), 0);
  EXPECT_EQ(arena.Shown("shells"), 25);
  EXPECT_THAT(arena.Fire(), Contains(IsEvent("killed", "player1", "guard")));
}

TEST(Rounds, DeathLosesASoloRound) {
  Arena arena(R"({"settings": {"mode": "solo"}})");
  arena.Add("trigger", "pit", {0, 0, 0.5}, R"({"damage": 666002})");
  const Events events = arena.Run(1);
  EXPECT_THAT(Only(events, "killed"), IsEvent("killed", "pit", "player1"));
  EXPECT_EQ(TextIn(Only(events, "round_ended"), "reason"), "defeat");
}

TEST(Rounds, TimeLimitGivesTheWinToTheLeader) {
  Arena arena(
      R"({"settings": {"mode": "deathmatch", "time_limit_s": 2}, "content": {"player": {"health": 1}}})");
  arena.StandAt({-2, 0, 0}, 2);
  arena.Fire(2);
  EXPECT_THAT(Named(arena.Run(1), "round_ended"), IsEmpty());
  EXPECT_EQ(Only(arena.Run(0.2), "round_ended").subject.name, "player2");
}

TEST(Rounds, DemonstrationCostsNeitherHealthNorAmmunition) {
  Arena arena(R"({"settings": {"demonstration": true}})");
  arena.Add("ogre", "ogre", {-2, 0, 0});
  arena.Fire();
  EXPECT_THAT(arena.Run(3), Contains(IsEvent("attacked")));
  EXPECT_EQ(arena.Shown("health"), 100);
  EXPECT_EQ(arena.Shown("shells"), 100);
}

TEST(Levels, MistakesAreRefusedWithTheirPath) {
  const auto refusal = [](std::string_view json) { return Arena(json).Create().status(); };
  EXPECT_THAT(refusal(R"({"settings": {"mode": "deathmach"}})"), FailsWith("\"deathmatch\"?"));
  EXPECT_THAT(refusal(R"({"entities": [{"class": "grnt"}]})"), FailsWith("\"grunt\"?"));
  EXPECT_THAT(refusal(R"({"entities": [{"class": "door", "properties": {"wait": 1}}]})"),
              FailsWith("entities[0].properties.wait"));
  EXPECT_THAT(refusal(R"({"content": {"player": {"weapons": ["bite"]}}})"),
              FailsWith("player.weapons[0]"));
  EXPECT_THAT(refusal(R"({"content": {"player": {"weapons": []}}})"),
              FailsWith("at least one weapon"));
  EXPECT_THAT(refusal(R"({"content": {"weapons": {"shotgun": {"ammo": "shels"}}}})"),
              FailsWith("shotgun.ammo"));
  EXPECT_THAT(refusal(R"({"content": {"weapons": {"shotgun": {"spread": [1]}}}})"),
              FailsWith("two numbers"));
  EXPECT_THAT(refusal(R"({"settings": {"roaming": {"monsters": ["cat"]}}})"),
              FailsWith("roaming.monsters[0]"));
}

}  // namespace
}  // namespace afield
