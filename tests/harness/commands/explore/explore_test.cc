// `explore` over recordings, and its branches.
#include <gmock/gmock.h>

#include <filesystem>

#include "afield/text.h"
#include "harness/search/variations.h"
#include "tests/bench/explore/planted_bugs.h"
#include "tests/planted/program_under_test.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::HasSubstr;

MATCHER_P2(Ends, status, text, "") {
  return arg.status == status && (arg.out + arg.err).find(text) != std::string::npos;
}

double NumberAt(const Value& tree, std::string_view path) { return *At(tree, path).number(); }

// Remembers how many ticks it has played, and does not list that.
class Forgetful final : public Game {
 public:
  void Act(World& world) override {
    if (world.tick() % 50 == 0) world.Raise(Event("combo").With("length", played_ / 50));
    ++played_;
  }
  void Visit(StateVisitor& /*state*/) override {}
  bool forgot(const World& world) const { return played_ != world.tick() + 1; }

 private:
  Tick played_ = 0;
};

class ExploreTest : public testing::Test {
 protected:
  ExploreTest() {
    std::filesystem::create_directory(corpus_);
    RecordLaps(trace_);
  }

  Outcome Explore(const std::string& what, std::vector<std::string> options) const {
    options.insert(options.begin(), {"explore", what, "--failures", failures_});
    return RunGameProgram(game_, options);
  }

  // The hash after each tick that is left.
  static std::vector<uint64_t> HashesOf(afield::Run run) {
    std::vector<uint64_t> hashes;
    while (!run.ended()) {
      EXPECT_THAT(run.PlayTo(run.simulation().ticks() + 1, {}), IsOk());
      hashes.push_back(run.simulation().hash());
    }
    return hashes;
  }

  ScratchFolder folder_;
  std::string corpus_ = folder_.Path("corpus");
  std::string trace_ = corpus_ + "/laps.mcap";
  std::string failures_ = folder_.Path("failures");
  GameDefinition game_ = GameWith({});
};

TEST_F(ExploreTest, ABranchFindsWhatTheSeedsAloneDoNotAndItsTraceRepeatsIt) {
  game_ = GameWith({PlantedBugs()[0]});
  EXPECT_THAT(Explore(trace_, {"--seeds", "1..300", "--guide", "0", "--jobs", "0"}),
              Ends(0, "300 runs"));
  const Value result = Explore(trace_, {"--seeds", "1..200", "--jobs", "0", "--json"}).Json();
  EXPECT_EQ(At(result, "runs"), Value(200));
  ASSERT_EQ(At(result, "failures"), Value(1));
  EXPECT_GT(NumberAt(result, "failed/0/branch"), 0);
  const std::string saved = *At(result, "failed/0/trace").text();
  EXPECT_THAT(*At(result, "failed/0/command").text(), HasSubstr("replay " + saved));
  EXPECT_THAT(RunGameProgram(game_, {"replay", saved}),
              Ends(1, Cat("relay broke at tick ", NumberAt(result, "failed/0/tick"))));

  // The same failure is not saved twice, so even the trace's name is the same.
  EXPECT_EQ(Explore(trace_, {"--seeds", "1..200", "--jobs", "3", "--json"}).Json(), result);
}

TEST_F(ExploreTest, BranchesKeepToTheirShareOfTheTicks) {
  const Value result = Explore(trace_, {"--seeds", "1..16", "--guide", "0.25", "--json"}).Json();
  EXPECT_EQ(At(result, "ticks"), Value(16 * 601));
  EXPECT_LE(NumberAt(result, "branch_ticks"), 4 * 601);
  EXPECT_GT(NumberAt(result, "branch_ticks"), 2 * 601);
}

