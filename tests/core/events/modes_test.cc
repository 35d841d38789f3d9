#include <algorithm>
#include <cmath>

#include "tests/core/events/entities.h"
#include "tests/core/events/studio.h"

namespace afield {
namespace {

using ::testing::ElementsAre;

std::string CarriedBall(std::string_view carrier) {
  return Entity("actor", "ball", {}, {SphereShape(0.05), std::string(carrier)});
}

void ReleaseBall(Stage& stage) { stage.world().bodies().Release(stage.world().Find("ball")); }

TEST(Modes, SupportedActorStandsOnItsMarkerAndTurnsWithIt) {
  Studio studio(OnGround({Entity("marker", "a"), CarriedBall(R"("supported_by": "a")")}));
  studio.Track("marker/a", [](double t_s) {
    const double share = std::min(t_s, 1.0);
    return Pose{{share, 0, 1}, Quat::FromAxisAngle(kLeft, share * kPi / 2)};
  });
  studio.RunUntil(2);
  EXPECT_THAT(studio.PositionOf("ball"), IsNear(Vec3{1.05, 0, 1}, 1e-4));
  EXPECT_THAT(studio.Lines({"fell", "encroached"}), testing::IsEmpty());
}

TEST(Modes, ActorThatIsLetGoKeepsItsVelocityAndSpin) {
  for (const int64_t every_ticks : {1, 4}) {
    Studio studio(InSpace({CarriedBall(R"("held_by": "hand")")}));
    studio.Track(
        "hand",
        [](double t_s) {
          return Pose{Vec3{3, 0, 4} * t_s, Quat::FromYawPitchRoll(2 * t_s)};
        },
        every_ticks);
    studio.At(2, ReleaseBall);
    studio.RunUntil(2.01);
    EXPECT_EQ(studio.ModeOf("ball"), Mode::kFree);
    EXPECT_THAT(studio["ball"].velocity_mps, IsNear(Vec3{3, 0, 4}, 0.1));
    EXPECT_THAT(studio["ball"].spin_radps, IsNear(Vec3{0, 0, 2}, 0.1));
  }
}

// A tracker that has only ever trembled is hardly predicted, so its poses come in leaps.
TEST(Modes, SlowTrackerStrikesAndThrowsAtTheSpeedOfTheHand) {
  for (const int64_t every_ticks : {2, 4, 8}) {
    for (const double speed_mps : {0.8, 5.0}) {
      SCOPED_TRACE(Cat(speed_mps, " m/s, every ", every_ticks, " ticks"));
      Random random(1, "tremble");
      Studio studio(InSpace({CarriedBall(R"("held_by": "hand")"),
                             Entity("actor", "target", {0.1 + speed_mps * 0.15, 0, 0},
                                    {BoxShape({0.1, 0.3, 0.3})})}));
      studio.Track(
          "hand",
          [&](double t_s) {
            return Pose{kForward * (speed_mps * std::max(t_s - 2, 0.0) + random.Normal(0, 0.0003))};
          },
          every_ticks);
      studio.At(2.4, ReleaseBall);
      studio.RunUntil(2.41);
      // Both weigh 1 kg, and a hit takes 1 N s.
      const Event impact = studio.First(speed_mps < 1 ? "touched" : "hit");
      EXPECT_NEAR(FieldOf(impact, "speed_mps"), speed_mps, 0.1);
      EXPECT_NEAR(studio["target"].velocity_mps.x, speed_mps, 0.1);
      EXPECT_NEAR(studio["ball"].velocity_mps.x, speed_mps, 0.1);
      EXPECT_GT(studio.PositionOf("target").x, studio.PositionOf("ball").x);
    }
  }
}

TEST(Modes, LoadWaitsWhileItsMarkerIsLostAndRejoinsItWithoutAStrike) {
  Studio studio(InSpace({Entity("marker", "a"), CarriedBall(R"("supported_by": "a")"),
                         Entity("actor", "bystander", {0.25, 0, 0.05}, {SphereShape(0.05)})}));
  studio.Track("marker/a", [](double t_s) {
    return t_s > 1 && t_s < 3 ? std::nullopt : std::optional(Pose{{t_s < 2 ? 0 : 0.5, 0, 0}});
  });
  studio.RunUntil(2.9);
  EXPECT_FALSE(studio["a"].present);
  EXPECT_THAT(studio.PositionOf("ball"), IsNear(Vec3{0, 0, 0.05}, 1e-6));
  studio.RunUntil(4);
  EXPECT_THAT(studio.PositionOf("ball"), IsNear(Vec3{0.5, 0, 0.05}, 1e-6));
  EXPECT_THAT(studio.PositionOf("bystander"), IsNear(Vec3{0.25, 0, 0.05}, 1e-6));
}

TEST(Modes, LoadFallsWhenItsMarkerIsDestroyed) {
  Studio studio(OnGround({Entity("marker", "a"), CarriedBall(R"("supported_by": "a")")}));
  studio.Track("marker/a", StillAt({kUp}));
  studio.At(1, [](Stage& stage) { stage.world().Destroy(stage.world().Find("a")); });
  studio.RunUntil(2);
  EXPECT_THAT(studio.Lines({"vanished", "fell", "landed"}),
              ElementsAre("vanished a (destroyed)", "fell ball", "landed ball ground"));
}

TEST(Modes, FreeActorRidesOnAMovingMarker) {
  Studio studio(OnGround({Entity("marker", "a"),
                          Entity("actor", "die", {0, 0, 1.02}, {BoxShape({0.04, 0.04, 0.04})})}));
  studio.Track("marker/a", [](double t_s) {
    const double share = (1 - std::cos(std::clamp(t_s - 1, 0.0, 2.0) * kPi / 2)) / 2;
    return Pose{kUp + Vec3{0.5, 0, 0.3} * share};
  });
  studio.RunUntil(4);
  EXPECT_THAT(studio.PositionOf("die"), IsNear(Vec3{0.5, 0, 1.32}, 0.005));
  EXPECT_THAT(studio.Lines({"encroached", "separated"}), ElementsAre("encroached die a"));
}

TEST(Flows, BringAnActorTowardsTheirVelocityAlongTheirOwnAxis) {
  Studio studio(InSpace(
      {R"({"class": "flow", "yaw_deg": 90, "properties": {"flow_mps": [2, 0, 0], "strength_per_s": 1, )" +
           BoxShape({9, 9, 9}) + "}}",
       Ball({}, {0, 0, 0.5})}));
  studio.RunUntil(1);
  EXPECT_THAT(studio["ball"].velocity_mps, IsNear(Vec3{0, 2 * (1 - std::exp(-1)), 0.5}, 0.02));
}

TEST(Flows, WakeASleeperThatTheyReach) {
  Studio studio(
      OnGround({Ball({0, 0, 0.05}),
                Entity("flow", "fan", {},
                       {BoxShape({2, 2, 2}), R"("flow_mps": [2, 0, 0], "follows": "hand")"})}));
  studio.Track("hand", [](double t_s) { return t_s < 2 ? std::nullopt : std::optional(Pose{}); });
  studio.RunUntil(1.9);
  EXPECT_FALSE(studio["ball"].awake);
  studio.RunUntil(4);
  EXPECT_GT(studio.PositionOf("ball").x, 1);
}

TEST(Collisions, CancelledResponseLetsBothGoOnAsTheyWere) {
  for (const double speed_mps : {0.5, 3.0, 50.0}) {
    for (const std::string& shape : ActorShapes(0.1)) {
      Studio studio(
          InSpace({Entity("actor", "ghost", {}, {shape, Velocity({speed_mps, 0, 0})}),
                   Entity("actor", "post", {0.5, 0.01, 0}, {shape})}),
          {{.object_class = "actor", .on = {"touched", "hit"}, .replace_response = true}});
      studio.RunUntil(2);
      EXPECT_THAT(studio["ghost"].velocity_mps, IsNear(Vec3{speed_mps, 0, 0}, 1e-9));
      EXPECT_GT(studio.PositionOf("ghost").x, 0.9);
      EXPECT_THAT(studio.PositionOf("post"), IsNear(Vec3{0.5, 0.01, 0}, 1e-9));
      EXPECT_EQ(studio.Lines({"touched", "hit", "separated"}).size(), 2U) << speed_mps << shape;
    }
  }
}

}  // namespace
}  // namespace afield
