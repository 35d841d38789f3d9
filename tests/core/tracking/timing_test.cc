// Device clocks, unreliable delivery, and lost tracking.
#include "afield/random.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr double kPaceMps = 1.4;

// A steady walk east, measured at 250 Hz. `deliver` gives the arrival and the stamp of each sample.
void SendWalk(TrackedRun& run, DeviceClock clock, double until_s,
              const std::function<std::pair<double, double>(double t_s)>& deliver) {
  const StreamId stream = run.Declare({.name = "walk", .clock = clock});
  for (int i = 0; i < until_s * 250; ++i) {
    const auto [arrival_s, stamp_s] = deliver(i / 250.0);
    run.Send(
        {stream, At(arrival_s), At(stamp_s), PoseSample{{kPaceMps * i / 250, 0, 1.7}, Quat{}}});
  }
}

// The worst over those ticks, as the time by which the pose is early or late.
double WorstLagMs(TrackedRun& run, double from_s, double to_s) {
  run.RunTo(from_s);
  double worst_s = 0;
  run.RunTo(to_s, [&](double t) {
    worst_s = std::max(worst_s, std::abs(t - run.Position().x / kPaceMps));
    EXPECT_GE(run.Now().age, Duration{});
  });
  return 1000 * worst_s;
}

TEST(Timing, StampsFromTheFutureDoNotHoldPosesBack) {
  for (const DeviceClock clock : {DeviceClock::kFree, DeviceClock::kSynchronised}) {
    TrackedRun run;
    SendWalk(run, clock, 3, [](double t) { return std::pair{t, t + 2}; });
    EXPECT_LT(WorstLagMs(run, 0.3, 3), 0.5);
  }
}

TEST(Timing, ASteadyWalkInBurstsOfTenKeepsASteadySpeed) {
  TrackedRun run;
  SendWalk(run, DeviceClock::kFree, 10, [](double t) {
    const double burst_s = std::floor(t / 0.04 + 1e-9) * 0.04 + 0.036;
    return std::pair{burst_s + (t - burst_s + 0.036) / 400, 1000 + t};
  });
  run.RunTo(0.5);
  run.RunTo(10, [&](double t) { ASSERT_NEAR(run.Now().velocity_mps.x, kPaceMps, 0.02) << t; });
}

TEST(Timing, ADriftingClockIsFollowedThroughJitter) {
  for (const double drift : {-0.002, 50e-6, 0.002}) {
    TrackedRun run;
    Random random(1, "jitter");
    SendWalk(run, DeviceClock::kFree, 60, [&](double t) {
      return std::pair{t + random.Uniform(0, 0.02), 1.7e9 + t * (1 + drift)};
    });
    EXPECT_LT(WorstLagMs(run, 20, 60), 2) << drift;
    EXPECT_THAT(run.changes(), IsEmpty());
  }
}

TEST(Timing, AClockThatStepsIsFoundAgainWithoutLosingTracking) {
  for (const double step_s : {-3600.0, -1.0, -0.2, 0.2, 3600.0}) {
    TrackedRun run;
    SendWalk(run, DeviceClock::kFree, 6, [&](double t) {
      return std::pair{t, t < 3 ? t : t + step_s};
    });
    EXPECT_LT(WorstLagMs(run, 3.5, 6), 3) << step_s;
    EXPECT_THAT(run.changes(), IsEmpty()) << step_s;
  }
}

TEST(Timing, ASynchronisedClockThatIsResetStopsBeingTrusted) {
  for (const double step_s : {-3600.0, -2.0, -1.0}) {
    TrackedRun run;
    SendWalk(run, DeviceClock::kSynchronised, 6, [&](double t) {
      return std::pair{t, t < 3 ? t : t + step_s};
    });
    EXPECT_LT(WorstLagMs(run, 3.5, 6), 3) << step_s;
  }
}

TEST(Timing, OneWildStampDisturbsNothing) {
  for (const double wild_s : {-1e6, 1e6}) {
    TrackedRun run;
    SendWalk(run, DeviceClock::kFree, 4, [&](double t) {
      return std::pair{t, t == 2 ? wild_s : t};
    });
    EXPECT_LT(WorstLagMs(run, 1, 4), 0.5);
  }
}

