// Each of the seventeen events, and a near miss of it.
#include <algorithm>

#include "tests/core/events/entities.h"
#include "tests/core/events/studio.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Lines = std::vector<std::string>;

// The events of those names in the first seconds of a level without trackers.
Lines LinesOf(const std::string& level, const Lines& names, double seconds = 2) {
  Studio studio(level);
  studio.RunUntil(seconds);
  return studio.Lines(names);
}

// The same, of the marker "a", beside a marker "b" that stays at (0, 0, 1).
Lines MarkerLines(Choreography pose_at, const Lines& names) {
  Studio studio(OnGround({Entity("marker", "a"), Entity("marker", "b")}));
  studio.Track("marker/a", std::move(pose_at));
  studio.Track("marker/b", StillAt({kUp}));
  studio.RunUntil(4);
  return studio.Lines(names);
}

// Level for the first second, then at one tilt for the second, and at another after that.
Choreography Tilting(double first_deg, double then_deg) {
  return [=](double t_s) {
    const double tilt_deg = t_s < 1 ? 0 : t_s < 2 ? first_deg : then_deg;
    return Pose{{2, 0, 1}, Quat::FromYawPitchRoll(1, 0, Radians(tilt_deg))};
  };
}

// Likewise, the distance from "b".
Choreography Nearing(double first_m, double then_m) {
  return [=](double t_s) { return Pose{{t_s < 1 ? 0.3 : t_s < 2 ? first_m : then_m, 0, 1}}; };
}

Choreography HiddenBetween(double from_s, double until_s) {
  return [=](double t_s) {
    return t_s >= from_s && t_s < until_s ? std::nullopt : std::optional(Pose{{2, 0, 1}});
  };
}

std::string Wall() { return Entity("surface", "wall", {1.05, 0, 0}, {BoxShape({0.1, 1, 1})}); }

std::string Room() { return Entity("volume", "room", {1, 0, 0}, {BoxShape({1, 1, 1})}); }

std::string Wind() {
  return Entity("flow", "wind", {1, 0, 0}, {BoxShape({1, 1, 1}), R"("flow_mps": [2, 0, 0])"});
}

TEST(Events, ThereAreSeventeen) {
  const Lines documented = {"appeared", "vanished",   "tilted",     "levelled",  "approached",
                            "parted",   "touched",    "hit",        "separated", "landed",
                            "bumped",   "fell",       "encroached", "entered",   "left",
                            "in_path",  "out_of_path"};
  Lines declared;
  const Studio studio(OnGround({}));
  for (const EventType& type : studio.simulation().vocabulary().events)
    declared.push_back(type.name);
  EXPECT_NE(std::search(declared.begin(), declared.end(), documented.begin(), documented.end()),
            declared.end());
}

TEST(Events, AppearedNeedsItsOwnRoleToBeTracked) {
  EXPECT_THAT(MarkerLines(HiddenBetween(0, 1), {"appeared"}),
              ElementsAre("appeared b", "appeared a"));
  EXPECT_THAT(MarkerLines(HiddenBetween(0, 9), {"appeared"}), ElementsAre("appeared b"));
}

TEST(Events, VanishedNeedsMoreThanAFewMissedFrames) {
  EXPECT_THAT(MarkerLines(HiddenBetween(1, 9), {"vanished"}), ElementsAre("vanished a (lost)"));
  EXPECT_THAT(MarkerLines(HiddenBetween(1, 1.03), {"vanished"}), IsEmpty());
}

TEST(Events, TiltedNeedsThirtyDegrees) {
  EXPECT_THAT(MarkerLines(Tilting(31, 31), {"tilted"}), ElementsAre("tilted a"));
  EXPECT_THAT(MarkerLines(Tilting(29, -29), {"tilted"}), IsEmpty());
}

TEST(Events, LevelledNeedsTwentyDegrees) {
  EXPECT_THAT(MarkerLines(Tilting(40, 19), {"levelled"}), ElementsAre("levelled a"));
  EXPECT_THAT(MarkerLines(Tilting(40, 21), {"levelled"}), IsEmpty());
}

TEST(Events, ApproachedNeedsFifteenCentimetres) {
  EXPECT_THAT(MarkerLines(Nearing(0.149, 0.149), {"approached"}), ElementsAre("approached a b"));
  EXPECT_THAT(MarkerLines(Nearing(0.151, 0.151), {"approached"}), IsEmpty());
}

TEST(Events, PartedNeedsTwentyCentimetres) {
  EXPECT_THAT(MarkerLines(Nearing(0.12, 0.201), {"parted"}), ElementsAre("parted a b"));
  EXPECT_THAT(MarkerLines(Nearing(0.12, 0.199), {"parted"}), IsEmpty());
}

