#include "harness/live/pacing.h"
#include "harness/run/trace_run.h"
#include "tests/harness/cli/cli_test.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

class FakeClock final : public Clock {
 public:
  Time Now() override { return now; }
  void SleepUntil(Time time) override { now = std::max(now, time); }

  Time now = Time{} + Seconds(1000);
};

// Ten seconds, in which two streams press buttons at the very same times.
Run TwoStreams() {
  static const std::vector<Sample> kPresses = [] {
    std::vector<Sample> samples = {{.payload = StreamDeclaration{"s", {1, "gun"}}}};
    for (int i = 0; i < 1000; ++i)
      samples.push_back({0, Time{} + Milliseconds(10 * i), {}, ButtonEdge{0, i % 2 == 0}});
    return samples;
  }();
  Run run = Run::Create(ScriptedGame({}),
                        {.level = Value::Object{{"afield_level", 1}, {"game", "scripted"}}})
                .value();
  run.Add(SourceOf(kPresses));
  run.Add(SourceOf(kPresses));
  run.SetLength(1200);
  return run;
}

TEST(Pacing, NoFrameRateChangesTheHashOrRunsAheadOfTheClock) {
  auto unpaced = TwoStreams();
  ASSERT_THAT(unpaced.Play({}), IsOk());
  for (const double frame_s : {0.0, 0.001, 0.037, 0.9}) {
    auto run = TwoStreams();
    FakeClock clock;
    const auto frame = [&](Time now) {
      EXPECT_EQ(run.simulation().ticks(), run.rate().TickAt(now));
      clock.now = clock.now + Seconds(frame_s);
      return true;
    };
    RunClock run_clock(clock);
    EXPECT_THAT(PlayInRealTime(run, {}, run_clock, frame), IsOk());
    EXPECT_EQ(run_clock.lost(), Duration{});
    EXPECT_EQ(run.simulation().hash(), unpaced.simulation().hash());
    EXPECT_NEAR(clock.now.seconds(), 1010, frame_s + 1e-9);
  }
}

TEST(Pacing, AfterAStallItCatchesUpOneSecondAndGivesUpTheRest) {
  auto run = TwoStreams();
  FakeClock clock;
  std::vector<Tick> ticks;
  const auto frame = [&](Time /*now*/) {
    ticks.push_back(run.simulation().ticks());
    if (ticks.size() == 1) clock.now = clock.now + Seconds(3600);
    return ticks.size() < 3;
  };
  RunClock run_clock(clock);
  EXPECT_THAT(PlayInRealTime(run, {}, run_clock, frame), IsOk());
  EXPECT_EQ(run_clock.lost(), Seconds(3599));
  EXPECT_THAT(ticks, testing::ElementsAre(1, 121, 122));
  EXPECT_EQ(run.simulation().ticks(), 123);
}

using LiveTest = CliTest;

TEST_F(LiveTest, ARecordingReplaysToTheSameHashAndIsNeverOverwritten) {
  const Value played =
      sh_("afield live --headless --bot gun --duration 0.5 --record run.mcap --json").Json();
  EXPECT_EQ(At(played, "ticks"), Value(60));
  EXPECT_EQ(Replayed("run.mcap", "final_hash"), At(played, "final_hash"));
  EXPECT_THAT(sh_("afield live --headless --duration 0.1 --record run.mcap"),
              Exits(2, "Choose a new name"));
}

TEST_F(LiveTest, SigtermClosesTheRecording) {
  EXPECT_THAT(sh_("afield live --headless --duration 60 --record run.mcap & "
                  "until afield info run.mcap | grep -q player_joined; do sleep 0.1; done; "
                  "kill $! && wait $! && afield replay run.mcap"),
              Exits(0, "ok run.mcap"));
}

}  // namespace
}  // namespace afield
