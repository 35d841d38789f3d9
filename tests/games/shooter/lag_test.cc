// Shots of players who see the world late.
#include "tests/games/shooter/arena.h"

namespace afield {
namespace {

using testing::SizeIs;

// One pellet that kills, twice a second.
constexpr std::string_view kRifleDuel = R"({"settings": {"mode": "deathmatch"},
    "content": {"weapons": {"shotgun": {"pellets": 1, "damage": 100}}}})";

Events TapSeeing(Arena& arena, std::optional<Time> seen, int number = 1) {
  arena.Send({}, ButtonEdge{0, true, seen}, number);
  arena.Send(Milliseconds(1), ButtonEdge{0, false, seen}, number);
  return arena.Step();
}

// Player 2 runs across at 3 m/s, and player 1 shoots at where their head was that long ago.
Events ShootAtThePast(double ago_s, bool says_so) {
  Arena arena(kRifleDuel);
  arena.StandAt({5, -3, 0}, 2);
  arena.player(2).velocity_mps = {0, 3, 0};
  arena.AimAt({5, 0, kEyesM});
  arena.Run(1);
  const Time seen = arena.world().now();
  arena.Run(ago_s);
  return TapSeeing(arena, says_so ? std::optional(seen) : std::nullopt);
}

TEST(Lag, ShotMeetsItsTargetWhereTheShooterSawIt) {
  EXPECT_THAT(Named(ShootAtThePast(0.3, true), "killed"), SizeIs(1));
  EXPECT_THAT(Named(ShootAtThePast(0.3, false), "shot_missed"), SizeIs(1));
}

TEST(Lag, WorldIsWoundBackByHalfASecondAtMost) {
  EXPECT_THAT(Named(ShootAtThePast(0.48, true), "killed"), SizeIs(1));
  const Events late = ShootAtThePast(0.7, true);
  EXPECT_THAT(Named(late, "shot_missed"), SizeIs(1));
  EXPECT_EQ(NumberIn(Only(late, "fired"), "rewind_s"), 0.5);
}

TEST(Lag, PressCannotClaimToHaveSeenTheFuture) {
  Arena arena(kRifleDuel);
  arena.Run(1);
  const Events events = TapSeeing(arena, arena.world().now() + Seconds(5));
  EXPECT_EQ(NumberIn(Only(events, "fired"), "rewind_s"), 0);
}

TEST(Lag, PlayerWhoSteersShootsFromWhereTheySawThemselves) {
  Arena arena(kRifleDuel);
  arena.player().has_position = false;
  arena.player().axes = {0, 1};
  arena.Run(1);
  const Time seen = arena.world().now();
  const Vec3 eyes_m = arena.world().PoseAt({1, "head"}, seen).world_from_body.position_m;
  arena.Run(0.25);
  ASSERT_GT(arena.PositionOf("player1").y, eyes_m.y + 0.5);
  const Event fired = Only(TapSeeing(arena, seen), "fired");
  EXPECT_LT(Distance(*fired.Get<Vec3>("from_m"), eyes_m), 1e-9);
}

TEST(Lag, PlayerWhoHasNotSeenTheirDeathStillFires) {
  for (const bool has_seen_it : {false, true}) {
    Arena arena(kRifleDuel);
    arena.StandAt({5, 0, 0}, 2);
    arena.AimAt({5, 0, kEyesM});
    arena.AimAt({0, 0, kEyesM}, 2);
    arena.Run(1);
    const Time before = arena.world().now();
    ASSERT_THAT(Named(TapSeeing(arena, before), "killed"), SizeIs(1));
    const Time after = arena.world().now();
    arena.Run(0.2);
    const Events reply = TapSeeing(arena, has_seen_it ? after : before, 2);
    EXPECT_THAT(Named(reply, has_seen_it ? "misfired" : "killed"), SizeIs(1));
  }
}

// All of the player's samples take 0.1 s to come, and they see the world of 0.15 s before.
Events HoldFromAfar(double held_s) {
  Arena arena(kRifleDuel);
  const Duration delay = Seconds(0.1);
  arena.player().delay = delay;
  arena.Run(1);
  for (const bool pressed : {true, false}) {
    const Time time = arena.world().now() - delay;
    arena.SendLate(time, ButtonEdge{0, pressed, time - Seconds(0.15)});
    arena.Run(held_s);
  }
  return Named(arena.events(), "fired");
}

TEST(Lag, TriggerDoesNotRepeatWhileItsReleaseIsOnItsWay) {
  EXPECT_THAT(HoldFromAfar(0.45), SizeIs(1));
}

TEST(Lag, HeldTriggerIsCompensatedAsItsPressWas) {
  const Events shots = HoldFromAfar(1.2);
  EXPECT_THAT(shots, SizeIs(3));
  for (const Event& shot : shots) EXPECT_NEAR(NumberIn(shot, "rewind_s"), 0.25, 0.01);
}

}  // namespace
}  // namespace afield
