// explore and shrink.
#include "afield/text.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

using SearchTest = CliTest;

double NumberAt(const Value& tree, std::string_view path) { return *At(tree, path).number(); }

TEST_F(SearchTest, EveryBuiltInScenarioSurvivesAFewSeedsOfFaults) {
  const Value scenarios = At(sh_("afield simulate --list --json").Json(), "scenarios");
  for (const Value& scenario : *scenarios.array()) {
    const std::string name = *At(scenario, "name").text();
    EXPECT_THAT(sh_(Cat("afield explore ", name, " --seeds 1..4 --check sync")), Exits(0, "4 runs"))
        << name;
  }
}

TEST_F(SearchTest, ExploreSavesEachFailureWithTheCommandThatRepeatsIt) {
  sh_.folder.Write("never it.json", R"({"expect": [{"event": "alerted", "count": 0}]})");
  const Outcome outcome =
      sh_("afield explore stroll --seeds 3..8 --shard 2/3 --jobs 2 --expect 'never it.json' "
          "--failures out --json");
  ASSERT_EQ(outcome.status, 1);
  const Value result = outcome.Json();
  EXPECT_EQ(At(result, "runs"), Value(2));
  EXPECT_EQ(At(result, "failures"), Value(2));
  EXPECT_EQ(At(result, "failed/1/trace"), Value("out/stroll-7.mcap"));
  EXPECT_THAT(sh_(*At(result, "failed/0/command").text()), Exits(1, "it happened"));
  EXPECT_EQ(Replayed("out/stroll-4.mcap", "ticks"), Value(NumberAt(result, "failed/0/tick") + 1));
  EXPECT_THAT(sh_("afield replay out"), Exits(1, "0 of 2 traces passed"));
}

TEST_F(SearchTest, ALaterSearchKeepsWhatAnEarlierOneSaved) {
  sh_.folder.Write("a.json",
                   R"({"expect": [{"event": "alerted", "count": 0}, {"event": "killed"}]})");
  sh_.folder.Write("b.json", R"({"expect": [{"event": "fired", "count": 0}]})");
  const std::string explore = "afield explore stroll --seeds 1..1 --faults none --expect ";
  ASSERT_THAT(sh_(explore + "a.json"), Exits(1, "replay failures/stroll-1.mcap"));
  EXPECT_THAT(sh_(explore + "b.json"), Exits(1, "replay failures/stroll-1-2.mcap"));
  EXPECT_THAT(sh_(explore + "a.json"), Exits(1, "replay failures/stroll-1.mcap"));
  EXPECT_THAT(FilesIn(sh_.folder.Path("failures"), ".mcap"), testing::SizeIs(2));
  // It ends before any kill, and so carries only the expectation that it broke.
  EXPECT_THAT(sh_("afield replay failures/stroll-1.mcap"), Exits(1, "1 expectation,"));
}

TEST_F(SearchTest, AFaultThatTouchesNothingIsAnError) {
  for (const auto& [fault, cause] :
       {std::pair{"player3/head:loss=100%", "No stream has the role player3/head"},
        {"hand:nan=100%", "No stream has the role player1/hand"},
        {"loss@100..200", "The run ends at 5 s"},
        {"loss=5%,magnet=20deg", "no reading that it can spoil"},
        {"loss=0%", "no chance"}}) {
    for (const char* command : {"explore stroll --seeds 1..2", "simulate stroll -o run.mcap"}) {
      EXPECT_THAT(sh_(Cat("afield ", command, " --duration 5 --faults ", fault)), Exits(2, cause));
    }
  }
  EXPECT_THAT(FilesIn(sh_.folder.path(), ".mcap"), testing::IsEmpty());
  EXPECT_THAT(sh_("afield explore stroll --seeds 1..2 --duration 5 --faults gun:nan=0.01%@4..9"),
              Passes());
  EXPECT_THAT(sh_("afield explore deathmatch --seeds 1..1 --duration 5 --network partition@9..12"),
              Exits(2, "would test nothing"));
}

TEST_F(SearchTest, PressesThatAreAlikeAcrossAPartitionAreNotTakenForLost) {
  EXPECT_THAT(sh_("afield explore deathmatch --seeds 5..5 --duration 26 --faults none --network "
                  "'rtt=900ms,player1:partition@10..17'"),
              Exits(0, "0 failures"));
}

