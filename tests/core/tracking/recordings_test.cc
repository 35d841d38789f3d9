// Accuracy on real recordings. The benchmark prints the same figures.
#include <gmock/gmock.h>

#include <map>

#include "tests/core/tracking/scores.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/core/tracking/walk_scores.h"
#include "tests/support/files.h"

namespace afield {
namespace {

constexpr auto kSpeed = &PlayedWalk::Point::speed_mps;
constexpr auto kTurn = &PlayedWalk::Point::turn_deg;
// The phone's IMU was cut to this part of its walk.
constexpr double kPhoneImuFromS = 208.4;
constexpr double kPhoneImuToS = 388.4;

TEST(Recordings, StepsCarryAWalkerThroughOutagesIndoors) {
  AFIELD_NEEDS_REAL_DATA();
  const std::vector<Outage> outages = PlayOutages();
  ASSERT_EQ(outages.size(), 23);
  double sum_m = 0;
  for (const Outage& outage : outages) {
    sum_m += outage.error_m;
    EXPECT_EQ(outage.at_end.position_quality, PoseQuality::kPredicted);
    EXPECT_LT(outage.error_m, 4 * outage.at_end.position_sigma_m);
  }
  EXPECT_LE(sum_m / 23, 2.2);
}

TEST(Recordings, AnImuHalvesTheErrorOfRtkAtOneFixASecond) {
  AFIELD_NEEDS_REAL_DATA();
  const RecordedSamples recording = RtkWalk();
  const PlayedWalk with = PlayWalk(recording, {.every = 4});
  const PlayedWalk without = PlayWalk(recording, {.every = 4, .imu = false});
  EXPECT_LT(ScoreWithheld(with).p95_m.ours, 0.71 / 2);
  EXPECT_LT(ScoreWithheld(with).mean_m.ours, 0.7 * ScoreWithheld(without).mean_m.ours);
  // The walker never passes 1.8 m/s.
  EXPECT_LT(with.Range(kSpeed).second, 3.5);
  EXPECT_LT(without.Range(kSpeed).second, 3.5);
}

TEST(Recordings, EveryWalkIsNearerItsWithheldFixesThanHoldingTheLast) {
  AFIELD_NEEDS_REAL_DATA();
  const auto ratio = [](const RecordedSamples& walk, const WalkOptions& options) {
    return ScoreWithheld(PlayWalk(walk, options)).mean_m.ratio();
  };
  EXPECT_LT(ratio(RtkWalk(), {.every = 4, .imu = false}), 0.6);
  EXPECT_LT(ratio(RtkWalk(), {.every = 4, .doppler = false, .imu = false}), 0.6);
  EXPECT_LT(ratio(LoadRecording("walks/belval_crosscall_phone.nmea"), {.every = 2}), 0.6);
  EXPECT_LT(ratio(LoadRecording("walks/belval_logger_may.nmea"), {.every = 2}), 1);
  EXPECT_LT(ratio(SensorLoggerWalk(), {.every = 2}), 1);
  EXPECT_LT(ratio(SensorLoggerWalk(), {.every = 2, .imu = false}), 1);
}

TEST(Recordings, ACutInTheFixesIsWalkedThroughOrWaitedOutAndNeverLeaptOver) {
  AFIELD_NEEDS_REAL_DATA();
  for (const auto& [recording, from_s] : {std::pair{RtkWalk(), 78.0}, {SensorLoggerWalk(), 300}}) {
    const PlayedWalk whole = PlayWalk(recording);
    for (const double cut_s : {5, 10}) {
      for (const bool imu : {true, false}) {
        SCOPED_TRACE(testing::Message() << from_s << " " << cut_s << " " << imu);
        const double to_s = from_s + cut_s;
        const PlayedWalk cut =
            PlayWalk(recording, {.cut_from_s = from_s, .cut_to_s = to_s, .imu = imu});
        const auto off_m = [&](double t_s) {
          return Distance(cut.At(t_s).ground_m(), whole.At(t_s).ground_m());
        };
        EXPECT_EQ(cut.At(to_s - 0.1).pose.tracked(), imu);
        EXPECT_LT(cut.Range(kSpeed, from_s, to_s + 10).second, 5);
        EXPECT_LT(off_m(to_s + 10), 1);
        if (!imu) continue;
        EXPECT_LT(off_m(to_s - 0.1), 0.3 * cut_s);
        EXPECT_GT(cut.At(to_s - 0.1).pose.position_sigma_m, cut.At(from_s).pose.position_sigma_m);
      }
    }
  }
}

TEST(Recordings, APhoneKeepsAWalkersPaceAndStandsWhereItsFixesSettle) {
  AFIELD_NEEDS_REAL_DATA();
  for (const bool imu : {true, false}) {
    const PlayedWalk walk = PlayWalk(SensorLoggerWalk(), {.imu = imu});
    const auto [slowest_mps, fastest_mps] = walk.Range(kSpeed, 200, 675);
    EXPECT_GT(slowest_mps, 0.5);
    EXPECT_LT(fastest_mps, 1.7);
    EXPECT_LT(walk.Range(kSpeed).second, 3.5);
    for (const PlayedWalk::Fix& fix : walk.fixes) {
      if ((fix.t_s < 30 || fix.t_s > 65) && (fix.t_s < 120 || fix.t_s > 185)) continue;
      ASSERT_LT(Distance(walk.At(fix.t_s).ground_m(), fix.position_m), 0.2) << fix.t_s;
    }
  }
}

TEST(Recordings, ALevelIsNotLaidByAPhonesFirstPoorFixes) {
  AFIELD_NEEDS_REAL_DATA();
  const RecordedSamples walk = SensorLoggerWalk();
  TrackedRun run(walk.rig);
  for (const Sample& sample : walk.samples) run.Send(sample);
  // The first two are 63 m from where the phone stands.
  run.RunTo(60, [&](double) { ASSERT_LT(Length(Horizontal(run.Position())), 1.5); });
  EXPECT_TRUE(run.Now().tracked());
}

TEST(Recordings, APhonesHeadingNeverSnapsAndIsLostWithItsImu) {
  AFIELD_NEEDS_REAL_DATA();
  const PlayedWalk walk = PlayWalk(SensorLoggerWalk());
  EXPECT_LT(walk.Range(kTurn).second, 1.5);
  for (const PlayedWalk::Point& point : walk.path) {
    if (std::abs(point.t_s - kPhoneImuFromS) < 1 || std::abs(point.t_s - kPhoneImuToS) < 1)
      continue;
    ASSERT_EQ(point.pose.orientation_quality != PoseQuality::kLost,
              point.t_s > kPhoneImuFromS && point.t_s < kPhoneImuToS)
        << point.t_s;
  }
}

TEST(Recordings, ASixAxisHeadingFindsNorthWithoutSwingingPastIt) {
  AFIELD_NEEDS_REAL_DATA();
  const RecordedSamples recording = RtkWalk();
  const PlayedWalk fused = PlayWalk(recording);
  const PlayedWalk alone = PlayWalk(recording, {.cut_from_s = 1, .cut_to_s = 1000});
  const auto correction_deg = [&](double t_s) {
    return Degrees(WrapAngle(Yaw(fused.At(t_s).pose.world_from_body.orientation) -
                             Yaw(alone.At(t_s).pose.world_from_body.orientation)));
  };
  const double final_deg = correction_deg(110);
  ASSERT_LT(final_deg, -45);
  for (int tenths = 20; tenths < 1100; ++tenths) {
    ASSERT_GT(correction_deg(tenths / 10.0), final_deg - 20) << tenths;
    ASSERT_LT(correction_deg(tenths / 10.0), 1e-6) << tenths;
  }
}

// A path that runs ahead of the newest fix overshoots a little at every bend, so it cannot do as
// well as fixes that are joined up afterwards. This keeps it from getting worse.
TEST(Recordings, GeofencesAreEnteredAgainLittleMoreOftenThanByTheFixes) {
  AFIELD_NEEDS_REAL_DATA();
  Reentries all;
  for (const RecordedSamples& walk :
       {SensorLoggerWalk(), LoadRecording("walks/belval_logger_may.nmea"),
        LoadRecording("walks/belval_crosscall_phone.nmea")}) {
    const Reentries count = CountReentries(PlayWalk(walk));
    all = {all.ours + count.ours, all.raw + count.raw};
  }
  EXPECT_LT(all.ours, 1.5 * all.raw);
}

TEST(Recordings, ABladesTipIsNoFasterThanItsSamplesSay) {
  AFIELD_NEEDS_REAL_DATA();
  for (const char* path : {"vr/beatsaber_1.csv", "vr/beatsaber_2.csv"}) {
    const TipSpeeds p99 = ScoreTipSpeeds(LoadRecording(path, {.axes = "unity"}), kGun);
    EXPECT_LT(p99.ours_mps, 1.05 * p99.samples_mps) << path;
    EXPECT_GT(p99.ours_mps, 0.85 * p99.samples_mps) << path;
  }
}

TEST(Recordings, RealTrackersAreLostWhenFrozenAndOnlyThen) {
  AFIELD_NEEDS_REAL_DATA();
  for (const RecordedSamples& poses : {LoadRecording("vr/beatsaber_1.csv", {.axes = "unity"}),
                                       LoadRecording("vr/beatsaber_2.csv", {.axes = "unity"}),
                                       LoadRecording("poses/tum_fr1_xyz.txt")}) {
    for (const double freezes_s : {3.0, 14.0, 27.0}) {
      TrackedRun run(poses.rig);
      std::map<StreamId, Payload> last;
      for (Sample sample : poses.samples) {
        if (sample.arrival > At(freezes_s + 2)) break;
        if (sample.arrival < At(freezes_s)) last[sample.stream] = sample.payload;
        sample.payload = last.at(sample.stream);
        run.Send(sample);
      }
      run.RunTo(freezes_s);
      EXPECT_THAT(run.changes(), testing::IsEmpty());
      run.RunTo(freezes_s + 0.7);
      for (const Role& role : run.tracker().roles()) {
        EXPECT_FALSE(run.Now(role).tracked()) << role.part << " at " << freezes_s;
      }
    }
  }
}

TEST(Recordings, HeadsAndHandsArePredicted40MillisecondsAhead) {
  AFIELD_NEEDS_REAL_DATA();
  for (const char* path : {"vr/beatsaber_1.csv", "vr/beatsaber_2.csv"}) {
    const RecordedSamples poses = LoadRecording(path, {.axes = "unity"});
    for (const char* part : {"head", "gun", "hand"}) {
      const PredictionScore score = ScorePrediction(poses, {1, part}, Milliseconds(40));
      EXPECT_LT(score.position_m.ratio(), 0.6) << path << " " << part;
      EXPECT_LT(score.orientation_rad.ratio(), 1) << path << " " << part;
    }
  }
}

}  // namespace
}  // namespace afield
