#include "afield/testing/test_world.h"

#include <unistd.h>

#include <stdexcept>

#include "afield/testing/generators.h"
#include "afield/testing/matchers.h"
#include "harness/checks/replay.h"
#include "tests/harness/testing/bell_game.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

auto FailsTheTest(const std::string& text) {
  return testing::ThrowsMessage<std::runtime_error>(HasSubstr(text));
}

TrackedPose Seen(const TestWorld& world, const Role& role = {}) {
  return world.world().PoseAt(role, world.world().now());
}

ReplayReport ReplayBell(const std::string& path) {
  return ReplayTrace(GameCatalog({BellGame::Definition()}, ""), path, {.check = "sync"});
}

TEST(TestWorld, PlacedRoleStaysTrackedExactlyThere) {
  TestWorld world(BellGame::Definition());
  const Pose pose{{3, -4, 1.5}, Quat::FromYawPitchRoll(1, 0.2)};
  world.Place("player2/foot", pose);
  EXPECT_THAT(world.Step(), Contains(IsEvent("player_joined", "player2", "")));
  EXPECT_THAT(Seen(world, {2, "foot"}).world_from_body, IsNear(pose, 1e-9, 1e-7));

  EXPECT_THAT(world.Wait(Seconds(5)), IsEmpty());
  EXPECT_EQ(Seen(world, {2, "foot"}).quality, PoseQuality::kMeasured);

  world.Place("player2/foot", {{50, 0, 0}});
  world.Step();
  EXPECT_THAT(Seen(world, {2, "foot"}).world_from_body, IsNear({{50, 0, 0}}, 1e-5, 1e-6));
}

TEST(TestWorld, RolesFollowTheirPathsTogether) {
  TestWorld world(BellGame::Definition());
  world.Place("head", {{0, 0, 2}});
  world.Follow("head", {{{{4, 0, 2}}, Seconds(2)}, {{{4, 6, 2}}, Seconds(3)}});
  world.Place("gun", {{0, 0, 1}});
  world.Move("gun", {{0, 1, 1}}, Seconds(1));
  EXPECT_THAT(Seen(world).world_from_body.position_m, IsNear({2, 0, 2}, 1e-6));
  EXPECT_THAT(Seen(world).velocity_mps, IsNear({2, 0, 0}, 1e-3));
  EXPECT_THAT(Seen(world, {.part = "gun"}).world_from_body.position_m, IsNear({0, 1, 1}, 1e-6));

  world.Play();
  EXPECT_EQ(world.world().now(), Time{} + Seconds(5));
  EXPECT_THAT(Seen(world).world_from_body.position_m, IsNear({4, 6, 2}, 1e-6));
}

TEST(TestWorld, DroppedRoleIsLostUntilItIsPlacedAgain) {
  TestWorld world(BellGame::Definition());
  world.Move("head", {{1, 0, 2}}, Seconds(1));
  world.Drop("head");
  EXPECT_THAT(world.Wait(Seconds(3)), ElementsAre(IsEvent("tracking_lost")));
  world.Place("head", {{1, 0, 2}});
  EXPECT_THAT(world.Step(), ElementsAre(IsEvent("tracking_regained")));

  world.Follow("head", {{{{1, 0, 2}}, Seconds(1)}, {{{2, 0, 2}}, Seconds(3), false}});
  EXPECT_THAT(world.Play(), ElementsAre(IsEvent("tracking_lost")));
}

TEST(TestWorld, ActionsAreHeldUntilReleased) {
  TestWorld world(BellGame::Definition(), "{}", {.seed = 7});
  const Role hand{2, "hand"};
  world.Press("player2/hand", "ring");
  world.Send("player2/hand", AxesSample{{0.25}});
  EXPECT_THAT(world.Step(),
              Contains(AllOf(IsEvent("rang", "player2", ""), HasField<int64_t>("seed", 7))));
  EXPECT_EQ(world.world().Axis(hand, "lean"), 0.25);
  world.Wait(Seconds(20));
  EXPECT_TRUE(world.world().IsHeld(hand, "ring"));
  EXPECT_FALSE(world.world().IsHeld(hand, "wave"));
  world.Release("player2/hand", "ring");
  world.Step();
  EXPECT_FALSE(world.world().IsHeld(hand, "ring"));
  EXPECT_EQ(world.events("rang").size(), 1U);
}

TEST(TestWorld, WaitingFollowsTheLevelsRate) {
  TestWorld world(BellGame::Definition(), R"({"rate_hz": 90})");
  world.Step();
  world.Wait(Seconds(2));
  EXPECT_EQ(world.simulation().ticks(), 181);
  world.Wait(Milliseconds(1));
  EXPECT_EQ(world.simulation().ticks(), 182);
}

TEST(TestWorld, FedSamplesGoThroughTheRigBesidePlacedRoles) {
  const std::string rig = R"({"afield_rig": 1, "streams": {"*": {"units": "cm"}}})";
  TestWorld world(BellGame::Definition(), "{}", {.rig_json = rig});
  world.Move("head", {{0, 0, 2}}, Seconds(1));
  world.Feed({{.payload = StreamDeclaration{"wand", {.part = "gun"}}},
              {.arrival = Time{} + Seconds(2), .payload = PoseSample{{100, 0, 150}}}});
  world.Play();
  EXPECT_EQ(world.simulation().ticks(), 241);
  EXPECT_THAT(Seen(world, {.part = "gun"}).world_from_body.position_m, IsNear({1, 0, 1.5}, 1e-9));
  EXPECT_THAT(Seen(world).world_from_body.position_m, IsNear({0, 0, 2}, 1e-9));
}

