#include "harness/report/robustness.h"

#include <cmath>

#include "tests/harness/commands/cli_test.h"
#include "tests/harness/report/scripted_trace.h"

namespace afield {
namespace {

constexpr Vec3 kMuzzleM{0, 0, 20};
constexpr double kBallM = 0.3;
// Of 40,000 independent trials, this is four standard errors or more.
constexpr double kSampling = 0.01;

// The chance that a normal error in the plane is within a radius, and one on a line within a bound.
double WithinCircle(double radius, double sigma) {
  return 1 - std::exp(-radius * radius / (2 * sigma * sigma));
}
double WithinBand(double half_width, double sigma) {
  return std::erf(half_width / sigma / std::sqrt(2));
}

SensorProfile Shaky(double sigma_m) {
  return {.position_error_m = {{.noise = sigma_m}, {.noise = sigma_m}}};
}
SensorProfile Wandering(double heading_rad) {
  return {.orientation_error_rad = {.vertical = {.noise = heading_rad}}};
}

// A game in which player1 fires once, due east, at a ball.
struct ShootingRange {
  Vec3 ball_m = kMuzzleM + Vec3{10, 0, 0};
  bool ball_is_player = false;
  bool destroys_ball = false;
  bool hits = true;
  std::optional<Vec3> point_m{};
  Tick flight_ticks = 0;
  Event fired = Event("fired").With("from_m", kMuzzleM).With("direction", kForward);
  Value level = Value::Object{};

  void Act(World& world) const {
    const EntityId shooter = world.players().front().entity;
    if (world.tick() == 1) {
      const EntityId ball = ball_is_player ? world.Find("player2") : world.Spawn({"thing", "ball"});
      world.Move(ball, {ball_m});
      world.SetHitShapes(ball, std::vector<HitCapsule>{{.radius_m = kBallM}});
    }
    if (world.tick() == 10) {
      Event launch = fired;
      launch.subject.id = shooter;
      world.Raise(launch);
    }
    if (world.tick() != 10 + flight_ticks) return;
    const EntityId ball = world.Find(ball_is_player ? "player2" : "ball");
    world.Raise(Event(hits ? "shot_hit" : "shot_missed", shooter, ball)
                    .With("point_m", point_m.value_or(ball_m - kForward * kBallM)));
    if (destroys_ball) world.Destroy(ball);
  }
};

class RobustnessTest : public CliTest {
 protected:
  absl::StatusOr<Robustness> Judge(const SensorProfile& sensors, int64_t runs = 40'000) {
    const Script script{[this](World& world) { range_.Act(world); }};
    const Sample second{.payload = StreamDeclaration{"second", {2, "head"}}};
    const TraceReader trace =
        RecordScript({script, {second}, 1.5, range_.level}, sh_.folder.Path("range.mcap"));
    return JudgeRobustness(GameCatalog({ScriptedGame(script)}, ""), trace, {sensors, runs},
                           [](std::string_view warning) { ADD_FAILURE() << warning; });
  }
  double Agreement(const SensorProfile& sensors) {
    return Judge(sensors).value().all.hit_agreement();
  }

