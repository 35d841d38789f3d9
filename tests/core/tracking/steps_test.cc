// Dead reckoning, on synthetic walks whose truth is known.
#include "afield/random.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

// East until `turns_s`, then a quarter turn to the left in a second, and on until `stops_s`.
struct Walker {
  double speed_mps = 1.5;
  double bounce_mps2 = 2.5;  // None on wheels.
  double turns_s = 1e3;
  double stops_s = 1e3;
  Quat body_from_sensor{};
  bool compass = true;

  double YawAt(double t_s) const { return std::clamp(t_s - turns_s, 0.0, 1.0) * kPi / 2; }

  Vec3 PositionAt(double t_s) const {
    t_s = std::min(t_s, stops_s);
    const Vec3 arc{std::sin(YawAt(t_s)), 1 - std::cos(YawAt(t_s)), 0};
    return (Vec3{std::min(t_s, turns_s), std::max(t_s - turns_s - 1, 0.0), 0} + arc * (2 / kPi)) *
           speed_mps;
  }

  ImuSample FeelAt(double t_s, Random& random) const {
    const double turn_radps = t_s > turns_s && t_s <= turns_s + 1 ? kPi / 2 : 0;
    const double up_mps2 = t_s < stops_s ? bounce_mps2 * std::sin(2 * kPi * 1.8 * t_s) : 0;
    const Vec3 noise{random.Normal(0, 0.02), random.Normal(0, 0.02), random.Normal(0, 0.02)};
    const Quat to_sensor = Inverse(body_from_sensor);
    const Vec3 field_ut = to_sensor * (Quat::FromYawPitchRoll(-YawAt(t_s)) * Vec3{0, 20, -44});
    return {to_sensor * kUp * turn_radps,
            to_sensor * Vec3{0, speed_mps * turn_radps, 9.81 + up_mps2} + noise,
            compass ? std::optional(field_ut) : std::nullopt};
  }
};

class Outing : public TrackedRun {
 public:
  explicit Outing(const Walker& walker, const Value& rig = {})
      : TrackedRun(rig, {.origin = kField}), walker_(walker), gps_(Declare({"gps"})) {
    Random random(1, "imu");
    SendEach(Declare({"imu"}), 100, 0, 110, [&](double t) { return walker.FeelAt(t, random); });
  }

  void SendFixes(double from_s, double to_s) {
    SendEach(gps_, 1, from_s, to_s, [this](double t) {
      const Geodetic place = LocalFrame(kField).ToGeodetic(walker_.PositionAt(t));
      return GnssFix{.lat_deg = place.lat_deg, .lon_deg = place.lon_deg, .horizontal_sigma_m = 2};
    });
  }

  double ErrorAt(double t_s) {
    RunTo(t_s);
    return Distance(Horizontal(Position()), walker_.PositionAt(t_s));
  }

 private:
  static constexpr Geodetic kField{49.5, 5.9, 300};
  Walker walker_;
  StreamId gps_;
};

TEST(Steps, CarryAWalkerRoundACornerHoweverTheSensorIsMounted) {
  for (const Quat& mount : {Quat{}, Quat::FromYawPitchRoll(2), Quat::FromYawPitchRoll(0, kPi / 2),
                            Quat::FromYawPitchRoll(-1, 0, kPi)}) {
    for (const bool compass : {true, false}) {
      Outing outing({.turns_s = 65, .body_from_sensor = mount, .compass = compass});
      outing.SendFixes(0, 60.5);
      // Holding the fix would be 16 m out, and coasting 20 m.
      EXPECT_LT(outing.ErrorAt(75), 2) << compass << " " << mount.w;
      EXPECT_THAT(outing.changes(), IsEmpty());
    }
  }
}

TEST(Steps, AreGivenUpAfterHalfAMinuteOfGrowingDoubtAndTheFixesAreRejoinedAtARun) {
  Outing outing({});
  outing.SendFixes(0, 40.5);
  outing.SendFixes(80, 110);
  double sigma_m = 2;
  for (const double t_s : {45, 55, 69}) {
    const double error_m = outing.ErrorAt(t_s);
    EXPECT_EQ(outing.Now().quality, PoseQuality::kPredicted);
    EXPECT_NEAR(outing.Now().age.seconds(), t_s - 40, 0.01);
    EXPECT_GT(outing.Now().position_sigma_m, std::max(sigma_m, error_m));
    sigma_m = outing.Now().position_sigma_m;
  }
  outing.RunTo(70.1);
  EXPECT_THAT(outing.changes(), ElementsAre("lost player1/head"));
  EXPECT_NE(outing.Now().orientation_quality, PoseQuality::kLost);
  const Vec3 lost_at_m = outing.Position();
  outing.RunTo(80.1);
  EXPECT_LT(Distance(outing.Position(), lost_at_m), 0.5);
  EXPECT_LT(outing.ErrorAt(95), 0.5);
  EXPECT_LT(outing.TakeTopSpeedMps(), 5);
}

TEST(Steps, GoOnNoLongerThanTheRigAllows) {
  Outing outing({}, Json(R"({"afield_rig": 1, "streams": {"gps": {"timeout_s": 3}}})"));
  outing.SendFixes(0, 40.5);
  outing.RunTo(43.1);
  EXPECT_THAT(outing.changes(), ElementsAre("lost player1/head"));
}

TEST(Steps, ShowAStopThatNoFixDoes) {
  Outing outing({.stops_s = 45});
  outing.SendFixes(0, 40.5);
  EXPECT_LT(outing.ErrorAt(55), 2);
  const Vec3 stood_m = outing.Position();
  outing.RunTo(65);
  EXPECT_EQ(outing.Position(), stood_m);
  EXPECT_TRUE(outing.Now().tracked());
}

TEST(Steps, ShowATurnBeforeTheNextFix) {
  Outing outing({.turns_s = 40});
  outing.SendFixes(0, 50);
  outing.RunTo(40.99);
  const Vec3 velocity_mps = outing.Now().velocity_mps;
  EXPECT_GT(Degrees(std::atan2(velocity_mps.y, velocity_mps.x)), 60);
}

TEST(Steps, AreNotReliedOnForSomeoneOnWheels) {
  for (const auto& [speed_mps, rattle_mps2] : {std::pair{1.2, 0.0}, {9, 1}}) {
    Outing outing({.speed_mps = speed_mps, .bounce_mps2 = rattle_mps2});
    outing.SendFixes(0, 40.5);
    EXPECT_LT(outing.ErrorAt(39.9), 0.2) << speed_mps;
    outing.RunTo(46);
    EXPECT_THAT(outing.changes(), ElementsAre("lost player1/head")) << speed_mps;
  }
}

}  // namespace
}  // namespace afield