TEST(TestWorld, MistakesFailTheTestAndSayWhatWasMeant) {
  const auto with_level = [](const char* json) {
    return [json] { const TestWorld refused(BellGame::Definition(), json); };
  };
  EXPECT_THAT(with_level(R"({"entities": [{"class": "con"}]})"), FailsTheTest("\"coin\""));
  EXPECT_THAT(with_level(R"({"game": "shooter"})"), FailsTheTest("not \"bell\""));
  EXPECT_THAT(with_level("[]"), FailsTheTest("must be a JSON object"));
  EXPECT_THAT(with_level("{"), FailsTheTest("level:1"));

  TestWorld world(BellGame::Definition());
  EXPECT_THAT([&] { world.Place("hed", {}); }, FailsTheTest("Did you mean \"head\"?"));
  EXPECT_THAT([&] { world.Press("gun", "rng"); }, FailsTheTest("Did you mean \"ring\"?"));
  EXPECT_THAT([&] { world.events("rangg"); }, FailsTheTest("Did you mean \"rang\"?"));
  EXPECT_THAT([&] { world.Save("unused.mcap"); }, FailsTheTest("no tick to save"));
  world.Feed({{.payload = PoseSample{}}});
  EXPECT_THAT([&] { world.Step(); }, FailsTheTest("without declaring it"));
}

TEST(TestWorld, BrokenInvariantStopsTheRunInItsTick) {
  TestWorld world(BellGame::Definition(), R"({"rate_hz": 10})");
  world.Place("head", {{90, 0, 2}});
  // At 1 m a tick, the eleventh is the first beyond 100.5 m.
  const auto stray = [&] { world.Move("head", {{110, 0, 2}}, Seconds(2)); };
  EXPECT_THAT(stray, FailsTheTest("stays_west broke at tick 10 (1.100 s): too far east"));
}

TEST(TestWorld, RestoringShowsUnlistedStateAndCannotPassForWantOfACheckpoint) {
  const auto ring_twice = [](const char* level, double apart_s) {
    return [=] {
      TestWorld world(BellGame::Definition(), level);
      world.Press("hand", "ring");
      world.Wait(Seconds(apart_s));
      world.Press("hand", "wave");
      world.Step();
      world.CheckRestoring();
    };
  };
  EXPECT_NO_THROW(ring_twice("{}", 11)());
  EXPECT_THAT(ring_twice(R"({"settings": {"forgetful": true}})", 11),
              FailsTheTest("restored: 11.008 s: rang player1 (rings 1"));
  EXPECT_THAT(ring_twice("{}", 9), FailsTheTest("Wait longer"));
}

TEST(TestWorld, RestoringShowsAGameThatDependsOnTheOutside) {
  GameDefinition game = BellGame::Definition();
  uint64_t games_made = 0;
  game.create = [&games_made](GameSetup setup) {
    setup.seed = ++games_made;
    return std::make_unique<BellGame>(setup);
  };
  TestWorld world(game);
  world.Press("hand", "ring");
  world.Wait(Seconds(11));
  EXPECT_THAT([&] { world.CheckRestoring(); }, FailsTheTest("something outside them"));
}

TEST(TestWorld, SavedRunReplaysBitForBit) {
  const ScratchFolder folder;
  TestWorld world(BellGame::Definition(), R"({"entities": [{"class": "gem"}]})");
  world.Press("hand", "ring");
  world.Move("head", {{1, 2, 2}}, Seconds(12));
  world.Save(folder.Path("new/run.mcap"));

  const ReplayReport report = ReplayBell(folder.Path("new/run.mcap"));
  EXPECT_TRUE(report.ok()) << report.refusal;
  EXPECT_EQ(report.verified_ticks, 12 * 120);
  EXPECT_EQ(report.samples, 12 * 120 + 1);
  EXPECT_EQ(report.events, std::ssize(world.events()));
}

TEST(TestWorld, FailingPropertyLeavesItsSmallestCaseAsATrace) {
  const ScratchFolder folder;
  const auto property = [&folder] {
    TestWorld world(BellGame::Definition());
    world.SaveIfFailing(folder.Path("east.mcap"));
    world.Follow("head", *AnyPath({.area = {{95, -5, 0}, {105, 5, 2}}}));
    world.Play();
  };
  ASSERT_TRUE(rc::detail::checkTestable(property).is<rc::detail::FailureResult>());

  const ReplayReport report = ReplayBell(folder.Path("east.mcap"));
  ASSERT_EQ(report.findings.failures.size(), 1U) << report.refusal;
  EXPECT_EQ(report.findings.failures[0].name, "stays_west");
  EXPECT_EQ(report.ticks, 1);
}

TEST(TestWorld, OnlyAFailingTestIsSaved) {
  const ScratchFolder folder;
  const auto run = [&folder](const char* name, bool fails) {
    TestWorld world(BellGame::Definition());
    world.SaveIfFailing(folder.Path(name));
    world.Step();
    EXPECT_FALSE(fails);
  };
  run("passed.mcap", false);
  // In a process of its own, so that the failure is not this test's.
  EXPECT_EXIT((run("failed.mcap", true), _exit(0)), testing::ExitedWithCode(0), "");
  EXPECT_THAT(FilesIn(folder.path(), ".mcap"), ElementsAre(folder.Path("failed.mcap")));
}

TEST(TestWorld, TraceOfAGameThatThrewRepeatsIt) {
  const ScratchFolder folder;
  const auto smash = [&folder] {
    TestWorld world(BellGame::Definition());
    world.SaveIfFailing(folder.Path("smash.mcap"));
    world.Step(5);
    world.Press("hand", "smash");
    world.Step(5);
  };
  EXPECT_THROW(smash(), std::logic_error);
  EXPECT_THROW(ReplayBell(folder.Path("smash.mcap")), std::logic_error);
}

}  // namespace
}  // namespace afield
