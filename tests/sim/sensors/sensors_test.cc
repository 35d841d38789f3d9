#include <gmock/gmock.h>

#include "io/base/json.h"
#include "sim/sensors/sensor_source.h"
#include "tests/sim/sensors/scripted_source.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::Gt;
using ::testing::IsEmpty;
using ::testing::Lt;
using ::testing::SizeIs;

constexpr Geodetic kEquator{0, 30, 100};

SensorProfile Named(const std::string& name) { return LoadSensorProfile(name).value(); }

// Walks north-west at 1.414 m/s, turning.
Pose Walking(double t_s) { return {{-t_s, t_s, 1.7}, Quat::FromYawPitchRoll(t_s, 0.2)}; }

std::vector<Sample> Walker(double duration_s, StreamId id = 0, const Role& role = {}) {
  return SteadyStream(id, role, 120, duration_s, [](double t_s) {
    return PoseSample{Walking(t_s).position_m, Walking(t_s).orientation};
  });
}

std::vector<Sample> Sensed(const std::vector<std::vector<Sample>>& streams,
                           const SensorProfile& profile, uint64_t seed = 1) {
  return Drained(WithSensors(Scripted(streams), profile, kEquator, seed));
}

// Over many runs, since a bias is drawn once for each.
double RmsOver(const ErrorModel& model, Vec3 axes) {
  double sum = 0;
  for (uint64_t seed = 0; seed < 2000; ++seed) {
    const Vec3 error = SensorError(model, Random(seed, "")).At({});
    sum += Dot({error.x * error.x, error.y * error.y, error.z * error.z}, axes);
  }
  return std::sqrt(sum / 2000);
}

TEST(SensorProfile, BuiltInOnesHaveTheirPapersAccuracy) {
  EXPECT_THAT(BuiltInSensorProfiles(), ElementsAre("dgps", "gps", "is900", "perfect", "rtk"));
  const SensorProfile is900 = Named("is900");
  EXPECT_THAT(RmsOver(is900.position_error_m, {1, 1, 1}), AllOf(Gt(0.002), Lt(0.003)));
  EXPECT_THAT(Degrees(RmsOver(is900.orientation_error_rad, {1, 1, 1})), AllOf(Gt(0.25), Lt(0.4)));
  EXPECT_THAT(RmsOver(Named("rtk").position_error_m, {1, 1, 0}), AllOf(Gt(0.01), Lt(0.02)));
  EXPECT_NEAR(RmsOver(Named("dgps").position_error_m, {1, 1, 0}), 0.5, 0.03);
  EXPECT_NEAR(RmsOver(Named("gps").position_error_m, {1, 1, 0}), 5, 0.3);
}

TEST(SensorProfile, ReadsAUsersFile) {
  const ScratchFolder folder;
  const SensorProfile profile = Named(folder.Write(
      "mine.json",
      R"({"afield_sensors": 1, "timing": {"rate_hz": 60}, "heading_deg": {"bias": 90}})"));
  EXPECT_EQ(profile.timing.rate_hz, 60);
  EXPECT_DOUBLE_EQ(profile.orientation_error_rad.vertical.bias, kPi / 2);
}

TEST(SensorProfile, MistakesAreNamed) {
  const auto read = [](const char* text) {
    return ReadSensorProfile(ParseJson(text, "p.json").value(), "p.json");
  };
  EXPECT_THAT(LoadSensorProfile("is90"), FailsWith("is900"));
  EXPECT_THAT(read(R"({"afield_level": 1})"), FailsWith("p.json: not a sensor profile"));
  EXPECT_THAT(read(R"({"afield_sensors": 1, "timing": {"rate": 9}})"), FailsWith("timing.rate"));
  EXPECT_THAT(read(R"({"afield_sensors": 1, "tilt_deg": {"noise": -1}})"),
              FailsWith("tilt_deg.noise"));
  EXPECT_THAT(read(R"({"afield_sensors": 1, "gnss": {"fix": "rtk"}})"), FailsWith("gnss.fix"));
  EXPECT_THAT(read(R"({"afield_sensors": 1, "timing": 90})"), FailsWith("timing"));
}

