// Joints in a level's JSON, and swings, through the whole simulation.
#include <gtest/gtest.h>

#include "tests/games/stage/staging.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

// With gravity, and a class "thing" that has these rules.
std::string Jointed(std::string_view joints, const std::vector<std::string>& entities,
                    std::string_view rules = "") {
  return Cat(R"("settings": {"events": ["ping"], "joints": [)", joints,
             R"(], "classes": {"thing": {"extends": "actor", )", SphereShape(0.05),
             R"(, "rules": [)", rules, "]}}}, ", OnGround(entities));
}

TEST(StageJoints, HangingBagSwingsWithoutFallingAcrossCheckpoints) {
  Studio studio(Jointed(R"({"type": "rope", "object": "bag", "to_anchor_m": [0, 0, 3]})",
                        {Entity("thing", "bag", {1, 0, 3})}));
  studio.RunUntil(12);
  EXPECT_THAT(studio.Lines({"fell", "landed"}), IsEmpty());
  EXPECT_NEAR(Distance(studio.PositionOf("bag"), kUp * 3), 1, 0.001);
  EXPECT_TRUE(studio.RestoresExactly());
}

TEST(StageJoints, OverloadedRopeBreaksAndARuleAnswers) {
  Studio studio(Jointed(
      R"({"type": "rope", "name": "cord", "object": "bag", "to": "hook", "break_force_n": 25})",
      {Entity("thing", "bag", {1, 0, 3}), Entity("surface", "hook", kUp * 3, {SphereShape(0.01)})},
      R"({"on": "joint_broke", "do": [{"action": "raise", "event": "ping"}]})"));
  studio.RunUntil(2);
  // Let go from level, it pulls with three times its weight at the bottom.
  EXPECT_THAT(studio.Lines({"joint_broke", "ping", "fell"}),
              ElementsAre("joint_broke bag hook", "ping bag hook", "fell bag"));
  const Event broke = studio.First("joint_broke");
  EXPECT_EQ(FieldOf<std::string>(broke, "joint"), "cord");
  EXPECT_NEAR(FieldOf<Vec3>(broke, "point_m").z, 3 - 25 / (3 * 9.81), 0.03);
}

TEST(StageJoints, FlailGoesWithTheHandThatHoldsIt) {
  Studio studio(
      Jointed(R"({"type": "ball", "object": "head", "to": "handle", "anchor_m": [0, 0, 1]})",
              {Entity("thing", "handle", kUp, {R"("held_by": "hand")"}),
               Entity("thing", "head", kUp * 0.6)}));
  // It starts far from where the level put it, and later jumps.
  studio.Track("hand", [](double t_s) {
    return Pose{{t_s < 5 ? 8.0 : -4.0, 0.2 * Sin(4 * t_s), 1.5}};
  });
  double widest_m = 0;
  for (int tick = 1; tick < 1400; ++tick) {
    studio.RunUntil(tick / 120.0);
    const Vec3 arm_m = studio.PositionOf("head") - studio.PositionOf("handle");
    ASSERT_NEAR(Length(arm_m), 0.4, 0.02) << tick;
    ASSERT_LT(Length(studio["head"].velocity_mps), 6) << tick;
    widest_m = std::max(widest_m, arm_m.y);
  }
  EXPECT_GT(widest_m, 0.2);
  EXPECT_TRUE(studio.RestoresExactly());
}

TEST(StageJoints, HeldDoorFollowsTheHandOnlyAsFarAsItsHingeAllows) {
  Studio studio(Jointed(
      R"({"type": "hinge", "object": "door", "anchor_m": [0, 0, 1.1], "limits_deg": [0, 90]})",
      {Entity("actor", "door", {0.5, 0, 1.1}, {BoxShape({1, 0.04, 2}), R"("held_by": "hand")"})}));
  // It goes round too wide, too high and too far.
  studio.Track("hand", [](double t_s) {
    const Quat turn = Quat::FromYawPitchRoll(std::min(t_s * 0.2, 2.1));
    return Pose{turn * Vec3{0.55, 0, 1.3}, turn};
  });
  studio.RunUntil(5);
  EXPECT_THAT(studio.PositionOf("door"), IsNear(Vec3{0.5 * Cos(1), 0.5 * Sin(1), 1.1}, 0.01));
  studio.RunUntil(12);
  EXPECT_THAT(studio.PositionOf("door"), IsNear(Vec3{0, 0.5, 1.1}, 0.002));
  EXPECT_EQ(studio.ModeOf("door"), Mode::kHeld);
  EXPECT_TRUE(studio.RestoresExactly());
}

