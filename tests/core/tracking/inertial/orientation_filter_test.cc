#include "core/tracking/inertial/orientation_filter.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <limits>

#include "afield/random.h"
#include "core/base/state_visitors.h"
#include "tests/core/tracking/inertial/synthetic_imu.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

double TotalDeg(const std::vector<ImuRow>& rows) { return ScoreOrientation(rows).total_deg; }

OrientationFilter After(const std::vector<ImuRow>& rows) {
  OrientationFilter filter;
  for (const ImuRow& row : rows) filter.Update(row.time, row.sample);
  return filter;
}

bool During(const ImuRow& row, double from_s, double to_s) {
  return row.time.seconds() >= from_s && row.time.seconds() < to_s;
}

std::function<Vec3(double)> FieldBetween(double from_s, double to_s, Vec3 field_ut) {
  return [=](double t_s) { return t_s >= from_s && t_s < to_s ? field_ut : Vec3{}; };
}

TEST(OrientationFilter, FirstSampleGivesEastNorthUp) {
  OrientationFilter filter;
  EXPECT_FALSE(filter.has_orientation());
  // The sensor's x points north and its z down.
  filter.Update({}, {.gyro_radps = Vec3{}, .accel_mps2 = {{0, 0, -9.8}}, .mag_ut = {{20, 0, 44}}});
  EXPECT_TRUE(filter.has_orientation());
  EXPECT_TRUE(filter.has_absolute_heading());
  EXPECT_THAT(filter.world_from_sensor() * kForward, IsNear(Vec3{0, 1, 0}, 1e-9));
  EXPECT_THAT(filter.world_from_sensor() * kUp, IsNear(-kUp, 1e-9));
}

TEST(OrientationFilter, HoldsFrom50To1000Hz) {
  for (const double rate_hz : {50.0, 100.0, 286.0, 1000.0}) {
    EXPECT_LT(TotalDeg(SyntheticImu{.rate_hz = rate_hz, .duration_s = 30}.Read(WavedAbout)), 0.6)
        << rate_hz;
  }
}

TEST(OrientationFilter, StartsInMidMotion) {
  EXPECT_LT(TotalDeg(SyntheticImu{}.Read([](double t_s) { return WavedAbout(t_s + 20); })), 1);
}

TEST(OrientationFilter, TakesEachSensorInSamplesOfItsOwnAtItsOwnRate) {
  std::vector<ImuRow> rows;
  size_t i = 0;
  for (const ImuRow& row : SyntheticImu{.rate_hz = 300, .duration_s = 30}.Read(WavedAbout)) {
    rows.push_back({row.time, {}, row.truth});
    if (i % 3 == 0) rows.back().sample.gyro_radps = row.sample.gyro_radps;
    if (i % 6 == 1) rows.back().sample.accel_mps2 = row.sample.accel_mps2;
    if (i++ % 30 == 2) rows.back().sample.mag_ut = row.sample.mag_ut;
  }
  EXPECT_LT(TotalDeg(rows), 1.5);
}

TEST(OrientationFilter, BridgesLostSamples) {
  std::vector<ImuRow> rows = SyntheticImu{}.Read(WavedAbout);
  Random random;
  std::erase_if(rows, [&](const ImuRow&) { return random.Chance(0.3); });
  EXPECT_LT(TotalDeg(rows), 0.8);
}

TEST(OrientationFilter, RecoversFromGapsOfAnyLength) {
  const std::vector<ImuRow> whole = SyntheticImu{.scored_from_s = 35}.Read(WavedAbout);
  for (const double gap_s : {0.05, 0.15, 0.3, 1.0, 5.0}) {
    std::vector<ImuRow> rows = whole;
    std::erase_if(rows, [&](const ImuRow& row) { return During(row, 20, 20 + gap_s); });
    EXPECT_LT(TotalDeg(rows), 1) << gap_s;
  }
}