TEST(Events, TouchedNeedsContact) {
  const auto passing = [](double y_m) {
    const std::string post = Entity("actor", "post", {0.5, y_m, 0}, {SphereShape(0.05)});
    return LinesOf(InSpace({post, Ball({}, {0.5, 0, 0})}), {"touched", "hit"});
  };
  EXPECT_THAT(passing(0.097), ElementsAre("touched ball post"));
  EXPECT_THAT(passing(0.103), IsEmpty());
}

TEST(Events, HitNeedsMomentumNotSpeed) {
  const auto meeting = [](double mass_kg, double speed_mps) {
    const std::string ball =
        Entity("actor", "ball", {},
               {SphereShape(0.05), Velocity({speed_mps, 0, 0}), Cat("\"mass_kg\":", mass_kg)});
    return LinesOf(InSpace({Wall(), ball}), {"touched", "hit"}, 3);
  };
  EXPECT_THAT(meeting(2, 0.51), ElementsAre("hit ball wall"));
  EXPECT_THAT(meeting(2, 0.49), ElementsAre("touched ball wall"));
  EXPECT_THAT(meeting(0.01, 99), ElementsAre("touched ball wall"));
}

TEST(Events, ImpactCarriesItsMechanics) {
  for (const double speed_mps : {0.7, 3.0, 60.0}) {
    Studio studio(InSpace({Wall(), Entity("actor", "ball", {0, 0.2, 0.1},
                                          {SphereShape(0.05), Velocity({speed_mps, 0, 0}),
                                           R"("mass_kg": 2, "restitution": 0.5)"})}));
    studio.RunUntil(2);
    const Event hit = studio.First("hit");
    EXPECT_THAT(FieldOf<Vec3>(hit, "point_m"), IsNear(Vec3{1, 0.2, 0.1}, 0.001));
    EXPECT_THAT(FieldOf<Vec3>(hit, "normal"), IsNear(-kForward, 0.001));
    EXPECT_NEAR(FieldOf(hit, "speed_mps"), speed_mps, 1e-3);
    EXPECT_NEAR(FieldOf(hit, "momentum_ns"), 2 * speed_mps, 1e-3);
    EXPECT_NEAR(FieldOf(hit, "impulse_ns"), 2 * 1.5 * speed_mps, 0.1 * speed_mps);
  }
}

TEST(Events, SeparatedNeedsAGapOfFiveMillimetres) {
  const auto backing_off = [](double gap_m) {
    Studio studio(InSpace({Wall(), Ball({0.95, 0, 0})}));
    studio.At(1, [gap_m](Stage& stage) {
      stage.world().Move(stage.world().Find("ball"), {{0.95 - gap_m, 0, 0}});
    });
    studio.RunUntil(2);
    return studio.Lines({"touched", "separated"});
  };
  EXPECT_THAT(backing_off(0.006), ElementsAre("touched ball wall", "separated ball wall"));
  EXPECT_THAT(backing_off(0.004), ElementsAre("touched ball wall"));
}

Lines MeetingASlope(double slope_deg) {
  const std::string slope = Cat(R"({"class": "surface", "name": "slope", "roll_deg": )", slope_deg,
                                R"(, "properties": {)", BoxShape({1, 1, 0.1}), "}}");
  return LinesOf(InSpace({slope, Ball({0, 0, 0.5}, {0, 0, -1})}), {"landed", "bumped"}, 0.6);
}

TEST(Events, LandedNeedsTheTopOfASurface) {
  EXPECT_THAT(MeetingASlope(44), ElementsAre("landed ball slope"));
  EXPECT_THAT(LinesOf(OnGround({Ball(kUp)}), {"landed"}), ElementsAre("landed ball ground"));
  const std::string crate = Entity("actor", "crate", {0, 0, 0.5}, {BoxShape({1, 1, 1})});
  EXPECT_THAT(LinesOf(OnGround({crate, Ball({0, 0, 2})}), {"landed"}),
              ElementsAre("landed crate ground"));
}

TEST(Events, BumpedNeedsItsSide) {
  EXPECT_THAT(MeetingASlope(46), ElementsAre("bumped ball slope"));
  EXPECT_THAT(LinesOf(InSpace({Wall(), Ball({0, 0.553, 0}, kForward)}), {"bumped"}), IsEmpty());
}