TEST(SensorError, WanderKeepsItsSizeAndMemoryAtAnyRate) {
  for (const int rate_hz : {1, 20}) {
    SensorError error({.horizontal = {.wander = 3, .wander_time_s = 2}}, Random(1, ""));
    std::vector<double> each_second;
    for (int i = 0; i < 10000 * rate_hz; ++i) {
      const double x = error.At(Time{} + Seconds(1.0 * i / rate_hz)).x;
      if (i % rate_hz == 0) each_second.push_back(x);
    }
    double variance = 0;
    double covariance = 0;
    for (size_t i = 2; i < each_second.size(); ++i) {
      variance += each_second[i] * each_second[i] / 10000;
      covariance += each_second[i] * each_second[i - 2] / 10000;
    }
    EXPECT_NEAR(variance, 9, 0.6) << rate_hz;
    EXPECT_NEAR(covariance / variance, 0.368, 0.04) << rate_hz;
  }
}

TEST(SensorError, ABiasStays) {
  SensorError error({.vertical = {.bias = 1}}, Random(1, ""));
  const Vec3 first = error.At({});
  EXPECT_NE(first.z, 0);
  EXPECT_EQ(error.At(Time{} + Seconds(1e6)), (Vec3{0, 0, first.z}));
}

TEST(Sensors, PerfectChangesNothing) {
  EXPECT_EQ(Sensed({Walker(1)}, Named("perfect")), Walker(1));
}

TEST(Sensors, MeasureAtTheirOwnRateBetweenTheSourcesPoses) {
  for (const double rate_hz : {1.0, 90.0, 120.0, 500.0}) {
    const std::vector<Sample> poses = OfKind<PoseSample>(Sensed(
        {Walker(4)}, {.timing = {.rate_hz = rate_hz, .latency_s = 0.02, .jitter_s = 0.001}}));
    // Those still on their way when the source ends are lost.
    EXPECT_NEAR(static_cast<double>(poses.size()), 3.98 * rate_hz, 1);
    for (size_t i = 0; i < poses.size(); ++i) {
      const double t_s = static_cast<double>(i) / rate_hz;
      const auto& pose = std::get<PoseSample>(poses[i].payload);
      ASSERT_NEAR(MeasuredS(poses[i]), t_s, 1e-8);
      ASSERT_NEAR(poses[i].arrival.seconds() - t_s, 0.0205, 0.00051);
      ASSERT_THAT(pose.position_m, IsNear(Walking(t_s).position_m, 1e-7));
      ASSERT_LT(AngleBetween(pose.orientation.value_or(Quat{}), Walking(t_s).orientation), 1e-6);
    }
  }
}

TEST(Sensors, WithNoRateEachPoseIsReported) {
  EXPECT_THAT(OfKind<PoseSample>(Sensed({Walker(1)}, {.position_error_m = {{.noise = 1}}})),
              SizeIs(120));
}

TEST(Sensors, NothingIsInventedAcrossASilence) {
  std::vector<Sample> walker = Walker(10);
  std::erase_if(walker, [](const Sample& s) { return MeasuredS(s) > 2 && MeasuredS(s) < 8; });
  for (const Sample& sample : Sensed({walker}, Named("is900"))) {
    ASSERT_FALSE(MeasuredS(sample) > 2 && MeasuredS(sample) < 8);
  }
}

TEST(Sensors, DropoutsTakeTheirShareInRuns) {
  // Silences of 0.1 s, after 0.4 s of reports.
  const std::vector<Sample> poses = OfKind<PoseSample>(
      Sensed({Walker(200)}, {.timing = {.dropouts_per_hour = 9000, .dropout_s = 0.1}}));
  EXPECT_NEAR(static_cast<double>(poses.size()) / (200 * 120), 0.8, 0.03);
  int silences = 0;
  for (size_t i = 1; i < poses.size(); ++i) {
    if (MeasuredS(poses[i]) - MeasuredS(poses[i - 1]) > 0.01) ++silences;
  }
  EXPECT_NEAR(silences, 400, 60);
}