TEST(OrientationFilter, RecoversFromTurnsThatTheGyroscopeGotWrong) {
  const std::vector<ImuRow> whole =
      SyntheticImu{.duration_s = 90, .scored_from_s = 70}.Read(WavedAbout);
  for (const double wrong_deg : {5.0, 20.0, 60.0, 180.0}) {
    std::vector<ImuRow> rows = whole;
    for (ImuRow& row : rows) {
      if (!During(row, 20, 20.1)) continue;
      row.sample.gyro_radps =
          row.sample.gyro_radps.value_or(Vec3{}) + kLeft * Radians(wrong_deg * 10);
    }
    EXPECT_LT(TotalDeg(rows), 1.5) << wrong_deg;
  }
}

TEST(OrientationFilter, FollowsAClockThatWasResetAndIgnoresOneWildStamp) {
  std::vector<ImuRow> rows = SyntheticImu{.scored_from_s = 45}.Read(WavedAbout);
  rows[1500].time = rows[1500].time + Seconds(1e6);
  for (size_t i = 3000; i < rows.size(); ++i) rows[i].time = rows[i].time - Seconds(3600);
  EXPECT_LT(TotalDeg(rows), 1);
}

TEST(OrientationFilter, RepeatedAndLateSamplesChangeNothing) {
  const std::vector<ImuRow> rows = SyntheticImu{.duration_s = 10}.Read(WavedAbout);
  std::vector<ImuRow> noisy;
  for (size_t i = 0; i < rows.size(); ++i) {
    noisy.insert(noisy.end(), {rows[i], rows[i], rows[i - std::min<size_t>(i, 3)]});
  }
  EXPECT_EQ(After(noisy).world_from_sensor(), After(rows).world_from_sensor());
}

TEST(OrientationFilter, WithSixAxesHeadingIsRelativeAndHardlyDrifts) {
  std::vector<ImuRow> rows = SyntheticImu{}.Read(WavedAbout);
  for (ImuRow& row : rows) row.sample.mag_ut = Vec3{};
  EXPECT_LT(ScoreOrientation(rows).tilt_deg, 0.4);
  EXPECT_FALSE(After(rows).has_absolute_heading());
  const auto heading_error = [&](int count) {
    const std::vector<ImuRow> first(rows.begin(), rows.begin() + count);
    return After(first).world_from_sensor() * Inverse(first.back().truth.value_or(Quat{}));
  };
  EXPECT_LT(Degrees(AngleBetween(heading_error(1100), heading_error(6000))), 1.5);
}

TEST(OrientationFilter, FindsNorthWhenTheMagnetometerStartsLate) {
  std::vector<ImuRow> rows = SyntheticImu{.scored_from_s = 25}.Read(WavedAbout);
  for (ImuRow& row : rows) {
    if (During(row, 0, 20)) row.sample.mag_ut.reset();
  }
  EXPECT_LT(TotalDeg(rows), 1);
  EXPECT_TRUE(After(rows).has_absolute_heading());
}

TEST(OrientationFilter, WithoutAGyroscopeItIsATiltCompensatedCompass) {
  std::vector<ImuRow> rows = SyntheticImu{}.Read(
      [](double t_s) { return Pose{.orientation = Quat::FromYawPitchRoll(0.1 * t_s, 0.3)}; });
  for (ImuRow& row : rows) row.sample.gyro_radps.reset();
  EXPECT_LT(TotalDeg(rows), 2);
}

TEST(OrientationFilter, LearnsALargeBiasAtRest) {
  const std::vector<ImuRow> rows =
      SyntheticImu{.duration_s = 5, .gyro_bias_radps = {0.05, -0.04, 0.06}}.Read(LyingStill);
  EXPECT_THAT(After(rows).angular_velocity_radps(), IsNear(Vec3{}, 0.005));
}

TEST(OrientationFilter, ASlowSteadyTurnIsNotTakenForBias) {
  std::vector<ImuRow> rows = SyntheticImu{}.Read([](double t_s) {
    return Pose{.orientation = Quat::FromYawPitchRoll(Radians(1) * std::max(t_s - 10, 0.0))};
  });
  EXPECT_LT(TotalDeg(rows), 0.5);
}

