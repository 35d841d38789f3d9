// explore, shrink and cut.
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
  EXPECT_THAT(sh_(*At(result, "command").text()), Exits(1, "tracking_regained player1"));
  EXPECT_THAT(sh_("afield replay small.mcap"), Passes());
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

class CutTest : public CliTest {
 protected:
  // A synthetic GPS walk, from a file whose name tells where it was.
  void SetUp() override {
    ASSERT_THAT(
        sh_("afield simulate stroll --sensors rtk --duration 60 -o made.mcap && "
            "afield export made.mcap samples --role head | grep '\"fix\"' >elm-street.jsonl && "
            "afield import elm-street.jsonl --units m --bot gun -o run.mcap"),
        Passes());
  }

  Value Last(const std::string& export_arguments) {
    return sh_(Cat("afield export ", export_arguments, " | tail -1")).Json();
  }
};

TEST_F(CutTest, ALevelThatIsFarAwayOrStillAMapIsPointedOut) {
  sh_.folder.Write(
      "far.json",
      R"({"afield_level": 1, "game": "shooter", "anchor": {"lat_deg": -12, "lon_deg": 34}})");
  EXPECT_THAT(sh_("afield import elm-street.jsonl --level far.json -o x.mcap"),
              Exits(0, "km from the level's anchor"));
  EXPECT_THAT(sh_("afield cut run.mcap --from 50 -o x.mcap").err, Not(HasSubstr("anchor")));
  sh_.folder.Write("town.osm", "<osm/>");
  EXPECT_THAT(sh_("afield simulate stroll --level town.osm -o x.mcap"),
              Exits(2, "afield level town.osm -o"));
}

TEST_F(CutTest, AWindowIsPlayedWhereItHappenedInTheLevel) {
  ASSERT_THAT(sh_("afield cut run.mcap --from 40 --to 55 -o part.mcap && afield replay part.mcap"),
              Exits(0, "1800 ticks"));
  ASSERT_THAT(sh_("afield cut run.mcap --to 55 -o start.mcap"), Passes());
  for (const char* role : {"head", "gun"}) {
    const Value whole = Last(Cat("start.mcap poses --role ", role));
    const Value part = Last(Cat("part.mcap poses --role ", role));
    for (const char* axis : {"position_m/0", "position_m/1"}) {
      EXPECT_NEAR(NumberAt(part, axis), NumberAt(whole, axis), 0.01) << role;
    }
  }
  EXPECT_THAT(sh_("afield cut run.mcap --from 70 -o none.mcap"), Exits(2, "nothing lies between"));
}

TEST_F(CutTest, AReceiversZerosDoNotGiveAwayWhereAMovedRunWas) {
  // The first and third fixes are zeros.
  ASSERT_THAT(
      sh_(R"(sed -E '1s/"(lat|lon)_deg":[-0-9.]+/"\1_deg":0/g; 3s/"(lat|lon)_deg":[-0-9.]+/"\1_deg":0/g' )"
          "elm-street.jsonl >zeros.jsonl && afield import zeros.jsonl -o zeros.mcap"),
      Passes());
  for (const char* window : {"", "--from 5"}) {
    ASSERT_THAT(sh_(Cat("afield cut zeros.mcap --move-to 20,30 -o moved.mcap ", window)), Passes());
    const TraceReader trace = TraceReader::Open(sh_.folder.Path("moved.mcap")).value();
    const Value anchor = At(trace.header().setup.level, "anchor/lat_deg");
    if (!anchor.is_null()) {
      EXPECT_NEAR(*anchor.number(), 20, 0.01);
    }
    int fixes = 0;
    TraceCursor cursor = trace.Read({.samples = true});
    while (const TraceRecord* record = cursor.Next()) {
      const auto* fix = std::get_if<GnssFix>(&std::get<Sample>(*record).payload);
      if (fix == nullptr || fix->kind == FixKind::kNone) continue;
      ++fixes;
      ASSERT_NEAR(fix->lat_deg, 20, 0.01);
      ASSERT_NEAR(fix->lon_deg, 30, 0.01);
    }
    EXPECT_GT(fixes, 50);
  }
}

TEST_F(SearchTest, SurveyedMarkersMoveEvenInARunWithNoFix) {
  sh_.folder.Write("rig.json",
                   R"({"afield_rig": 1, "markers": {"door": {"lat_deg": 51.5, "lon_deg": 7.25}}})");
  ASSERT_THAT(sh_("afield simulate stroll --duration 1 --rig rig.json -o run.mcap && afield cut "
                  "run.mcap --move-to 20,30 -o moved.mcap"),
              Passes());
  const Value rig = TraceReader::Open(sh_.folder.Path("moved.mcap"))->header().setup.rig;
  EXPECT_NEAR(NumberAt(rig, "markers/door/lat_deg"), 20, 1e-9);
}

TEST_F(CutTest, AMovedRunKeepsItsShapeAndNothingOfItsPlace) {
  ASSERT_THAT(sh_("afield cut run.mcap --from 20 -o here.mcap && afield cut run.mcap --from 20 "
                  "--move-to -70,179.9999 -o moved.mcap"),
              Passes());
  const Value first = sh_("afield export moved.mcap samples --role head | head -1").Json();
  EXPECT_NEAR(NumberAt(first, "lat_deg"), -70, 1e-9);
  EXPECT_NEAR(NumberAt(first, "lon_deg"), 179.9999, 1e-9);
  const Value here = Last("here.mcap poses --role head");
  const Value moved = Last("moved.mcap poses --role head");
  for (const char* axis : {"position_m/0", "position_m/1"})
    EXPECT_NEAR(NumberAt(moved, axis), NumberAt(here, axis), 0.01);

  const TraceHeader header = TraceReader::Open(sh_.folder.Path("moved.mcap"))->header();
  EXPECT_NEAR(NumberAt(header.setup.level, "anchor/lat_deg"), -70, 0.01);
  EXPECT_THAT(ToJson(header.setup.rig) + sh_("afield info moved.mcap").out,
              Not(HasSubstr("elm-street")));
  EXPECT_THAT(sh_("afield info here.mcap").out, HasSubstr("elm-street"));
}

}  // namespace
}  // namespace afield
