// A user's game is changed behind the harness's back, and the default commands must say so.
#include <gmock/gmock.h>

#include <csignal>
#include <ctime>

#include "afield/simulation.h"
#include "afield/testing/test_world.h"
#include "afield/text.h"
#include "tests/planted/program_under_test.h"
#include "tests/support/files.h"

namespace afield {
namespace {

struct Rules {
  std::string_view content = R"({"every": 60})";
  int sign = 1;
  double speed_mps = 2;
  bool remembers_more = false;
  bool cheers = false;
  uint32_t revision = 1;
};

[[gnu::noinline]] void CrashWithoutAKey() {
  std::raise(SIGSEGV);
  asm("");
}
[[gnu::noinline]] void CrashAtTheDoor() {
  std::raise(SIGSEGV);
  asm("nop");
}

// Scores at a steady pace, and obeys a few commands.
class Scorer final : public Game {
 public:
  Scorer(const Rules& rules, const GameSetup& setup)
      : rules_(rules), every_(setup.content["every"].Integer({1})) {}

  void Act(World& world) override {
    for (const Sample& sample : world.samples()) {
      if (const auto* command = std::get_if<Command>(&sample.payload)) Obey(command->name);
    }
    if (world.tick() % every_ != every_ - 1) return;
    world.Raise(Event("scored", world.EntityOf(1))
                    .With("points", 10 * rules_.sign)
                    .With("speed_mps", rules_.speed_mps)
                    .With("how", "slice"));
    if (rules_.cheers) world.Raise(Event("cheered", world.EntityOf(1)));
  }
  void Visit(StateVisitor& state) override {
    state.Field("has_key", has_key_);
    if (rules_.remembers_more) state.Field("extra", extra_);
  }

 private:
  void Obey(const std::string& command) {
    has_key_ |= command == "key";
    if (command == "door" && !has_key_) CrashWithoutAKey();
    if (command == "door") CrashAtTheDoor();
    const std::clock_t start = std::clock();
    while (command == "spin" ||
           (command == "think" && std::clock() - start < CLOCKS_PER_SEC * 3 / 4)) {
      std::clock();
    }
  }

  Rules rules_;
  int64_t every_;
  bool has_key_ = false;
  int extra_ = 0;
};

GameDefinition ScorerGame(const Rules& rules = {}) {
  return {
      .name = "scorer",
      .revision = rules.revision,
      .content_json = rules.content,
      .vocabulary = {.events = {{"scored", {"points", "speed_mps", "how"}}, {"cheered"}}},
      .create = [rules](const GameSetup& setup) { return std::make_unique<Scorer>(rules, setup); }};
}

class Verdicts : public testing::Test {
 protected:
  void Record() const {
    TestWorld world(ScorerGame());
    world.Step(130);
    world.Save(trace_);
  }
  Outcome Replay(const Rules& rules, std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"replay", trace_});
    return RunGameProgram(ScorerGame(rules), options);
  }
  // With a game that takes no notice of them.
  void RecordCommands(const std::vector<std::string>& commands) const {
    GameDefinition deaf = ScorerGame();
    struct Deaf final : Game {
      void Visit(StateVisitor& /*state*/) override {}
    };
    deaf.create = [](const GameSetup& setup) {
      setup.content.Unchecked();
      return std::make_unique<Deaf>();
    };
    TestWorld world(deaf);
    for (const std::string& name : commands) {
      world.Send("head", Command{name});
      world.Step(10);
    }
    world.Save(trace_);
  }
  Outcome Shrink(std::vector<std::string> options = {}) const {
    options.insert(options.begin(), {"shrink", trace_, "-o", small_});
    return RunGameProgram(ScorerGame(), options);
  }
  std::string SmallSamples() const {
    return RunGameProgram(ScorerGame(), {"export", small_, "samples"}).out;
  }

  ScratchFolder folder_;
  std::string trace_ = folder_.Path("run.mcap");
  std::string small_ = folder_.Path("small.mcap");
};

TEST_F(Verdicts, NegatedPointsFailEvenWhenTheStateIsLaidOutAnew) {
  Record();
  EXPECT_THAT(Replay({.remembers_more = true}), EndsSaying(0, "events"));
  const Rules negated{.sign = -1, .remembers_more = true};
  EXPECT_THAT(Replay(negated), EndsSaying(1, "differs in points"));
  EXPECT_THAT(Replay(negated, {"--update"}), EndsSaying(0, "scored.points: in 2"));
  EXPECT_THAT(Replay(negated), EndsSaying(0, "bits"));
}

