#include "core/tracking/inertial/jump_detector.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <limits>

#include "afield/random.h"
#include "core/base/state_visitors.h"
#include "tests/core/tracking/inertial/recordings.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr double kGravityMps2 = 9.81;

std::vector<HeadRow> Sampled(double rate_hz, double duration_s,
                             const std::function<double(double)>& height_m) {
  std::vector<HeadRow> rows;
  rows.reserve(static_cast<size_t>(duration_s * rate_hz) + 1);
  for (int i = 0; i < duration_s * rate_hz; ++i) {
    rows.push_back({Time{} + Seconds(i / rate_hz), height_m(i / rate_hz)});
  }
  return rows;
}

// From 0 to 1 as `x` goes from 0 to 1.
double Eased(double x) { return (1 - Cos(kPi * std::clamp(x, 0.0, 1.0))) / 2; }

// Crouches 20 cm, pushes evenly, leaves the floor at 2 s, and lands the same way.
double JumpHeightM(double t_s, double flight_s) {
  constexpr double kCrouchM = 0.2;
  const double speed_mps = kGravityMps2 * flight_s / 2;
  const double push_s = 2 * kCrouchM / speed_mps;
  const double t = flight_s / 2 - std::abs(t_s - 2 - flight_s / 2);
  if (t >= 0) return 1.7 + speed_mps * t - kGravityMps2 * t * t / 2;
  if (t >= -push_s) return 1.7 + speed_mps * t + speed_mps / push_s * t * t / 2;
  return 1.7 - kCrouchM * Eased((t + push_s) / 0.4 + 1);
}

std::vector<HeadRow> OneJump(double rate_hz, double flight_s) {
  return Sampled(rate_hz, 4, [=](double t_s) { return JumpHeightM(t_s, flight_s); });
}

TEST(JumpDetector, FindsEachJumpOnceInFlightWithItsSpeed) {
  for (const double rate_hz : {24.0, 30.0, 60.0, 90.0, 120.0, 1000.0}) {
    for (const double flight_s : {0.28, 0.4, 0.6, 0.8}) {
      SCOPED_TRACE(testing::Message() << rate_hz << " Hz, " << flight_s << " s");
      JumpDetector detector;
      int jumps = 0;
      for (const HeadRow& row : OneJump(rate_hz, flight_s)) {
        const auto speed_mps = detector.Update(row.time, {.position_m = {0, 0, row.height_m}});
        if (!speed_mps) continue;
        ++jumps;
        EXPECT_GT(row.time.seconds(), 2);
        EXPECT_LT(row.time.seconds(), 2.27);
        EXPECT_NEAR(*speed_mps, kGravityMps2 * flight_s / 2, 0.4);
      }
      EXPECT_EQ(jumps, 1);
    }
  }
}

TEST(JumpDetector, CountsJumpsThatFollowEachOtherAtOnce) {
  const double period_s = 0.4 + 4 * 0.2 / (kGravityMps2 * 0.2);
  const auto rows = Sampled(90, 5 * period_s, [=](double t_s) {
    return JumpHeightM(2.2 - period_s / 2 + std::fmod(t_s, period_s), 0.4);
  });
  EXPECT_THAT(JumpsIn(rows), SizeIs(5));
}

TEST(JumpDetector, TheFloorMayBeAtAnyHeight) {
  for (const double floor_m : {-1.7, 3000.0}) {
    EXPECT_THAT(
        JumpsIn(Sampled(90, 4, [=](double t_s) { return floor_m + JumpHeightM(t_s, 0.3); })),
        SizeIs(1));
  }
}

TEST(JumpDetector, SpringingUpFromACrouchIsNoJump) {
  // At its fastest, 1.9 m/s.
  EXPECT_THAT(JumpsIn(Sampled(90, 8,
                              [](double t_s) {
                                return 1.7 - 0.8 * Eased(t_s - 1) + 0.8 * Eased((t_s - 5) / 0.66);
                              })),
              IsEmpty());
}

TEST(JumpDetector, RunningIsNoJumpOnTheFlatOrOnStairs) {
  const auto stride_m = [](double t_s, double bob_m) {
    return 1.6 + bob_m * Sin(2 * kPi * 2.7 * t_s) / 2;
  };
  EXPECT_THAT(JumpsIn(Sampled(90, 5, [&](double t_s) { return stride_m(t_s, 0.13); })), IsEmpty());
  for (const double step_m : {0.18, -0.18}) {
    EXPECT_THAT(JumpsIn(Sampled(
                    90, 5, [&](double t_s) { return stride_m(t_s, 0.07) + step_m * 2.7 * t_s; })),
                IsEmpty());
  }
}

