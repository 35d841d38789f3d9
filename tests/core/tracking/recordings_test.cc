// Accuracy on real recordings. The benchmark prints the same figures.
#include <gtest/gtest.h>

#include "tests/core/tracking/scores.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/files.h"

namespace afield {
namespace {

TEST(Recordings, AnRtkWalkThinnedToOneFixASecondIsFilledIn) {
  AFIELD_NEEDS_REAL_DATA();
  const RecordedSamples walk = LoadRecording("gps_imu/rtk_walk/gnss_1730.ubx");
  for (const bool doppler : {true, false}) {
    const WalkScore score = ScoreThinnedWalk(walk, 4, doppler);
    EXPECT_LT(score.error_m.ratio(), 0.6) << doppler;
    // Under 7 cm in a tick, where holding the last fix leaps by more than a metre.
    EXPECT_LT(score.top_speed_mps, 8.4) << doppler;
  }
}

TEST(Recordings, APhoneIsFollowedThoughItsSpeedIsOftenWrong) {
  AFIELD_NEEDS_REAL_DATA();
  const RecordedSamples walk = LoadRecording("walks/belval_crosscall_phone.nmea");
  EXPECT_LT(ScoreThinnedWalk(walk, 2, true).error_m.ratio(), 0.6);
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