TEST_F(Verdicts, NumbersMayDifferByAMillionth) {
  Record();
  EXPECT_THAT(Replay({.speed_mps = 2.0000019, .revision = 2}), EndsSaying(0, "events"));
  const Rules faster{.speed_mps = 2.0000021, .revision = 2};
  EXPECT_THAT(Replay(faster), EndsSaying(1, "differs in speed_mps"));
  EXPECT_THAT(Replay(faster, {"--tolerance-fields", "0.001"}), EndsSaying(0, "ok"));
  EXPECT_THAT(Replay(faster, {"--ignore", "scored.speed_mps"}), EndsSaying(0, "ok"));
}

TEST_F(Verdicts, ARetuneThatMovesAnEventByOneTickFails) {
  Record();
  EXPECT_THAT(Replay({.content = R"({"every": 61})"}), EndsSaying(1, "now      0.508 s"));
  EXPECT_THAT(Replay({.content = R"({"every": 61})", .revision = 2}), EndsSaying(0, "ok"));
  // The second one falls just past the end.
  EXPECT_THAT(Replay({.content = R"({"every": 66})", .revision = 2}),
              EndsSaying(1, "scored: recorded 2, now 1"));
}

TEST_F(Verdicts, ANewKindOfEventCanBeIgnoredAndNothingElseIs) {
  Record();
  EXPECT_THAT(Replay({.cheers = true}), EndsSaying(1, "cheered"));
  EXPECT_THAT(Replay({.cheers = true}, {"--ignore", "cheered"}), EndsSaying(0, "events"));
  EXPECT_THAT(Replay({.sign = -1, .cheers = true}, {"--ignore", "cheered"}),
              EndsSaying(1, "points"));
  EXPECT_THAT(Replay({}, {"--ignore", "cheerd"}), EndsSaying(2, "Did you mean \"cheered\"?"));
}

TEST_F(Verdicts, ATextThatTheGameDoesNotListIsRefusedOnlyIfItLooksLikeASlip) {
  Record();
  const auto never = [this](const std::string& how) {
    folder_.Write(
        "run.expect.json",
        Cat(R"({"expect": [{"event": "scored", "count": 0, "fields": {"how": ")", how, R"("}}]})"));
    return Replay({});
  };
  EXPECT_THAT(never("slise"), EndsSaying(2, "Did you mean \"slice\"?"));
  EXPECT_THAT(never("thrust"), EndsSaying(0, "ok"));
}

TEST_F(Verdicts, ShrinkKeepsTheCrashThatItBeganWith) {
  RecordCommands({"wait", "key", "wait", "door"});
  ASSERT_THAT(Shrink(), EndsSaying(0, "with 2 samples"));
  EXPECT_THAT(SmallSamples(), testing::HasSubstr("key"));
}

TEST_F(Verdicts, ASlowTickIsNoHangAndAnEndlessOneIs) {
  RecordCommands({"think", "think", "think"});
  EXPECT_THAT(Shrink(), EndsSaying(2, "passes"));
  RecordCommands({"wait", "spin"});
  ASSERT_THAT(Shrink({"--timeout", "0.7"}), EndsSaying(0, "hung"));
  EXPECT_THAT(SmallSamples(),
              testing::AllOf(testing::HasSubstr("spin"), testing::Not(testing::HasSubstr("wait"))));
}

TEST(Simulation, AGameWithNoFactoryAndAnUntimelySaveAreErrors) {
  const RunSetup setup{.content = Value::Object{{"every", 1}},
                       .level = Value::Object{{"afield_level", 1}, {"game", "scorer"}}};
  EXPECT_THAT(std::string(Simulation::Create({.name = "scorer"}, setup).status().message()),
              testing::HasSubstr("has no factory"));
  const auto simulation = Simulation::Create(ScorerGame(), setup).value();
  simulation->Step({});
  EXPECT_EQ(simulation->Save().status().code(), absl::StatusCode::kFailedPrecondition);
}

}  // namespace
}  // namespace afield