TEST(StageJoints, RulesDriveAndUndoAJoint) {
  Studio studio(Jointed(
      R"({"type": "hinge", "name": "post", "object": "gate", "anchor_m": [0, 0, 1], "limits_deg": [0, 90]})",
      {Entity("thing", "gate", {1, 0, 1})},
      R"({"on": "spawned", "do": [
            {"action": "set_motor", "joint": "post", "motor": {"speed_degps": 45, "torque_nm": 100}},
            {"action": "start_timer", "event": "ping", "after_s": 3}]},
         {"on": "ping", "do": [{"action": "unjoin"}]})"));
  studio.RunUntil(1);
  EXPECT_THAT(studio.PositionOf("gate"), IsNear(Vec3{0.707, 0.707, 1}, 0.015));
  studio.RunUntil(2.9);
  EXPECT_THAT(studio.PositionOf("gate"), IsNear(Vec3{0, 1, 1}, 0.002));
  studio.RunUntil(4);
  EXPECT_THAT(studio.Lines({"fell"}), ElementsAre("fell gate"));
}

TEST(StageJoints, DartSticksWhereItHits) {
  Studio studio(Jointed("",
                        {Entity("thing", "dart", kUp * 2, {Velocity(kForward * 20)}),
                         Entity("surface", "wall", {1.01, 0, 2}, {BoxShape({0.02, 4, 4})})},
                        R"({"on": "hit", "do": [{"action": "join", "type": "fixed"}]})"));
  studio.RunUntil(2);
  EXPECT_THAT(studio.PositionOf("dart"), IsNear(Vec3{0.95, 0, 1.98}, 0.015));
}

TEST(StageJoints, MistakesGetTheirPlaceAndRemedy) {
  const auto mistake = [](std::string_view joint, std::string_view rules = "") {
    return Studio::MistakeIn(Jointed(
        joint, {Entity("thing", "bag"), Entity("surface", "hook", {}, {SphereShape(1)})}, rules));
  };
  EXPECT_THAT(mistake(R"({"type": "hnge", "object": "bag"})"), HasSubstr(R"(mean "hinge"?)"));
  EXPECT_THAT(mistake(R"({"type": "ball", "object": "bagg"})"),
              HasSubstr(R"(settings.joints[0].object: "bagg" is not known. Did you mean "bag"?)"));
  EXPECT_THAT(mistake(R"({"type": "ball", "object": "bag", "to": "bag"})"), HasSubstr("itself"));
  EXPECT_THAT(mistake(R"({"type": "ball", "object": "hook"})"), HasSubstr("not an actor"));
  EXPECT_THAT(mistake(R"({"type": "rope", "object": "bag"})"), HasSubstr("to_anchor_m"));
  EXPECT_THAT(mistake(R"({"type": "hinge", "object": "bag", "limits_m": [0, 1]})"),
              HasSubstr("limits_deg"));
  EXPECT_THAT(mistake(R"({"type": "hinge", "object": "bag", "limits_deg": [9, 1]})"),
              HasSubstr("[lowest, highest]"));
  EXPECT_THAT(mistake(R"({"type": "fixed", "name": "nail", "object": "bag"})",
                      R"({"on": "hit", "do": [{"action": "unjoin", "joint": "nial"}]})"),
              HasSubstr(R"("nail")"));
}

TEST(StageSwings, SwordInAHandMeetsAMonsterOnce) {
  Studio studio(InSpace({}));
  studio.Track("hand", [](double t_s) {
    return Pose{kUp, Quat::FromYawPitchRoll(30 * std::clamp(t_s - 1, 0.0, 0.1))};
  });
  studio.At(0, [](Stage& stage) {
    stage.world().Spawn({.entity_class = "monster",
                         .name = "imp",
                         .pose = {kLeft * 0.8},
                         .hit_shapes = {{{}, kUp * 2, 0.001}}});
  });
  std::vector<SwingHit> hits;
  for (int tick = 110; tick < 150; ++tick) {
    studio.RunUntil(tick / 120.0);
    const World& world = studio.world();
    // Late enough that both poses were measured.
    const Time end = world.now() - Milliseconds(20);
    const auto hand = [&](Time when) { return world.PoseAt({1, "hand"}, when).world_from_body; };
    for (const SwingHit& hit : world.HitsAlong({.blade = Box{{1, 0.002, 0.04}},
                               .grip_from_blade = {kForward / 2},
                               .from = hand(end - Seconds(1.0 / 120)),
                               .to = hand(end),
                               .when = end})) {
      hits.push_back(hit);
    }
  }
  ASSERT_EQ(hits.size(), 1U);
  EXPECT_EQ(hits[0].entity, studio.world().Find("imp"));
  EXPECT_NEAR(hits[0].time.seconds(), 1 + kPi / 2 / 30, 0.001);
  EXPECT_NEAR(hits[0].speed_mps(), 24, 0.3);
}

}  // namespace
}  // namespace afield
