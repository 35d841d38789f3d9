#include "sim/sensors/fault_source.h"

#include <gmock/gmock.h>

#include "tests/sim/sensors/scripted_source.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::Gt;
using ::testing::SizeIs;

// Its x is the time at which it was measured.
std::vector<Sample> Mover(double duration_s, StreamId id = 0, const Role& role = {}) {
  return SteadyStream(id, role, 100, duration_s, [](double t_s) {
    return PoseSample{{t_s, 0, 0}};
  });
}

std::vector<Sample> Constant(const Payload& payload) {
  return SteadyStream(0, {}, 100, 1, [&](double) { return payload; });
}

std::vector<Sample> Faulted(const std::vector<std::vector<Sample>>& streams, const char* spec,
                            uint64_t seed = 1) {
  return Drained(WithFaults(Scripted(streams), ParseFaults(spec, seed).value(), seed));
}

std::vector<Sample> FaultedPoses(double duration_s, const char* spec) {
  return OfKind<PoseSample>(Faulted({Mover(duration_s)}, spec));
}

Vec3 PositionOf(const Sample& sample) { return std::get<PoseSample>(sample.payload).position_m; }

TEST(Faults, LossAndDuplicationTakeTheirShare) {
  EXPECT_NEAR(static_cast<double>(FaultedPoses(50, "loss=20%").size()), 4000, 100);
  EXPECT_NEAR(static_cast<double>(FaultedPoses(50, "duplicate=20%").size()), 6000, 100);
  EXPECT_THAT(FaultedPoses(5, "loss@1..2"), SizeIs(400));
}

TEST(Faults, ARoleSparesTheOthers) {
  const std::vector<Sample> samples = OfKind<PoseSample>(
      Faulted({Mover(1), Mover(1, 1, {2, "head"}), Mover(1, 2, {1, "gun"})}, "head:loss=100%"));
  EXPECT_THAT(samples, SizeIs(200));
  for (const Sample& sample : samples) EXPECT_NE(sample.stream, 0);
}

TEST(Faults, ADelayKeepsStampsAndItsTailIsWaitedFor) {
  const std::vector<Sample> poses = FaultedPoses(1, "delay=300ms");
  ASSERT_THAT(poses, SizeIs(100));
  for (const Sample& pose : poses) {
    EXPECT_NEAR(pose.arrival.seconds() - PositionOf(pose).x, 0.3, 1e-9);
    EXPECT_EQ(MeasuredS(pose), PositionOf(pose).x);
  }
}

TEST(Faults, ALateSampleHoldsUpThoseBehindIt) {
  const std::vector<Sample> poses = FaultedPoses(2, "delay=100ms@1..1.005");
  for (size_t i = 100; i <= 110; ++i) {
    EXPECT_DOUBLE_EQ(poses[i].arrival.seconds(), 1.1);
    EXPECT_DOUBLE_EQ(MeasuredS(poses[i]), static_cast<double>(i) / 100);
  }
  EXPECT_DOUBLE_EQ(poses[111].arrival.seconds(), 1.11);
}

TEST(Faults, DelaysDoNotKeepARunGoingForABot) {
  const auto faults = ParseFaults("delay=1s,reorder=100%", 0).value();
  EXPECT_THAT(Drained(WithFaults(Scripted({Mover(5)}, /*endless=*/true), faults, 0)), SizeIs(1));
}

TEST(Faults, ReorderingSwapsNeighboursAndLosesNone) {
  std::vector<double> hundredths;
  for (const Sample& pose : FaultedPoses(0.05, "reorder=100%")) {
    hundredths.push_back(std::round(PositionOf(pose).x * 100));
  }
  EXPECT_THAT(hundredths, testing::ElementsAre(1, 0, 3, 2, 4));
}

TEST(Faults, AClockStepsBackAfterItsWindowButKeepsItsDrift) {
  const auto error_s = [](const Sample& pose) { return MeasuredS(pose) - pose.arrival.seconds(); };
  const std::vector<Sample> stepped = FaultedPoses(3, "clock_step=-2s@1..2");
  EXPECT_NEAR(error_s(stepped[99]), 0, 1e-9);
  EXPECT_NEAR(error_s(stepped[100]), -2, 1e-9);
  EXPECT_NEAR(error_s(stepped[200]), 0, 1e-9);
  const std::vector<Sample> drifted = FaultedPoses(3, "clock_drift=1000ppm@1..2");
  EXPECT_NEAR(error_s(drifted[150]), 0.0005, 1e-9);
  EXPECT_NEAR(error_s(drifted[299]), 0.001, 1e-9);
}

