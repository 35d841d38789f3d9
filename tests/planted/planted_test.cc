#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "absl/strings/str_split.h"
#include "afield/testing/generators.h"
#include "afield/text.h"
#include "tests/planted/planted_games.h"
#include "tests/planted/program_under_test.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr Edition kBuggy = Edition::kBuggy;
constexpr Edition kFixed = Edition::kFixed;

auto Exits(int status) { return testing::Field("status", &Outcome::status, status); }

auto FailsSaying(const std::string& text) {
  return AllOf(Exits(1), testing::Field("out", &Outcome::out, HasSubstr(text)));
}

class PlantedBug : public testing::Test {
 protected:
  // One walker, who goes east from the origin at 1.4 m/s.
  std::string Walk(double duration_s, const std::string& level = "null") const {
    return folder_.Write("walk.json",
                         Cat(R"({"afield_scenario": 1, "level": )", level, R"(, "duration_s": )",
                             duration_s, R"(, "sources": [{"kind": "keyframes", "rate_hz": 60,
                               "poses": [{"t_s": 0, "position_m": [0, 0, 1.7]},
                                         {"t_s": 1000, "position_m": [1400, 0, 1.7]}]}]})"));
  }

  std::string Record(const GameDefinition& game, const std::string& scenario,
                     const std::string& faults = "") const {
    std::vector<std::string> words = {"simulate", scenario, "-o", folder_.Path("run.mcap")};
    if (!faults.empty()) words.insert(words.end(), {"--faults", faults});
    EXPECT_THAT(RunGameProgram(game, words), Exits(0));
    return folder_.Path("run.mcap");
  }

  const ScratchFolder& folder() const { return folder_; }

 private:
  ScratchFolder folder_;
};

TEST_F(PlantedBug, UnlistedStateIsCaughtBySync) {
  const GameDefinition buggy = OdometerGame(kBuggy);
  const std::string trace = Record(buggy, Walk(25));
  EXPECT_THAT(RunGameProgram(buggy, {"replay", trace, "--check", "bits"}), Exits(0));
  // 14 m were walked by the first checkpoint, and are forgotten.
  EXPECT_THAT(RunGameProgram(buggy, {"replay", trace, "--check", "sync"}),
              AllOf(FailsSaying("game.score: uninterrupted 14, restored 0"),
                    FailsSaying("differs at tick 1200"), FailsSaying("not listed in Visit")));

  const GameDefinition fixed = OdometerGame(kFixed);
  EXPECT_THAT(RunGameProgram(fixed, {"replay", Record(fixed, Walk(25)), "--check", "sync"}),
              Exits(0));
}

TEST_F(PlantedBug, WallClockIsCaughtByBits) {
  const GameDefinition buggy = DiceGame(kBuggy);
  // The first roll is in the last tick of the first second.
  EXPECT_THAT(RunGameProgram(buggy, {"replay", Record(buggy, Walk(12)), "--check", "bits"}),
              AllOf(FailsSaying("tick 119 (1.000 s)"), FailsSaying("game.roll: recorded")));

  const GameDefinition fixed = DiceGame(kFixed);
  EXPECT_THAT(RunGameProgram(fixed, {"replay", Record(fixed, Walk(12)), "--check", "bits"}),
              Exits(0));
}

TEST_F(PlantedBug, PickupCountedTwiceIsCaughtByAnExpectationAndByAnInvariant) {
  // A hand that no sensor measures goes with the head, so both reach the coin together.
  const std::string scenario = Walk(8, R"({"afield_level": 1, "game": "coins", "entities": [
      {"class": "coin", "name": "gold", "position_m": [7, 0, 0]}]})");
  const std::string trace = Record(CoinGame(kFixed), scenario);
  folder().Write("run.expect.json",
                 R"({"expect": [{"event": "picked_up", "object": "gold", "count": 1}]})");

  EXPECT_THAT(RunGameProgram(CoinGame(kBuggy), {"replay", trace, "--check", "invariants"}),
              AllOf(FailsSaying("it happened more than"), FailsSaying("picked_up player1 -> gold"),
                    FailsSaying("coins_conserved broke"), FailsSaying("2 coins of 1")));
  EXPECT_THAT(RunGameProgram(CoinGame(kFixed), {"replay", trace}), Exits(0));
}