TEST_F(ExploreTest, ATurnChangesNothingBeforeItAndACheckpointNothingAfterIt) {
  const GameCatalog games({game_}, "");
  const Variations variations = Variations::Create(games, {.traces = {trace_}}).value();
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    const Plan parent{0, seed, {{130, 1, seed + 100}}};
    const Plan child{0, seed, {{130, 1, seed + 100}, {250, 2, seed + 200}}};
    const std::vector<uint64_t> before = HashesOf(variations.Make(parent).value().run);
    const std::vector<uint64_t> after = HashesOf(variations.Make(child).value().run);
    EXPECT_EQ(before[249], after[249]) << seed;
    EXPECT_NE(before.back(), after.back()) << seed;

    afield::Run run = variations.Make(parent).value().run;
    ASSERT_THAT(run.PlayTo(200, {}), IsOk());
    const Checkpoint checkpoint = run.simulation().Save().value();
    EXPECT_EQ(HashesOf(variations.Make(child, &checkpoint).value().run),
              std::vector(after.begin() + 200, after.end()))
        << seed;
  }
}

TEST_F(ExploreTest, StateThatACheckpointLacksInventsNoFailure) {
  game_.create = [](const GameSetup&) { return std::make_unique<Forgetful>(); };
  game_.invariants = {{"remembers", [](const Game& game, const World& world) {
                         return static_cast<const Forgetful&>(game).forgot(world)
                                    ? std::optional<std::string>("it forgot")
                                    : std::nullopt;
                       }}};
  EXPECT_THAT(Explore(trace_, {"--seeds", "1..16"}), Ends(0, "add --check sync"));
}

TEST_F(ExploreTest, EachTraceOfAFolderMeetsEachSeedOfTheShard) {
  RecordLaps(corpus_ + "/more.mcap");
  // A trace's own expectations need not hold under faults.
  const std::string never = R"({"expect": [{"event": "strode", "count": 0}]})";
  folder_.Write("corpus/laps.expect.json", never);
  EXPECT_THAT(Explore(corpus_, {"--seeds", "1..6", "--shard", "2/2"}), Ends(0, "6 runs"));
  EXPECT_THAT(Explore(corpus_, {"--seeds", "1..2", "--expect", folder_.Write("never.json", never)}),
              Ends(1, "4 failures"));
  EXPECT_THAT(RunGameProgram(game_, {"replay", failures_}), Ends(1, "0 of 4 traces passed"));
}

TEST_F(ExploreTest, ABranchThatStopsEarlyIsNotBlamedForWhatComesLater) {
  const std::string late =
      folder_.Write("late.json", R"({"expect": [{"event": "strode", "between_s": [55, 60]},
                                  {"event": "crossed", "count": {"min": 4}}]})");
  const Value result =
      Explore(trace_, {"--seeds", "1..8", "--faults", "loss=5%", "--expect", late, "--json"})
          .Json();
  EXPECT_GT(NumberAt(result, "branches"), 0);
  EXPECT_EQ(At(result, "failures"), Value(0));
}

TEST_F(ExploreTest, WithEverythingTurnedOffARecordingKeepsItsSamples) {
  const GameCatalog games({game_}, "");
  const Variations variations =
      Variations::Create(games, {{.run = {.faults = "none"}, .sensors = "perfect"}, {trace_}, 0, 0})
          .value();
  EXPECT_EQ(HashesOf(variations.Make({}).value().run).back(),
            TraceReader::Open(trace_).value().Survey().last_hash);
}

TEST_F(ExploreTest, WhatWouldTestNothingIsRefused) {
  EXPECT_THAT(Explore(corpus_, {"--seeds", "1", "--faults", "gun:loss"}),
              Ends(2, "touched nothing"));
  EXPECT_THAT(Explore(trace_, {"--seeds", "1", "--network", "random"}),
              Ends(2, "needs a scenario"));
  EXPECT_THAT(Explore("stroll", {"--seeds", "1", "--shift-m", "1"}), Ends(2, "move a trace"));
  std::filesystem::resize_file(trace_, std::filesystem::file_size(trace_) - 100);
  EXPECT_THAT(Explore(corpus_, {"--seeds", "1"}), Ends(2, "laps.mcap"));
  std::filesystem::remove(trace_);
  EXPECT_THAT(Explore(corpus_, {"--seeds", "1"}), Ends(2, "no traces"));
}

}  // namespace
}  // namespace afield
