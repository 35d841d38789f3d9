#include "harness/report/event_robustness.h"

#include <unistd.h>

#include <cmath>
#include <cstdlib>

#include "tests/harness/commands/cli_test.h"
#include "tests/harness/report/scripted_trace.h"

namespace afield {
namespace {

constexpr int64_t kRateHz = 20;
constexpr Tick kMoment = 100;
// Of 600 independent runs, this is three standard errors or more.
constexpr double kSamplingError = 0.06;

Pose HeadOf(const World& world) { return world.PoseAt({}, world.now()).world_from_body; }

// A player stands still, and the game pings whenever `when` says so.
class EventRobustnessTest : public CliTest {
 protected:
  absl::StatusOr<EventRobustness> Judge(const SensorProfile& sensors, int64_t runs = 600) {
    const GameDefinition game = ScriptedGame({[this](World& world) {
      if (when_(world)) world.Raise(Event("ping"));
    }});
    std::vector<Sample> samples = {{.payload = StreamDeclaration{"head"}}};
    for (Tick tick = 0; tick < ticks_; ++tick) {
      samples.push_back({.arrival = TickRate{kRateHz}.StartOf(tick), .payload = reading_});
    }
    const std::string path = sh_.folder.Path("still.mcap");
    level_.Merge(Value::Object{{"afield_level", 1}, {"game", "scripted"}, {"rate_hz", kRateHz}});
    afield::Run run =
        afield::Run::Create(game, {.game = "scripted", .level = level_, .rig = rig_}).value();
    run.Add(SourceOf(samples));
    const std::unique_ptr<Recorder> recorder = Recorder::Create({path, true}, {}, run, {}).value();
    EXPECT_THAT(run.Play({recorder.get()}), IsOk());
    EXPECT_THAT(recorder->Close(), IsOk());
    if (today_) when_ = today_;
    return JudgeEventRobustness(
        GameCatalog({game}, ""), TraceReader::Open(path).value(),
        {.event = "ping", .sensors = sensors, .runs = runs, .limits = {.quiet = true}});
  }

  void PingWithin(double radius_m) {
    when_ = [radius_m](const World& world) {
      return world.tick() == kMoment && Length(Horizontal(HeadOf(world).position_m)) < radius_m;
    };
  }

  static SensorProfile Biased(double sigma_m) { return {.position_error_m = {{.bias = sigma_m}}}; }