TEST(JumpDetector, ATrackerThatMovesItsOriginMakesNoJumpAndMissesNone) {
  for (const double rate_hz : {24.0, 90.0}) {
    for (const double shift_m : {-1.0, 0.1, 0.2, 0.3, 0.5, 1.7}) {
      const std::vector<Time> jumps = JumpsIn(Sampled(rate_hz, 4, [=](double t_s) {
        return JumpHeightM(t_s, 0.4) + 1e-3 * Sin(9 * t_s) + (t_s > 0.7 ? shift_m : 0);
      }));
      ASSERT_THAT(jumps, SizeIs(1)) << shift_m;
      EXPECT_GT(jumps[0].seconds(), 2);
    }
  }
}

TEST(JumpDetector, OneBadPoseAnywhereChangesNoVerdict) {
  const std::vector<HeadRow> whole = OneJump(60, 0.4);
  for (const double error_m : {std::numeric_limits<double>::quiet_NaN(), -1.7, 0.1, -0.1}) {
    for (size_t i = 90; i < 160; ++i) {
      std::vector<HeadRow> rows = whole;
      rows[i].height_m += error_m;
      ASSERT_THAT(JumpsIn(rows), SizeIs(1)) << error_m << " m at " << i;
    }
  }
}

TEST(JumpDetector, ASlowTrackerMayRepeatItsPoses) {
  const auto rows =
      Sampled(120, 4, [](double t_s) { return JumpHeightM(std::floor(t_s * 30) / 30, 0.3); });
  EXPECT_THAT(JumpsIn(rows), SizeIs(1));
}

TEST(JumpDetector, ARestoredDetectorCarriesOn) {
  const std::vector<HeadRow> rows = OneJump(90, 0.4);
  JumpDetector detector;
  std::vector<Time> jumps;
  for (const HeadRow& row : rows) {
    if (detector.Update(row.time, {.position_m = {0, 0, row.height_m}})) jumps.push_back(row.time);
    const auto list = [&](StateVisitor& state) { detector.Visit(state); };
    const std::vector<uint64_t> saved = SaveState(list);
    detector = {};
    ASSERT_TRUE(RestoreState(saved, list));
  }
  EXPECT_EQ(jumps, JumpsIn(rows));
}

RC_GTEST_PROP(JumpDetector, AfterAnyInputItGivesSaneSpeedsAndStillWorks, (uint64_t seed)) {
  Random random(seed, "broken");
  JumpDetector detector;
  Time time;
  const double size_m = Exp(random.Uniform(-5, 1));
  for (int i = 0; i < 500; ++i) {
    time = time + Seconds(random.Uniform(-0.01, 0.06));
    if (random.Chance(0.01)) time.ns = static_cast<int64_t>(random.Bits());
    const double height_m =
        random.Chance(0.05) ? std::bit_cast<double>(random.Bits()) : random.Normal(0, size_m);
    const double speed_mps = detector.Update(time, {.position_m = {0, 0, height_m}}).value_or(1);
    if (!(speed_mps >= 0 && speed_mps < 10)) RC_FAIL(std::to_string(speed_mps));
  }
  int jumps = 0;
  for (const HeadRow& row : OneJump(60, 0.6)) {
    if (detector.Update(row.time + Seconds(100), {.position_m = {0, 0, row.height_m}})) ++jumps;
  }
  RC_ASSERT(jumps == 1);
}

TEST(JumpDetector, FindsEveryRealJumpAndNothingElse) {
  AFIELD_NEEDS_REAL_DATA();
  const JumpScore score = ScoreJumps(HeadClips(), JumpsIn);
  EXPECT_EQ(score.jumps, 20);
  EXPECT_EQ(score.found, 20);
  EXPECT_EQ(score.false_jumps + score.strays, 0);
}

TEST(JumpDetector, FindsRealJumpsThroughAPoorTracker) {
  AFIELD_NEEDS_REAL_DATA();
  const std::vector<HeadClip> clips = HeadClips();
  for (const double most_hz : {24.0, 60.0, 120.0}) {
    const HeadTracker poor{.most_hz = most_hz, .noise_m = 0.003, .loss = 0.05, .wild = 0.01};
    const JumpScore score = ScoreJumps(AsTracked(clips, poor, 1), JumpsIn);
    EXPECT_GE(score.found, 19) << most_hz;
    EXPECT_LE(score.false_jumps, 1) << most_hz;
  }
}

TEST(JumpDetector, HeadsetsAndHandheldCamerasMakeNoJumps) {
  AFIELD_NEEDS_REAL_DATA();
  const std::vector<std::pair<std::string, size_t>> files_and_columns{
      {"vr/beatsaber_1.csv", 2},
      {"vr/beatsaber_2.csv", 2},
      {"poses/tum_fr1_xyz.txt", 3},
      {"poses/tum_fr2_desk.txt", 3}};
  for (const auto& [file, column] : files_and_columns) {
    std::vector<HeadRow> rows;
    for (const auto& cells : NumericRows(RealData(file))) {
      rows.push_back({Time{} + Seconds(cells[0]), cells.at(column)});
    }
    EXPECT_GT(rows.size(), 2000) << file;
    EXPECT_THAT(JumpsIn(rows), IsEmpty()) << file;
  }
}

}  // namespace
}  // namespace afield