TEST(OrientationFilter, LearnsTheGyroscopesScaleAndTheMagnetometersLag) {
  const SyntheticImu imu{.scored_from_s = 30, .gyro_scale = 1.015, .mag_lag_s = 0.04};
  EXPECT_LT(TotalDeg(imu.Read(WavedAbout)), 0.8);
}

TEST(OrientationFilter, LearnsAGyroscopeThatIsFarOutOfScale) {
  const SyntheticImu imu{.duration_s = 120, .scored_from_s = 90, .gyro_scale = 1.05};
  EXPECT_LT(TotalDeg(imu.Read(WavedAbout)), 1.5);
}

TEST(OrientationFilter, SettingOffAtAWalkOrASprintHardlyTipsIt) {
  for (const double speed_mps : {1.4, 6.0}) {
    const auto rows = SyntheticImu{}.Read([=](double t_s) {
      // Reaches its speed in about a second.
      const double t = std::max(t_s - 15, 0.0);
      return Pose{{speed_mps * (t - 0.5 * (1 - Exp(-2 * t))), 0, 0.04 * (1 - Cos(17 * t))},
                  Quat::FromYawPitchRoll(0.3 * Sin(t), 0.05 * Sin(8.5 * t))};
    });
    EXPECT_LT(ScoreOrientation(rows).tilt_deg, 0.3 * speed_mps);
  }
}

TEST(OrientationFilter, VibrationDoesNotDisturbIt) {
  const auto rows = SyntheticImu{.rate_hz = 286, .duration_s = 30}.Read([](double t_s) {
    // A motor's 70 Hz, at 1 g.
    const Pose buzz{Vec3{Sin(440 * t_s), Cos(440 * t_s), 0} * 5e-5,
                    Quat::FromRotationVector(Vec3{1, 0, 1} * (1e-3 * Sin(440 * t_s)))};
    return WavedAbout(t_s) * buzz;
  });
  EXPECT_LT(TotalDeg(rows), 0.7);
}

TEST(OrientationFilter, IgnoresAMagnetThatItPasses) {
  EXPECT_LT(
      TotalDeg(SyntheticImu{.stray_field_ut = FieldBetween(25, 40, {15, 5, 10})}.Read(WavedAbout)),
      0.8);
}

TEST(OrientationFilter, TakesALastingFieldForTheEarthsInTheEnd) {
  const auto rows =
      SyntheticImu{
          .rate_hz = 50, .duration_s = 160, .stray_field_ut = FieldBetween(70, 160, {20, 0, 10})}
          .Read(WavedAbout);
  const auto heading_error_deg = [&](int second) {
    const std::vector<ImuRow> first(rows.begin(), rows.begin() + int64_t{50} * second);
    return Degrees(
        Yaw(After(first).world_from_sensor() * Inverse(first.back().truth.value_or(Quat{}))));
  };
  EXPECT_NEAR(heading_error_deg(120), 0, 2);
  // The new field points north-east.
  EXPECT_NEAR(heading_error_deg(160), 45, 2);
}

TEST(OrientationFilter, IgnoresAMagnetThatLiesBesideItForMinutes) {
  const SyntheticImu imu{
      .rate_hz = 50, .duration_s = 200, .stray_field_ut = FieldBetween(20, 200, {15, 5, 10})};
  EXPECT_LT(TotalDeg(imu.Read(LyingStill)), 1.5);
}

TEST(OrientationFilter, NoFieldTipsIt) {
  const SyntheticImu imu{.stray_field_ut = [](double t_s) {
    return Vec3{Sin(t_s / 9), 0, 1} * (t_s / 3);
  }};
  EXPECT_LT(ScoreOrientation(imu.Read(WavedAbout)).tilt_deg, 0.5);
}

TEST(OrientationFilter, FindsNorthAfterStartingBesideAMagnet) {
  const SyntheticImu imu{.scored_from_s = 30, .stray_field_ut = FieldBetween(0, 10, {25, 0, 15})};
  EXPECT_LT(TotalDeg(imu.Read(WavedAbout)), 1.5);
}