TEST(Sensors, WithGnssAHeadBecomesFixesAndACompass) {
  const std::vector<Sample> samples = Sensed({Walker(5)}, Named("rtk"));
  const std::vector<Sample> declarations = OfKind<StreamDeclaration>(samples);
  ASSERT_THAT(declarations, SizeIs(2));
  EXPECT_EQ(declarations[1].payload, Payload(StreamDeclaration{.name = "head/compass"}));
  EXPECT_THAT(OfKind<PoseSample>(samples), IsEmpty());
  EXPECT_THAT(OfKind<GnssFix>(samples), SizeIs(50));
  for (const Sample& sample : OfKind<GnssFix>(samples)) {
    // At the equator a degree is 110,574 m northward and 111,319 m eastward.
    const auto& fix = std::get<GnssFix>(sample.payload);
    EXPECT_EQ(fix.kind, FixKind::kRtkFixed);
    EXPECT_NEAR(fix.lat_deg * 110574, MeasuredS(sample), 0.05);
    EXPECT_NEAR((fix.lon_deg - 30) * 111319, -MeasuredS(sample), 0.05);
    EXPECT_NEAR(fix.height_m.value_or(0), 101.7, 0.1);
    EXPECT_NEAR(fix.horizontal_sigma_m.value_or(0), 0.01, 0.002);
    if (MeasuredS(sample) == 0) continue;
    EXPECT_NEAR(fix.speed_mps.value_or(0), 1.414, 0.15);
    EXPECT_NEAR(Degrees(fix.course_rad.value_or(0)), 315, 6);
  }
  EXPECT_THAT(OfKind<OrientationSample>(samples), SizeIs(Gt(495)));
  for (const Sample& sample : OfKind<OrientationSample>(samples)) {
    const Quat measured = std::get<OrientationSample>(sample.payload).orientation;
    ASSERT_EQ(sample.stream, declarations[1].stream);
    ASSERT_THAT(Degrees(AngleBetween(measured, Walking(MeasuredS(sample)).orientation)),
                AllOf(Gt(0), Lt(5)));
  }
}

TEST(Sensors, WithGnssAGunKeepsItsAimAndButtonsAndAMarkerItsPose) {
  std::vector<Sample> gun = Walker(1, 7, {.part = "gun"});
  const Sample press{.stream = 7, .arrival = {500}, .payload = ButtonEdge{.pressed = true}};
  gun.push_back(press);
  const std::vector<Sample> samples =
      Sensed({gun, Walker(1, 3, {.part = "marker/a"})}, Named("gps"));
  EXPECT_THAT(OfKind<StreamDeclaration>(samples), SizeIs(2));
  EXPECT_THAT(OfKind<GnssFix>(samples), IsEmpty());
  EXPECT_THAT(OfKind<OrientationSample>(samples), SizeIs(Gt(95)));
  EXPECT_THAT(OfKind<PoseSample>(samples), SizeIs(120));
  EXPECT_THAT(OfKind<ButtonEdge>(samples),
              ElementsAre(Sample{.arrival = press.arrival, .payload = press.payload}));
}

TEST(Sensors, ErrorsFollowTheSeedAndDifferBetweenPlayers) {
  const std::vector<std::vector<Sample>> pair{Walker(1), Walker(1, 1, {.player = 2})};
  const std::vector<Sample> samples = Sensed(pair, Named("is900"));
  EXPECT_EQ(Sensed(pair, Named("is900")), samples);
  EXPECT_NE(Sensed(pair, Named("is900"), 2), samples);
  const std::vector<Sample> poses = OfKind<PoseSample>(samples);
  ASSERT_EQ(poses[0].device_time, poses[1].device_time);
  EXPECT_NE(poses[0].payload, poses[1].payload);
}

}  // namespace
}  // namespace afield