  std::function<bool(const World&)> when_;
  std::function<bool(const World&)> today_;
  Payload reading_ = PoseSample{{}, Quat{}};
  Value level_ = Value::Object{};
  Value rig_;
  Tick ticks_ = 2 * kMoment;
};

TEST_F(EventRobustnessTest, ACircleKeepsItsEventByRayleighsLaw) {
  PingWithin(0.3);
  EXPECT_NEAR(Judge(Biased(0.25)).value().agreement, 1 - std::exp(-0.3 * 0.3 / (2 * 0.25 * 0.25)),
              kSamplingError);
  EXPECT_EQ(Judge({}, 5).value().agreement, 1);
}

TEST_F(EventRobustnessTest, ErrorsAreInMetresAndLevelWhateverTheDevicesAxes) {
  rig_ = ParseJson(R"({"afield_rig": 1, "streams": {"*": {"axes": "unity", "units": "cm"}}})", "")
             .value();
  PingWithin(0.3);
  EXPECT_NEAR(Judge(Biased(0.25)).value().agreement, 1 - std::exp(-0.3 * 0.3 / (2 * 0.25 * 0.25)),
              kSamplingError);
  EXPECT_EQ(Judge({.position_error_m = {.vertical = {.bias = 5}}}, 10).value().agreement, 1);
}

TEST_F(EventRobustnessTest, AHeadingStaysInItsSectorByTheErrorFunction) {
  when_ = [](const World& world) {
    return world.tick() == kMoment && (HeadOf(world).orientation * kForward).x > Cos(Radians(2));
  };
  EXPECT_NEAR(
      Judge({.orientation_error_rad = {.vertical = {.bias = Radians(2)}}}).value().agreement,
      std::erf(1 / std::sqrt(2)), kSamplingError);
}

TEST_F(EventRobustnessTest, AnErrorInFixesComesThroughTheFilter) {
  reading_ = GnssFix{.kind = FixKind::kRtkFixed, .lat_deg = 45, .lon_deg = 7};
  ticks_ = 900;
  when_ = [](const World& world) {
    return world.tick() == 800 && Length(Horizontal(HeadOf(world).position_m)) < 5;
  };
  SensorProfile sensors = Biased(4);
  sensors.gnss.emplace();
  // Three standard errors of 200 runs.
  EXPECT_NEAR(Judge(sensors, 200).value().agreement, 1 - std::exp(-25.0 / 32), 0.105);
}

TEST_F(EventRobustnessTest, ANeighbourDoesNotStandInForALostEvent) {
  when_ = [](const World& world) {
    return world.tick() == kMoment + 4 ||
           (world.tick() == kMoment && HeadOf(world).position_m == Vec3{});
  };
  const EventRobustness result = Judge(Biased(0.1), 5).value();
  ASSERT_EQ(result.judged.size(), 2);
  EXPECT_EQ(result.judged[0].agreement, 0);
  EXPECT_EQ(result.judged[1].agreement, 1);
  EXPECT_EQ(result.agreement, 0.5);
}

TEST_F(EventRobustnessTest, ItSaysWhyItLeftOneOut) {
  when_ = [](const World& world) { return world.tick() % 50 == 40; };
  today_ = [original = getpid()](const World& world) {
    return world.tick() == 40 || (world.tick() == 90 && getpid() == original) ||
           world.tick() == 190;
  };
  const EventRobustness result = Judge(Biased(0.1), 2).value();
  EXPECT_EQ(result.judged.size(), 2);
  ASSERT_EQ(result.left_out.size(), 2);
  EXPECT_THAT(result.left_out[0].left_out, HasSubstr("does not happen again"));
  EXPECT_THAT(result.left_out[1].left_out, HasSubstr("today's game does not raise it"));
}

TEST_F(EventRobustnessTest, ARunWithNothingToPutAnErrorInIsRefused) {
  reading_ = AxesSample{{0}};
  when_ = [](const World& world) { return world.tick() == kMoment; };
  EXPECT_THAT(std::string(Judge(Biased(1), 2).status().message()),
              HasSubstr("no pose, fix or orientation"));
}

TEST_F(EventRobustnessTest, ACrashLosesTheEventAndIsCounted) {
  when_ = [](const World& world) {
    if (HeadOf(world).position_m != Vec3{}) std::_Exit(3);
    return world.tick() == kMoment;
  };
  const EventRobustness result = Judge(Biased(1), 3).value();
  EXPECT_EQ(result.agreement, 0);
  EXPECT_EQ(result.deaths, 3);
}

TEST_F(EventRobustnessTest, TheCommandJudgesAnyEventOfABuiltInGame) {
  Stroll();
  const auto agreement = [this](const std::string& options) {
    return At(sh_("afield robustness run.mcap --json --runs 3 --event " + options).Json(),
              "agreement");
  };
  EXPECT_EQ(agreement("shot_hit --sensors perfect"), Value(1.0));
  EXPECT_EQ(agreement("alerted --sensors perfect"), Value(1.0));
  const Value outdoors = agreement("shot_hit --sensors gps");
  EXPECT_LT(*outdoors.number(), 0.7);
  EXPECT_EQ(agreement("shot_hit --sensors gps --jobs 2"), outdoors);
  EXPECT_THAT(sh_("afield robustness run.mcap --event alertd --sensors gps"), Exits(2, "alerted"));
  EXPECT_THAT(sh_("afield robustness run.mcap --event jumped --sensors gps"),
              Exits(2, "never happens"));
}

}  // namespace
}  // namespace afield