  ShootingRange range_;
};

TEST_F(RobustnessTest, PositionErrorFollowsRayleighsLaw) {
  EXPECT_NEAR(Agreement(Shaky(0.25)), WithinCircle(kBallM, 0.25), kSampling);
}

TEST_F(RobustnessTest, BiasWanderAndNoiseAddInQuadrature) {
  const ErrorTerms terms{.bias = 0.2, .wander = 0.1, .noise = 0.2};
  EXPECT_NEAR(Agreement({.position_error_m = {terms, terms}}), WithinCircle(kBallM, 0.3),
              kSampling);
}

TEST_F(RobustnessTest, OrientationErrorGrowsWithRange) {
  const ErrorTerms terms{.noise = Radians(1)};
  for (const auto& [range_m, band] : {std::pair(8.0, size_t{2}), std::pair(30.0, size_t{4})}) {
    range_.ball_m.x = range_m;
    const Robustness result = Judge({.orientation_error_rad = {terms, terms}}).value();
    EXPECT_NEAR(result.by_range[band].hit_agreement(),
                WithinCircle(std::asin(kBallM / range_m), Radians(1)), kSampling);
  }
}

TEST_F(RobustnessTest, APlayerWhoIsShotAtHasAnErrorOfTheirOwn) {
  range_.ball_is_player = true;
  EXPECT_NEAR(Judge(Shaky(0.25)).value().at_players.hit_agreement(),
              WithinCircle(kBallM, 0.25 * std::sqrt(2)), kSampling);
}

TEST_F(RobustnessTest, GnssErrorInHeightDoesNotCount) {
  SensorProfile sensors = Shaky(0.5);
  sensors.gnss.emplace();
  EXPECT_NEAR(Agreement(sensors), WithinBand(kBallM, 0.5), kSampling);
}

TEST_F(RobustnessTest, ATargetThatTheShotDestroyedIsJudgedAsItWasBefore) {
  range_.destroys_ball = true;
  EXPECT_NEAR(Agreement(Shaky(0.25)), WithinCircle(kBallM, 0.25), kSampling);
}

TEST_F(RobustnessTest, AWallThatHidesHalfOfTheTargetStopsHalfOfTheShots) {
  range_.level["geometry"].Append(
      Value::Object{{"box_m", Vec3{0.1, 10, 10}}, {"position_m", kMuzzleM + Vec3{5, 5.001, 0}}});
  EXPECT_NEAR(Agreement(Shaky(0.25)), WithinCircle(kBallM, 0.25) / 2, kSampling);
}

TEST_F(RobustnessTest, ASecondPelletSavesSomeOfTheFirstOnesMisses) {
  range_.fired.With("pellets", 2).With("spread_across", 0.15);
  const double half_width = kBallM / 10;
  const double first = WithinBand(half_width, 0.03);
  EXPECT_NEAR(Agreement(Wandering(0.03)), first + (1 - first) * half_width / 0.15, kSampling);
}

TEST_F(RobustnessTest, ABladeThatOnlyJustReachesFallsShortHalfOfTheTime) {
  range_.ball_m.x = 1.5 + 0.1 + kBallM - 1e-5;
  range_.fired.With("range_m", 1.5).With("radius_m", 0.1);
  EXPECT_NEAR(Agreement(Shaky(0.002)), 0.5, 2 * kSampling);
}

TEST_F(RobustnessTest, ALobbedProjectileFollowsItsArc) {
  // It is back at the height of the muzzle after a second, 10 m away.
  range_.fired.With("velocity_mps", Vec3{10, 0, 5})
      .With("gravity_mps2", 10.0)
      .With("radius_m", 0.1);
  range_.flight_ticks = 117;
  EXPECT_NEAR(Judge(Wandering(0.04), 10'000).value().all.hit_agreement(),
              WithinBand(kBallM + 0.1, 0.04 * 10), 2 * kSampling);
}

TEST_F(RobustnessTest, ABouncedGrenadeLandsIfItsBlastStillReaches) {
  range_.fired.With("velocity_mps", Vec3{1, 0, 0}).With("gravity_mps2", 10.0).With("blast_m", 2.0);
  range_.flight_ticks = 117;
  range_.point_m = range_.ball_m;
  EXPECT_NEAR(Agreement(Shaky(1.5)), WithinCircle(2, 1.5), kSampling);
}

TEST_F(RobustnessTest, ATraceWithNoLandedShotIsRefused) {
  range_.hits = false;
  EXPECT_THAT(Judge({}, 1), FailsWith("no player's shot landed"));
  ASSERT_THAT(sh_("afield simulate stroll --level empty --duration 1 -o calm.mcap"), Passes());
  EXPECT_THAT(sh_("afield robustness calm.mcap --sensors gps"), Exits(2, "no player fired a shot"));
}

TEST_F(RobustnessTest, AHitThatItsEventsCannotAccountForIsNotTakenOnTrust) {
  range_.fired = Event("fired");
  EXPECT_THAT(Judge({}, 1), FailsWith("Check that `fired` has the fields"));
  range_.fired = Event("fired").With("from_m", kMuzzleM).With("direction", kLeft);
  range_.point_m = kMuzzleM + kLeft;
  EXPECT_THAT(Judge({}, 1), FailsWith("Check that `fired` has the fields"));
}

TEST_F(RobustnessTest, EveryHitOfTheShooterLandsAgainWithPerfectSensors) {
  for (const std::string scenario : {"deathmatch", "patrol", "raid"}) {
    ASSERT_THAT(sh_("afield simulate " + scenario + " -o run.mcap"), Passes());
    const Value result = sh_("afield robustness run.mcap --sensors perfect --runs 5 --json").Json();
    const Value recorded = sh_("afield info run.mcap --json").Json();
    EXPECT_EQ(At(result, "hit_agreement"), Value(1)) << scenario;
    EXPECT_EQ(At(result, "landed"), At(recorded, "event_counts/shot_hit")) << scenario;
    EXPECT_EQ(At(result, "hit_rate"), At(result, "recorded_hit_rate")) << scenario;
  }
}

TEST_F(RobustnessTest, WorseSensorsLandFewerShotsAndASeedRepeatsTheFigure) {
  ASSERT_THAT(sh_("afield simulate deathmatch --sensors perfect -o run.mcap"), Passes());
  const auto judge = [this](const std::string& sensors) {
    return sh_("afield robustness run.mcap --json --sensors " + sensors).Json();
  };
  double better = 1;
  for (const char* sensors : {"is900", "rtk", "dgps", "gps"}) {
    const double agreement = *At(judge(sensors), "hit_agreement").number();
    EXPECT_LT(agreement, better) << sensors;
    better = agreement;
  }
  EXPECT_EQ(judge("dgps"), judge("dgps"));
  EXPECT_THAT(sh_("afield robustness run.mcap --sensors dgsp"), Exits(2, "Did you mean \"dgps\"?"));
}

}  // namespace
}  // namespace afield
