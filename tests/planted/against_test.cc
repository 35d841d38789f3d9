// A buggy build, in this process, against a fixed one, which is a program of its own.
#include <gmock/gmock.h>

#include "afield/testing/test_world.h"
#include "afield/text.h"
#include "tests/planted/planted_games.h"
#include "tests/planted/program_under_test.h"
#include "tests/support/files.h"

namespace afield {
namespace {

class Against : public testing::Test {
 protected:
  // Of three darts, the second is thrown from where its steps of 0.5 m straddle the wall.
  void ThrowDarts() const {
    TestWorld world(DartGame(Edition::kFixed),
                    R"({"geometry": [{"box_m": [0.1, 30, 30], "position_m": [12, 0, 0]}]})");
    for (const double x_m : {0.0, 0.25, 0.0}) {
      world.Place("gun", {{x_m, 0, 1.5}});
      world.Wait(Seconds(2));
      world.Press("gun", "throw");
      world.Step(2);
      world.Release("gun", "throw");
      world.Wait(Seconds(1));
    }
    world.Save(trace_);
  }
  Outcome Buggy(GameDefinition (*game)(Edition), std::vector<std::string> words) const {
    words.insert(words.end(), {"--against", fixed_});
    return RunGameProgram(game(Edition::kBuggy), words);
  }
  void ExpectOnlyTheBuggyBuildFails() const {
    EXPECT_THAT(RunGameProgram(DartGame(Edition::kBuggy), {"replay", small_}),
                EndsSaying(1, "FAILED"));
    EXPECT_THAT(RunGameProgram(DartGame(Edition::kFixed), {"replay", small_}),
                EndsSaying(0, "bits"));
  }

  ScratchFolder folder_;
  std::string trace_ = folder_.Path("run.mcap");
  std::string small_ = folder_.Path("small.mcap");
  std::string fixed_ = InBuildTree("bin/planted_fixed");
};

TEST_F(Against, ReplayGivesTheFieldsAndEventsOfTheVeryTickInWhichTwoBuildsPart) {
  ThrowDarts();
  // It is thrown in tick 602, and its tip is past the wall's face, at 11.95 m, after 24 steps.
  const Outcome parted = Buggy(DartGame, {"replay", trace_, "--json"});
  EXPECT_EQ(At(parted.Json(), "traces/0/first_divergent_tick"), Value(602 + 23));
  EXPECT_THAT(parted, EndsSaying(1, "game.dart.present: there false, here true"));
  EXPECT_THAT(parted, EndsSaying(1, "game.dart.position_m.x: there absent, here 12.25"));
  EXPECT_THAT(RunGameProgram(DartGame(Edition::kFixed), {"replay", trace_, "--against", fixed_}),
              EndsSaying(0, "against"));
}

TEST_F(Against, AFieldThatOnlyOneBuildListsIsNoDifference) {
  TestWorld world(OdometerGame(Edition::kFixed));
  world.Place("head", {{0, 0, 1.7}});
  world.Move("head", {{4, 0, 1.7}}, Seconds(3));
  world.Save(trace_);
  EXPECT_THAT(Buggy(OdometerGame, {"replay", trace_}),
              EndsSaying(0, "fields that both games have"));
}

TEST_F(Against, ShrinkKeepsTheOneThrowInWhichTheBuildsDiffer) {
  ThrowDarts();
  const Outcome shrunk = Buggy(DartGame, {"shrink", trace_, "-o", small_, "--json"});
  ASSERT_THAT(shrunk, EndsSaying(0, "struck there"));
  EXPECT_LE(*At(shrunk.Json(), "after/samples").number(), 3);
  ExpectOnlyTheBuggyBuildFails();
}

TEST_F(Against, ShrinkKeepsAMissingEventThatTheOtherBuildRaises) {
  ThrowDarts();
  folder_.Write("run.expect.json", R"({"expect": [{"event": "struck", "between_s": [4, 7]}]})");
  EXPECT_THAT(RunGameProgram(DartGame(Edition::kBuggy), {"shrink", trace_, "-o", small_}),
              EndsSaying(2, "An empty run"));
  const Outcome shrunk = Buggy(DartGame, {"shrink", trace_, "-o", small_, "--json"});
  ASSERT_THAT(shrunk, EndsSaying(0, "too few"));
  EXPECT_THAT(*At(shrunk.Json(), "after/samples").number(),
              testing::AllOf(testing::Ge(1), testing::Le(3)));
  ExpectOnlyTheBuggyBuildFails();
}

TEST_F(Against, WhatIsNoOtherBuildIsRefused) {
  ThrowDarts();
  for (const auto& [program, cause] : {std::pair{"./absent", "cannot be started"},
                                       {"true", "did not answer"},
                                       {"false", "could not play it"}}) {
    fixed_ = program;
    EXPECT_THAT(Buggy(DartGame, {"replay", trace_}), EndsSaying(2, cause));
    EXPECT_THAT(Buggy(DartGame, {"shrink", trace_, "-o", small_}), EndsSaying(2, cause));
  }
}

TEST_F(Against, ADoubleCountIsCaughtByAnExpectationAlone) {
  TestWorld world(
      CoinGame(Edition::kFixed),
      R"({"entities": [{"class": "coin", "position_m": [2, 0, 0]}, {"class": "coin", "position_m": [5, 0, 0]}]})");
  world.Place("head", {{0, 0, 1.7}});
  world.Move("head", {{7, 0, 1.7}}, Seconds(5));
  world.Save(trace_);
  folder_.Write("run.expect.json",
                R"({"expect": [{"event": "picked_up", "per": "object", "count": {"max": 1}}]})");
  EXPECT_THAT(RunGameProgram(CoinGame(Edition::kFixed), {"replay", trace_}),
              EndsSaying(0, "1 expectation"));
  EXPECT_THAT(
      RunGameProgram(CoinGame(Edition::kBuggy), {"replay", trace_, "--check", "invariants"}),
      EndsSaying(1, "more than 1 times to coin1"));
}

}  // namespace
}  // namespace afield
