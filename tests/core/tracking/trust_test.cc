// What a game may take a pose's word for: that it is live, how fast it goes, and where it has been.
#include "afield/random.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Vec3 Jitter(Random& random, double sigma) {
  return {random.Normal(0, sigma), random.Normal(0, sigma), random.Normal(0, sigma)};
}

// The changes of tracking, when a source repeats its reading from 5 s to 7 s.
std::vector<std::string> ChangesOnRepeating(const std::function<Payload(double)>& reading) {
  TrackedRun run;
  Payload last;
  run.SendEach(run.Declare({"sensor"}), 90, 0, 9, [&](double t) {
    if (t < 5 || t > 7) last = reading(t);
    return last;
  });
  run.RunTo(9);
  return run.changes();
}

TEST(Freezing, ANoisySensorThatRepeatsItselfIsLostUntilItStops) {
  Random random(1, "noise");
  const auto turned = [&] { return Quat::FromRotationVector(Jitter(random, 0.002)); };
  const std::function<Payload(double)> sensors[] = {
      [&](double) {
        return PoseSample{kUp + Jitter(random, 3e-4), turned()};
      },
      [&](double t) { return PoseSample{kForward * t + Jitter(random, 3e-4)}; },
      [&](double) { return OrientationSample{turned()}; },
      [&](double) {
        return ImuSample{Jitter(random, 0.003), kUp * 9.8 + Jitter(random, 0.03)};
      }};
  for (const auto& sensor : sensors) {
    EXPECT_THAT(ChangesOnRepeating(sensor),
                ElementsAre("lost player1/head", "regained player1/head"));
  }
}

TEST(Freezing, AScriptAMouseOrACoarseSensorMayRest) {
  Random random(2, "rests");
  const auto circling = [](double t) { return Vec3{std::cos(2 * t), std::sin(2 * t), 1.7}; };
  const auto rounded = [](Vec3 v) {
    return Vec3{std::round(v.x * 1e3), std::round(v.y * 1e3), std::round(v.z * 1e3)} / 1e3;
  };
  const std::function<Payload(double)> sources[] = {
      [&](double) {
        return PoseSample{kUp, Quat{}};
      },
      [&](double t) {
        return PoseSample{circling(t), Quat::FromYawPitchRoll(t, std::sin(t))};
      },
      [&](double t) { return PoseSample{rounded(circling(t))}; },
      [&](double t) { return PoseSample{circling(t + random.Uniform(0, 0.005))}; },
      [&](double) { return PoseSample{rounded(kUp + Jitter(random, 3e-4))}; },
      [&](double t) {
        const Vec3 wobble = t < 1 ? Vec3{} : Jitter(random, 0.01);
        return OrientationSample{Quat::FromYawPitchRoll(wobble.x, wobble.y)};
      }};
  for (const auto& source : sources) {
    EXPECT_THAT(ChangesOnRepeating(source), IsEmpty()) << &source - sources;
  }
}

TEST(Leaps, APoseThatLeapsIsNeverInBetweenAndGainsNoSpeed) {
  for (const double rate_hz : {30, 120}) {
    TrackedRun run;
    run.SendEach(run.Declare({"slam"}), rate_hz, 0, 3, [](double t) {
      return PoseSample{{t, t < 1.999 ? 0.0 : 1.0, 1.7}};
    });
    run.RunTo(2.3, [&](double) { ASSERT_LT(Length(run.Now().velocity_mps), 1.01); });
    EXPECT_EQ(run.Now().continuous_since, At(2));
    for (int ms = 1900; ms < 2350; ++ms) {
      const TrackedPose pose = run.tracker().PoseAt(kHead, At(ms / 1000.0));
      ASSERT_NEAR(pose.world_from_body.position_m.y, ms < 2000 ? 0 : 1, 1e-9) << ms;
    }
  }
}

TEST(Leaps, AHardSwingOrAFastRideIsNone) {
  TrackedRun run;
  run.SendEach(run.Declare({"hand", kGun}), 30, 0, 3, [](double t) {
    return PoseSample{{0.6 * std::sin(20 * t), 0, 1}};
  });
  run.SendEach(run.Declare({"car"}), 60, 0, 3, [](double t) { return PoseSample{{30 * t, 0, 1}}; });
  run.RunTo(3);
  EXPECT_EQ(run.Now(kGun).continuous_since, At(0));
  EXPECT_LT(run.Now().continuous_since, At(0.02));
}

TEST(Spin, IsAboutTheWorldsAxesAndGivesTheSpeedOfATip) {
  TrackedRun run(Json(R"({"afield_rig": 1, "play_space": {"yaw_deg": 90}})"));
  run.SendEach(run.Declare({"wand", kGun}), 90, 0, 1, [](double t) {
    return PoseSample{{0, 0, 1 + t}, Quat::FromAxisAngle(kLeft, 2 * kPi * t)};
  });
  run.RunTo(1);
  // The tracker's y is the world's -x. A whole turn later, the tip is on its way down.
  EXPECT_THAT(run.Now(kGun).spin_radps, IsNear(Vec3{-2 * kPi, 0, 0}, 1e-4));
  EXPECT_THAT(run.Now(kGun).VelocityOf(kForward), IsNear(Vec3{0, 0, 1 - 2 * kPi}, 0.1));
  run.RunTo(2);
  EXPECT_EQ(run.Now(kGun).spin_radps, Vec3{});
}

TEST(Spin, OfAnImuIsItsGyroscopesAndAGunThatGoesWithTheHeadSharesIt) {
  TrackedRun run;
  run.SendEach(run.Declare({"imu"}), 100, 0, 1, [](double) {
    return ImuSample{kLeft * 0.7, kLeft * 9.81};
  });
  run.RunTo(1);
  EXPECT_THAT(run.Now().spin_radps, IsNear(kUp * 0.7, 1e-3));
  EXPECT_EQ(run.Now(kGun).spin_radps, run.Now().spin_radps);
}

TEST(Roles, OneThatAGameDeclaresIsNotTrackedUntilSomethingMeasuresIt) {
  const Role shield{1, "shield"};
  TrackedRun run;
  run.SendEach(run.Declare({"head"}), 60, 0, 3, [](double) { return PoseSample{kUp, Quat{}}; });
  run.RunTo(1);
  EXPECT_TRUE(run.Now(kGun).tracked());
  EXPECT_TRUE(run.Now({1, "hand"}).tracked());
  EXPECT_FALSE(run.Now(shield).tracked());
  const StreamId stream = run.Declare({"shield", shield});
  run.RunTo(2);
  EXPECT_FALSE(run.Now(shield).tracked());
  run.SendEach(stream, 60, 2, 3, [](double) { return OrientationSample{}; });
  run.RunTo(3);
  EXPECT_TRUE(run.Now(shield).tracked());
  EXPECT_THAT(run.changes(), IsEmpty());
}

}  // namespace
}  // namespace afield