TEST(Events, SlidingFromFloorIntoWallOfOneMeshBumps) {
  const std::string corner = R"("geometry": [{"name": "corner", "triangles": [0,1,2, 1,3,2],
      "vertices_m": [-9,0,1, 1,-9,1, 1,9,1, 1,0,9]}], )";
  const std::string puck = Entity("actor", "ball", {0, 0, 1.05},
                                  {SphereShape(0.05), Velocity({2, 0, 0}), R"("friction": 0)"});
  EXPECT_THAT(
      LinesOf(corner + OnGround({puck}), {"touched", "hit", "separated", "landed", "bumped"}),
      ElementsAre("touched ball corner", "landed ball corner", "bumped ball corner"));
}

TEST(Events, FellNeedsAFreeDropOfFiveCentimetres) {
  EXPECT_THAT(LinesOf(OnGround({Ball({0, 0, 0.11})}), {"fell"}), ElementsAre("fell ball"));
  EXPECT_THAT(LinesOf(OnGround({Ball({0, 0, 0.095})}), {"fell"}), IsEmpty());
}

TEST(Events, BouncingAndRollingDownhillAreNotFalling) {
  const std::string bouncer =
      Entity("actor", "ball", kUp, {SphereShape(0.05), R"("restitution": 0.8)"});
  EXPECT_THAT(LinesOf(OnGround({bouncer}), {"fell"}, 6), ElementsAre("fell ball"));
  const std::string hill =
      R"("geometry": [{"box_m": [20, 20, 0.002], "position_m": [0, 0, 10], "roll_deg": 30}], )";
  EXPECT_THAT(LinesOf(hill + OnGround({Ball({3, 0, 10.06})}), {"fell"}), IsEmpty());
}

TEST(Events, EncroachedNeedsTheMarkersFace) {
  const auto meeting = [](Vec3 from_m) {
    Studio studio(InSpace({Entity("marker", "a"), Ball(from_m, -from_m)}));
    studio.Track("marker/a", StillAt({}));
    studio.RunUntil(2);
    return studio.Lines({"touched", "encroached"});
  };
  EXPECT_THAT(meeting({0, 0, 0.5}), ElementsAre("touched ball a", "encroached ball a"));
  EXPECT_THAT(meeting({0.5, 0, 0}), ElementsAre("touched ball a"));
  EXPECT_THAT(meeting({0, 0, -0.5}), ElementsAre("touched ball a"));
}

TEST(Events, MarkerThatScoopsAnActorUpIsEncroachedOn) {
  Studio studio(InSpace({Entity("marker", "a"), Ball({0, 0, 0.3})}));
  studio.Track("marker/a", [](double t_s) { return Pose{kUp * 0.3 * t_s}; });
  studio.RunUntil(1);
  EXPECT_THAT(studio.Lines({"touched", "encroached"}),
              ElementsAre("touched a ball", "encroached ball a"));
}

TEST(Events, EnteredNeedsOverlap) {
  EXPECT_THAT(LinesOf(InSpace({Room(), Ball({0, 0.548, 0}, kForward)}), {"entered", "touched"}),
              ElementsAre("entered ball room"));
  EXPECT_THAT(LinesOf(InSpace({Room(), Ball({0, 0.552, 0}, kForward)}), {"entered"}), IsEmpty());
}

// The ball is put inside, and then this far beyond the far side.
Lines Leaving(const std::string& sensor, double gap_m) {
  Studio studio(InSpace({sensor, Ball({1, 0, 0})}));
  studio.At(0.1, [gap_m](Stage& stage) {
    const EntityId ball = stage.world().Find("ball");
    stage.world().Move(ball, {{1, 0.55 + gap_m, 0}});
    stage.world().bodies().SetVelocity(ball, {}, {});
  });
  studio.RunUntil(0.3);
  return studio.Lines({"left", "out_of_path"});
}

TEST(Events, LeftNeedsAGap) {
  EXPECT_THAT(Leaving(Room(), 0.006), ElementsAre("left ball room"));
  EXPECT_THAT(Leaving(Room(), 0.004), IsEmpty());
}

TEST(Events, InPathNeedsOverlapWithAFlow) {
  EXPECT_THAT(LinesOf(InSpace({Wind(), Ball({0, 0.548, 0}, kForward)}), {"in_path", "entered"}),
              ElementsAre("in_path ball wind"));
  EXPECT_THAT(LinesOf(InSpace({Wind(), Ball({0, 0.552, 0}, kForward)}), {"in_path"}), IsEmpty());
}

TEST(Events, OutOfPathNeedsAGap) {
  EXPECT_THAT(Leaving(Wind(), 0.006), ElementsAre("out_of_path ball wind"));
  EXPECT_THAT(Leaving(Wind(), 0.004), IsEmpty());
}

