// How much `shrink` plays, in ticks, and what it leaves of long runs.
#include "harness/search/shrink.h"

#include <gmock/gmock.h>

#include "io/host/documents.h"

namespace afield {
namespace {

using testing::ElementsAre;

// A vault that breaks once it has heard so many ticks of a clock and, in order, the given words.
struct Vault final : Game {
  void Act(World& world) override {
    for (const Sample& sample : world.samples()) {
      const auto* command = std::get_if<Command>(&sample.payload);
      if (command == nullptr) continue;
      if (command->name == "tock") ++tocks;
      if (command->name == std::to_string(words)) ++words;
    }
  }
  void Visit(StateVisitor& state) override {
    state.Field("tocks", tocks);
    state.Field("words", words);
  }

  int64_t tocks = 0;
  int64_t words = 0;
};

GameDefinition VaultGame(int64_t words, int64_t tocks) {
  const auto check = [=](const Game& game, const World& /*world*/) -> std::optional<std::string> {
    const auto& vault = static_cast<const Vault&>(game);
    if (vault.words >= words && vault.tocks >= tocks) return "it is open";
    return std::nullopt;
  };
  return {.name = "vault",
          .create = [](const GameSetup& /*setup*/) { return std::make_unique<Vault>(); },
          .invariants = {{"shut", check}}};
}

constexpr Tick kTicksForEachTock = 10;

// The words are said at these shares of the run.
Case RunOf(const GameDefinition& game, Tick ticks, const std::vector<double>& shares) {
  const Value level = Value::Object{{"afield_level", 1}, {"game", "vault"}};
  Case run{.setup = MakeSetup(game, {level, "level"}, {}, 1).value(), .ticks = ticks};
  run.samples.push_back({.payload = StreamDeclaration{.name = "voice"}});
  size_t said = 0;
  for (Tick tick = 0; tick < ticks; ++tick) {
    const auto say = [&](std::string word) {
      run.samples.push_back({0, run.rate.StartOf(tick), {}, Command{std::move(word)}});
    };
    if (tick % kTicksForEachTock == 0) say("tock");
    if (said < shares.size() &&
        static_cast<double>(tick + 1) >= shares[said] * static_cast<double>(ticks)) {
      say(std::to_string(said++));
    }
  }
  return run;
}

TEST(Shrink, ALateFailureThatNeedsEarlierStateCostsAFewRunsWhateverItsLength) {
  const std::vector<std::pair<std::vector<double>, Tick>> cases = {
      {{1}, 2}, {{0.01, 1}, 6}, {{0.13, 0.58, 1}, 24}};
  for (const auto& [shares, most_runs] : cases) {
    const GameDefinition game = VaultGame(std::ssize(shares), 0);
    for (const Tick ticks : {18'000, 72'000}) {
      const Shrunk shrunk = Shrink(game, RunOf(game, ticks, shares), {.budget_s = 1e6}).value();
      EXPECT_EQ(shrunk.end, Shrunk::End::kMinimal);
      EXPECT_EQ(shrunk.smallest.data_samples(), std::ssize(shares));
      EXPECT_LE(shrunk.smallest.ticks, std::ssize(shares));
      EXPECT_LT(shrunk.ticks_played, most_runs * ticks) << shares.size() << " in " << ticks;
    }
  }
}

TEST(Shrink, AFailureThatNeedsEverySampleEndsAfterSoManyRunsAndSaysSo) {
  for (const Tick ticks : {1'000, 10'000}) {
    const GameDefinition game = VaultGame(0, ticks / kTicksForEachTock);
    const Shrunk shrunk =
        Shrink(game, RunOf(game, ticks, {}), {.budget_s = 1e6, .spare_work = 0}).value();
    EXPECT_EQ(shrunk.end, Shrunk::End::kStalled);
    EXPECT_EQ(shrunk.smallest.data_samples(), ticks / kTicksForEachTock);
    EXPECT_LT(shrunk.ticks_played, 50 * ticks);
  }
}

TEST(Case, TakingOutTimeLeavesButtonsAndClocksAsTheyWereAfterIt) {
  const auto at = [](double time_s) { return Time{} + Seconds(time_s); };
  Case run{.samples = {{0, at(0), {}, StreamDeclaration{.clock = DeviceClock::kFree}},
                       {0, at(1), at(101), ButtonEdge{0, true}},
                       {0, at(3), at(103), ButtonEdge{0, false}},
                       {0, at(4), at(104), ButtonEdge{1, true}},
                       {0, at(5), at(105), PoseSample{}},
                       {0, at(9), at(109), ButtonEdge{1, false, at(8.5)}}},
           .ticks = 1200};
  const std::vector<Sample> before = run.samples;
  run.Apply(run.WithoutTicks(240, 960));
  EXPECT_EQ(run.ticks, 480);
  EXPECT_THAT(run.samples,
              ElementsAre(before[0], before[1], Sample{0, at(2), {}, ButtonEdge{0, false}},
                          Sample{0, at(2), {}, ButtonEdge{1, true}},
                          Sample{0, at(3), at(103), ButtonEdge{1, false, at(2.5)}}));
}

}  // namespace
}  // namespace afield