TEST_F(SearchTest, ShrinkRefusesWhatAnEmptyRunBreaksToo) {
  Stroll(5);
  for (const char* entry :
       {R"({"event": "player_joined", "count": 0})", R"({"event": "jumped"})"}) {
    sh_.folder.Write("run.expect.json", Cat(R"({"expect": [)", entry, "]}"));
    EXPECT_THAT(sh_("afield shrink run.mcap -o small.mcap"), Exits(2, "An empty run"));
  }
  EXPECT_THAT(FilesIn(sh_.folder.path(), "small.mcap"), testing::IsEmpty());
}

TEST_F(SearchTest, TenMinutesShrinkToUnderOnePercentAndStillFail) {
  // The one long fall of tracking is near the end.
  ASSERT_THAT(sh_("afield simulate stroll --duration 600 --faults head:loss@570..580 -o run.mcap"),
              Passes());
  sh_.folder.Write("bug.json", R"({"expect": [{"event": "tracking_regained", "count": 0}]})");
  const Value result =
      sh_("afield shrink run.mcap --expect bug.json -o small.mcap --json --budget 500").Json();
  EXPECT_LT(NumberAt(result, "after/samples"), NumberAt(result, "before/samples") / 100);
  EXPECT_LT(NumberAt(result, "after/duration_s"), 30);
  EXPECT_EQ(At(result, "stopped"), Value("minimal"));
  EXPECT_LT(NumberAt(result, "ticks_played"), 4 * NumberAt(result, "before/ticks"));
  EXPECT_THAT(sh_(*At(result, "command").text()), Exits(1, "tracking_regained player1"));
  EXPECT_THAT(sh_("rm small.expect.json && afield replay small.mcap"), Passes());
}

TEST_F(SearchTest, AFailureThatNeedsManyShotsKeepsLittleButTheirAim) {
  Stroll(30);
  sh_.folder.Write(
      "run.expect.json",
      R"({"expect": [{"event": "killed", "subject": "player1", "count": {"max": 4}}]})");
  const Value result = sh_("afield shrink run.mcap -o small.mcap --json --budget 500").Json();
  EXPECT_LT(NumberAt(result, "after/samples"), NumberAt(result, "before/samples") / 25);
  EXPECT_THAT(sh_(*At(result, "command").text()), Exits(1, "more than 4 times"));
}

TEST_F(SearchTest, WhatIsForbiddenOnlyLateInARunShrinksToo) {
  Stroll(120);
  sh_.folder.Write("run.expect.json",
                   R"({"expect": [{"event": "killed", "between_s": [90, 120], "count": 0}]})");
  const Value result = sh_("afield shrink run.mcap -o small.mcap --json --budget 500").Json();
  EXPECT_LT(NumberAt(result, "after/samples"), NumberAt(result, "before/samples") / 100);
  EXPECT_THAT(sh_(*At(result, "command").text()), Exits(1, "it happened"));
}

TEST_F(SearchTest, ShrinkKeepsOnlyTheEntityThatMatters) {
  sh_.folder.Write("s.json", R"({"afield_scenario": 1, "duration_s": 12,
    "level": {"afield_level": 1, "game": "shooter", "entities": [
      {"class": "crate", "position_m": [0, 9, 0]}, {"class": "armour", "position_m": [6, 0, 0]},
      {"class": "rockets", "position_m": [0, -9, 0]}]},
    "sources": [{"kind": "walker", "route_m": [[0, 0, 0], [9, 0, 0]]}]})");
  sh_.folder.Write("run.expect.json", R"({"expect": [{"event": "picked_up", "count": 0}]})");
  const Value result =
      sh_("afield simulate s.json -o run.mcap >&2 && afield shrink run.mcap -o small.mcap --json")
          .Json();
  EXPECT_EQ(At(result, "after/entities"), Value(1));
  EXPECT_LT(NumberAt(result, "after/samples"), 10);
}

TEST_F(SearchTest, ShrinkRefusesATraceThatPasses) {
  Stroll(2);
  EXPECT_THAT(sh_("afield shrink run.mcap -o small.mcap"),
              Exits(2, "passes, so there is no failure"));
  EXPECT_THAT(FilesIn(sh_.folder.path(), "small.mcap"), testing::IsEmpty());
}

}  // namespace
}  // namespace afield