TEST_F(PlantedBug, TunnellingIsCaughtByAPropertyThatLeavesATrace) {
  const std::string trace = folder().Path("through.mcap");
  const auto wall_stops_every_dart = [&trace](Edition edition) {
    return rc::detail::checkTestable([&] {
      TestWorld world(DartGame(edition),
                      R"({"geometry": [{"box_m": [0.4, 30, 30], "position_m": [12, 0, 0]}]})");
      world.SaveIfFailing(trace);
      world.Place("gun", {*AnyPoint({{-10, -10, 1}, {10, 10, 2}})});
      world.Press("gun", "throw");
      world.Wait(Seconds(1));
      RC_ASSERT(world.events("struck").size() == 1U);
    });
  };
  EXPECT_TRUE(wall_stops_every_dart(kFixed).is<rc::detail::SuccessResult>());
  ASSERT_TRUE(wall_stops_every_dart(kBuggy).is<rc::detail::FailureResult>());

  folder().Write("through.expect.json",
                 R"({"expect": [{"event": "flew_off", "count": 0}, {"event": "struck"}]})");
  EXPECT_THAT(RunGameProgram(DartGame(kBuggy), {"replay", trace}), FailsSaying("s: flew_off"));
  EXPECT_THAT(RunGameProgram(DartGame(kFixed), {"replay", trace, "--check", "invariants"}),
              Exits(0));
}

TEST_F(PlantedBug, CrashWhenTrackingDropsIsFoundByExploringAndRepeatsAndShrinks) {
  const GameDefinition buggy = TrailGame(kBuggy);
  const GameDefinition fixed = TrailGame(kFixed);
  const std::string scenario = Walk(15);
  EXPECT_THAT(RunGameProgram(buggy, {"replay", Record(buggy, scenario)}), Exits(0));

  const std::vector<std::string> explore = {
      "explore", scenario, "--seeds", "1..12", "--failures", folder().Path("failures"), "--json"};
  EXPECT_THAT(RunGameProgram(fixed, explore), Exits(0));
  const Outcome explored = RunGameProgram(buggy, explore);
  ASSERT_THAT(explored, Exits(1));
  const Value result = explored.Json();
  const ValueReader failure = ValueReader(result, "explore")["failed"].Items().at(0);
  EXPECT_EQ(failure["kind"].Text(), "crash");

  std::vector<std::string> repeat = absl::StrSplit(failure["command"].Text(), ' ');
  repeat.erase(repeat.begin());
  EXPECT_THAT(RunGameProgram(buggy, repeat),
              FailsSaying(Cat("crashed in tick ", failure["tick"].Integer())));
  EXPECT_THAT(RunGameProgram(fixed, repeat), Exits(0));

  // Two poses set the pace by which the silence after them is too long.
  const std::string small = folder().Path("small.mcap");
  const Outcome shrunk =
      RunGameProgram(buggy, {"shrink", failure["trace"].Text(), "-o", small, "--json"});
  ASSERT_THAT(shrunk, Exits(0));
  EXPECT_LE(*At(shrunk.Json(), "after/samples").number(), 2) << shrunk;
  EXPECT_THAT(RunGameProgram(buggy, {"replay", small}), FailsSaying("crashed in tick"));
  EXPECT_THAT(RunGameProgram(fixed, {"replay", small}), Exits(0));
}

TEST_F(PlantedBug, CrashAndHangFailOnlyTheirOwnTraces) {
  for (const std::string name : {"a", "crash", "d", "hang", "z"}) {
    TestWorld world(TrapGame(kFixed));
    world.Step(30);
    world.Send("head", Command{name});
    world.Step(30);
    world.Save(folder().Path("traces/" + name + ".mcap"));
  }
  const std::string traces = folder().Path("traces");
  EXPECT_THAT(RunGameProgram(TrapGame(kFixed), {"replay", traces}), Exits(0));

  const Outcome replayed =
      RunGameProgram(TrapGame(kBuggy), {"replay", traces, "--jobs", "2", "--timeout", "3",
                                        "--junit", folder().Path("junit.xml"), "--json"});
  EXPECT_THAT(replayed, Exits(1));
  const Value result = replayed.Json();
  std::vector<std::string> verdicts;
  for (const ValueReader& trace : ValueReader(result, "replay")["traces"].Items()) {
    verdicts.emplace_back(trace["ok"].Flag() ? "ok" : "");
    for (const ValueReader& failure : trace["failures"].Items()) {
      verdicts.back() += Cat(failure["kind"].Text(), " at ", failure["tick"].Integer());
    }
  }
  EXPECT_THAT(verdicts, ElementsAre("ok", "crash at 30", "ok", "hang at 30", "ok"));
  EXPECT_THAT(ContentsOf(folder().Path("junit.xml")),
              AllOf(HasSubstr(R"(tests="5")"), HasSubstr(R"(failures="2")")));
}

}  // namespace
}  // namespace afield