TEST(OrientationFilter, LearnsIronThatItCarries) {
  // Without a magnetometer that it trusts, so poor a gyroscope would drift.
  for (const double from_s : {0.0, 12.0}) {
    const SyntheticImu imu{.scored_from_s = 25,
                           .gyro_scale = 1.01,
                           .mag_lag_s = 0.015,
                           .hard_iron_ut = FieldBetween(from_s, 60, {30, -20, 40})};
    EXPECT_LT(TotalDeg(imu.Read(WavedAbout)), 1.5) << from_s;
  }
}

TEST(OrientationFilter, ARestoredFilterCarriesOnBitForBit) {
  const std::vector<ImuRow> rows =
      SyntheticImu{.duration_s = 25, .hard_iron_ut = FieldBetween(12, 25, {30, 0, 0})}.Read(
          WavedAbout);
  OrientationFilter interrupted;
  for (size_t i = 0; i < rows.size(); ++i) {
    interrupted.Update(rows[i].time, rows[i].sample);
    if (i % 37 != 0) continue;
    const auto list = [&](StateVisitor& state) { interrupted.Visit(state); };
    const std::vector<uint64_t> saved = SaveState(list);
    interrupted = {};
    ASSERT_TRUE(RestoreState(saved, list));
  }
  EXPECT_EQ(interrupted.world_from_sensor(), After(rows).world_from_sensor());
}

std::optional<Vec3> BrokenReading(Random& random) {
  constexpr double kInfinity = std::numeric_limits<double>::infinity();
  constexpr std::array kSizes{0.0, 1e-300, 1e-6, 1.0, 9.8, 50.0, 400.0, 9e4, 1e300, kInfinity};
  const double size = kSizes.at(static_cast<size_t>(random.Integer(0, kSizes.size() - 1)));
  if (random.Chance(0.1)) return std::nullopt;
  const auto part = [&] { return size * static_cast<double>(random.Integer(-1, 1)); };
  return Vec3{part(), part(), part()};
}

RC_GTEST_PROP(OrientationFilter, NoInputLeavesANanInItsState, (uint64_t seed)) {
  Random random(seed, "broken");
  OrientationFilter filter;
  Time time;
  ImuSample sample{Vec3{}, kUp * 9.8, Vec3{0, 20, -44}};
  const double change = Exp(random.Uniform(-7, 0));
  const double step_s = Exp(random.Uniform(-5, -1));
  for (int i = 0; i < 3000; ++i) {
    for (auto* reading : {&sample.gyro_radps, &sample.accel_mps2, &sample.mag_ut}) {
      if (random.Chance(change)) *reading = BrokenReading(random);
    }
    time = time + (random.Chance(change / 10) ? Duration{1} : Seconds(step_s));
    if (random.Chance(change / 100)) time.ns = static_cast<int64_t>(random.Bits());
    filter.Update(time, sample);
    const Quat q = filter.world_from_sensor();
    if (!(std::abs(Dot(q, q) - 1) < 1e-9 && Length(filter.angular_velocity_radps()) < 200)) {
      RC_FAIL("sample " + std::to_string(i));
    }
  }
  const auto words = SaveState([&](StateVisitor& state) { filter.Visit(state); });
  RC_ASSERT(std::count(words.begin(), words.end(), 0x7ff8'0000'0000'0000) == 0);
}

TEST(OrientationFilter, BeatsVqfOnEveryBroadTrial) {
  AFIELD_NEEDS_REAL_DATA();
  const std::vector<BroadTrial> trials = BroadTrials();
  ASSERT_EQ(trials.size(), 6);
  double mean_deg = 0;
  for (const BroadTrial& trial : trials) {
    const double error_deg = TotalDeg(trial.rows);
    EXPECT_LT(error_deg, trial.vqf_error_deg) << trial.name;
    mean_deg += error_deg / 6;
  }
  EXPECT_LT(mean_deg, 1);
}

}  // namespace
}  // namespace afield