TEST(Timing, StampsThatNeverChangeGiveWayToArrivals) {
  for (const DeviceClock clock : {DeviceClock::kFree, DeviceClock::kSynchronised}) {
    TrackedRun run;
    SendWalk(run, clock, 3, [](double t) { return std::pair{t, 0.0}; });
    EXPECT_LT(WorstLagMs(run, 1, 3), 1);
  }
}

TEST(Timing, TheBacklogAfterAStallIsPutWhereItHappened) {
  TrackedRun run;
  SendWalk(run, DeviceClock::kFree, 4, [](double t) {
    return std::pair{t > 2 && t < 2.3 ? 2.3 : t, t + 50};
  });
  run.RunTo(2.35);
  EXPECT_NEAR(run.tracker().PoseAt(kHead, At(2.1)).world_from_body.position_m.x, 2.1 * kPaceMps,
              1e-6);
  EXPECT_LT(WorstLagMs(run, 2.35, 4), 0.5);
}

TEST(Timing, LateAndRepeatedSamplesFillTheHistoryButNeverMoveThePresentBack) {
  TrackedRun run;
  const StreamId stream = run.Declare({"poses"});
  run.Send(stream, 0.1, PoseSample{{1, 0, 0}});
  run.Send(stream, 0.5, PoseSample{{3, 0, 0}});
  run.Send({stream, At(0.51), At(0.3), PoseSample{{2, 5, 0}}});
  run.Send({stream, At(0.52), At(0.1), PoseSample{{1, 0, 0}}});
  run.RunTo(0.55);
  EXPECT_EQ(run.Position(), (Vec3{3, 0, 0}));
  EXPECT_EQ(run.tracker().PoseAt(kHead, At(0.3)).world_from_body.position_m, (Vec3{2, 5, 0}));
}

TEST(Lost, ComesSoonerForAFastStreamThanForASlowOne) {
  struct Case {
    double rate_hz, tracked_after_s, lost_after_s;
  };
  for (const Case& c : {Case{90, 0.3, 0.5}, Case{1, 4, 5}, Case{0.2, 20, 25}}) {
    TrackedRun run;
    const StreamId stream = run.Declare({"poses"});
    const auto pose = [](double) { return PoseSample{{1, 2, 3}}; };
    run.SendEach(stream, c.rate_hz, 0, 20.001, pose);
    run.SendEach(stream, c.rate_hz, 50, 60, pose);
    run.RunTo(20 + c.tracked_after_s);
    const size_t before = run.changes().size();
    EXPECT_TRUE(run.Now().tracked()) << c.rate_hz;
    run.RunTo(20 + c.lost_after_s);
    EXPECT_EQ(run.Now().quality, PoseQuality::kLost) << c.rate_hz;
    EXPECT_EQ(run.Position(), (Vec3{1, 2, 3}));
    EXPECT_NEAR(run.Now().age.seconds(), c.lost_after_s, 0.01);
    run.RunTo(60);
    EXPECT_THAT(
        std::vector(run.changes().begin() + static_cast<ptrdiff_t>(before), run.changes().end()),
        ElementsAre("lost player1/head", "regained player1/head"));
  }
}

TEST(Lost, FollowsTheRigsTimeoutIfItGivesOne) {
  TrackedRun run(Json(R"({"afield_rig": 1, "streams": {"*": {"timeout_s": 10}}})"));
  run.SendEach(run.Declare({"poses"}), 90, 0, 1, [](double) { return PoseSample{}; });
  run.RunTo(10.9);
  EXPECT_THAT(run.changes(), IsEmpty());
  run.RunTo(11.1);
  EXPECT_THAT(run.changes(), ElementsAre("lost player1/head"));
}

TEST(Lost, IsWhatAStreamOfNonsenseBecomes) {
  TrackedRun run;
  run.SendEach(run.Declare({"poses"}), 90, 0, 2, [](double t) {
    return PoseSample{{t < 1 ? 1 : std::nan(""), 0, 0}};
  });
  run.RunTo(2);
  EXPECT_THAT(run.changes(), ElementsAre("lost player1/head"));
  EXPECT_EQ(run.Position(), kForward);
}

}  // namespace
}  // namespace afield