TEST(Events, VolumesNoticeMarkersButFlowsDoNot) {
  Studio studio(InSpace({Room(), Wind(), Entity("marker", "a")}));
  studio.Track("marker/a", [](double t_s) { return Pose{kForward * t_s}; });
  studio.RunUntil(2);
  EXPECT_THAT(studio.Lines({"entered", "left", "in_path"}),
              ElementsAre("entered a room", "left a room"));
}

TEST(Events, VolumeThatFollowsTheHeadFindsASleeper) {
  Studio studio(OnGround({Ball({2, 0, 0.05}), Entity("volume", "aura", {},
                                                     {SphereShape(0.5), R"("follows": "head")"})}));
  studio.Track("head", [](double t_s) { return Pose{{t_s, 0, 0.3}}; });
  studio.RunUntil(4);
  EXPECT_THAT(studio.Lines({"entered", "left"}),
              ElementsAre("entered ball aura", "left ball aura"));
}

TEST(Events, WithinATickComeByKindThenSubject) {
  const auto ball = [](std::string_view name, double y_m, double speed_mps) {
    return Entity("actor", name, {0.95, y_m, 0}, {SphereShape(0.05), Velocity({speed_mps, 0, 0})});
  };
  EXPECT_THAT(
      LinesOf(InSpace({Room(), ball("z", 0.3, 2), ball("y", 0, 0.1), ball("x", -0.3, 2), Wall()}),
              {"touched", "hit", "bumped", "entered"}, 0.01),
      ElementsAre("touched y wall", "hit z wall", "hit x wall", "bumped z wall", "bumped y wall",
                  "bumped x wall", "entered z room", "entered y room", "entered x room"));
}

TEST(Events, LosingAMarkerEndsAllThatItWasPartOf) {
  Studio studio(InSpace({Entity("marker", "a"), Entity("marker", "b"), Room(), Wall()}));
  studio.Track("marker/a", [](double t_s) {
    return t_s < 1 ? std::optional(Pose{{0.98, 0, 0}, Quat::FromYawPitchRoll(0, 0, 1)})
                   : std::nullopt;
  });
  studio.Track("marker/b", StillAt({{0.85, 0, 0}}));
  studio.RunUntil(3);
  EXPECT_THAT(studio.Lines({"vanished", "levelled", "parted", "separated", "left"}),
              ElementsAre("vanished a (lost)", "levelled a (lost)", "parted a b (lost)",
                          "separated a wall (lost)", "left a room (lost)"));
}

TEST(Events, LevelSetsTheThresholds) {
  EXPECT_THAT(LinesOf(R"("events": {"hit_momentum_ns": 5, "fell_m": 2}, )" + OnGround({Ball(kUp)}),
                      {"fell", "touched", "hit"}),
              ElementsAre("touched ball ground"));
  EXPECT_THAT(Studio::MistakeIn(R"("events": {"tilted_deg": 10, "levelled_deg": 15})"),
              testing::HasSubstr("events.levelled_deg: must be less than tilted_deg (10)"));
  EXPECT_THAT(Studio::MistakeIn(R"("events": {"tilt_deg": 10})"),
              testing::HasSubstr(R"(events.tilt_deg: unknown key. Did you mean "tilted_deg"?)"));
}

// Reported as bullet3 issue 3146.
TEST(Events, BoxMovedThroughAVolumeInSmallStepsEntersAndLeavesOnce) {
  Studio studio(InSpace({Room(), Entity("actor", "box", {}, {BoxShape({0.3, 0.3, 0.3})})}));
  for (int step = 0; step < 400; ++step) {
    studio.At((step + 0.5) / 120, [step](Stage& stage) {
      stage.world().Move(stage.world().Find("box"), {{0.005 * step, 0, 0}});
    });
  }
  studio.RunUntil(4);
  EXPECT_THAT(studio.Lines({"entered", "left"}), ElementsAre("entered box room", "left box room"));
}

// Reported as flame issue 1478.
TEST(Events, TwoBoxesInOnePlaceBeginOnceAndNeverEnd) {
  const Lines names = {"touched", "hit", "separated", "entered", "left"};
  const std::string box = Entity("actor", "box", {1, 0, 0}, {BoxShape({1, 1, 1})});
  EXPECT_THAT(LinesOf(InSpace({Room(), box}), names, 100.0 / 120), ElementsAre("entered box room"));
  const std::string twin = Entity("actor", "twin", {1, 0, 0}, {BoxShape({1, 1, 1})});
  EXPECT_THAT(LinesOf(InSpace({box, twin}), names, 100.0 / 120),
              ElementsAre(testing::StartsWith("touched")));
}

}  // namespace
}  // namespace afield