TEST(Faults, AFrozenSensorRepeatsItselfUnderFreshStamps) {
  const std::vector<Sample> poses = FaultedPoses(3, "freeze@1..2");
  EXPECT_EQ(PositionOf(poses[199]).x, 0.99);
  EXPECT_EQ(MeasuredS(poses[199]), 1.99);
  EXPECT_EQ(PositionOf(poses[200]).x, 2);
}

TEST(Faults, EachSensorOfAFrozenImuKeepsItsOwnReading) {
  const std::vector<Sample> samples =
      Faulted({SteadyStream(0, {}, 1, 6,
                            [](double t_s) {
                              return std::fmod(t_s, 2) == 0 ? ImuSample{.gyro_radps = kUp * t_s}
                                                            : ImuSample{.mag_ut = kUp * t_s};
                            })},
              "freeze@4");
  EXPECT_EQ(samples[5].payload, Payload(ImuSample{.gyro_radps = kUp * 2}));
  EXPECT_EQ(samples[6].payload, Payload(ImuSample{.mag_ut = kUp * 3}));
}

TEST(Faults, ALeapHoldsOneDirectionThroughItsWindow) {
  const std::vector<Sample> poses = FaultedPoses(3, "leap=20m@1..2");
  const auto offset_m = [&](size_t i) {
    return PositionOf(poses[i]) - kForward * MeasuredS(poses[i]);
  };
  EXPECT_NEAR(Length(Horizontal(offset_m(100))), 20, 1e-9);
  EXPECT_THAT(offset_m(199), IsNear(offset_m(100), 1e-9));
  EXPECT_EQ(offset_m(200), Vec3{});
}

TEST(Faults, AFixLeapsByMetres) {
  const auto fix = std::get<GnssFix>(Faulted({Constant(GnssFix{})}, "leap=20m@0").back().payload);
  // At the equator a degree is 110,574 m northward and 111,319 m eastward.
  EXPECT_NEAR(std::hypot(fix.lat_deg * 110574, fix.lon_deg * 111319), 20, 0.001);
}

TEST(Faults, NanReachesEveryKindOfNumber) {
  for (const Payload& payload :
       std::vector<Payload>{GnssFix{}, PoseSample{}, OrientationSample{}, ImuSample{.mag_ut = kUp},
                            AxesSample{{0, 1}}, MarkerSighting{"a"}, ScanPatch{"a", {kUp}}}) {
    // Only a NaN differs from itself.
    const Sample spoilt = Faulted({Constant(payload)}, "nan=100%").back();
    EXPECT_NE(spoilt, Sample(spoilt)) << payload.index();
  }
}

TEST(Faults, AMagnetTurnsACompassAndAMagnetometerAlike) {
  const Sample compass = Faulted({Constant(OrientationSample{})}, "magnet=45deg").back();
  EXPECT_NEAR(Degrees(Yaw(std::get<OrientationSample>(compass.payload).orientation)), 45, 1e-9);
  // The sensor's x is up and its y north, so its z is west. Turned anticlockwise, it would find
  // north to its right.
  const ImuSample still{Vec3{}, Vec3{9.8, 0, 0}, Vec3{-44, 20, 0}};
  const auto imu = std::get<ImuSample>(Faulted({Constant(still)}, "magnet=45deg").back().payload);
  EXPECT_THAT(imu.mag_ut.value_or(Vec3{}), IsNear(Vec3{-44, 20, -20}, 1e-9));
}

TEST(Faults, OnlyReadingsAreTouched) {
  for (const Payload& payload : std::vector<Payload>{Command{"mark"}, LinkStatus{}, GameData{}}) {
    EXPECT_EQ(Faulted({Constant(payload)}, "loss=50%,delay,duplicate,clock_step"),
              Constant(payload));
  }
}

TEST(Faults, AddingOneLeavesTheOthersDiceAlone) {
  const auto stamps = [](const char* spec) {
    std::vector<double> times_s;
    for (const Sample& pose : FaultedPoses(2, spec)) times_s.push_back(MeasuredS(pose));
    return times_s;
  };
  EXPECT_EQ(stamps("leap=50%,loss=50%"), stamps("loss=50%"));
}

TEST(Faults, AnyMixKeepsASourcesPromisesAndFollowsTheSeed) {
  const std::vector<std::vector<Sample>> streams{Mover(12), Mover(12, 1, {1, "gun"})};
  for (uint64_t seed = 0; seed < 40; ++seed) {
    EXPECT_THAT(Faulted(streams, "random", seed), SizeIs(Gt(1000))) << seed;
  }
  const char* mix = "loss,delay=50ms/5%,duplicate,reorder,freeze,leap,clock_step=1%";
  EXPECT_EQ(Faulted(streams, mix, 1), Faulted(streams, mix, 1));
  EXPECT_NE(Faulted(streams, mix, 1), Faulted(streams, mix, 2));
}

}  // namespace
}  // namespace afield
