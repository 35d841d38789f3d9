// Reading rigs, and what each of their keys does.
#include "afield/random.h"
#include "tests/core/tracking/tracked_run.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using testing::ElementsAre;

constexpr double kRounding = 1e-12;

Value RigWithStream(std::string_view entry) {
  Value rig = Json(R"({"afield_rig": 1})");
  rig["streams"]["sensor"] = Json(entry);
  return rig;
}

Pose Through(std::string_view entry, Vec3 position, const Quat& orientation = {}) {
  TrackedRun run(RigWithStream(entry));
  EXPECT_THAT(run.status(), IsOk());
  run.Send(run.Declare({"sensor"}), 0, PoseSample{position, orientation});
  run.Step();
  return run.Now().world_from_body;
}

std::vector<std::string> EdgesOf(const TrackedRun& run) {
  std::vector<std::string> edges;
  for (const Action& action : run.actions())
    edges.push_back((action.pressed ? "+" : "-") + action.name);
  return edges;
}

TEST(Rig, MistakesNameTheirPlaceAndRemedy) {
  for (const auto& [rig, message] : std::vector<std::pair<Value, std::string>>{
           {Json("{}"), "afield_rig: is missing"},
           {Json(R"({"afield_rig": 2})"), "Use a newer afield"},
           {Json(R"({"afield_rig": 1, "eye_hieght_m": 2})"), "Did you mean \"eye_height_m\""},
           {Json(R"({"afield_rig": 1, "eye_height_m": 170})"), "eye_height_m: "},
           {Json(R"({"afield_rig": 1, "markers": {"a": {}}})"), "markers.a: needs a place"},
           {Json(R"({"afield_rig": 1, "markers": {"a": {"lat_deg": 1}}})"), "lon_deg: is missing"},
           {Json(R"({"afield_rig": 1, "streams": []})"), "streams: "},
           {RigWithStream(R"({"axis": "ned"})"), "Did you mean \"axes\""},
           {RigWithStream(R"({"axes": "sideways"})"), "streams.sensor.axes: "},
           {RigWithStream(R"({"mount": {"yaw": 3}})"), "mount.yaw: "},
           {RigWithStream(R"({"role": "gnu"})"), "no role \"gnu\""},
           {RigWithStream(R"({"role": "player17/gun"})"), "player1 to player16"},
           {RigWithStream(R"({"button_bindings": {"0": "fier"}})"), "Did you mean \"fire\""},
           {RigWithStream(R"({"button_bindings": {"left": "fire"}})"), "the control's number"},
           {RigWithStream(R"({"axis_bindings": {"0": {"axis": "fire"}}})"), "no axis \"fire\""}}) {
    EXPECT_THAT(TrackedRun(rig).status(), FailsWith(message));
  }
  EXPECT_THAT(TrackedRun(RigWithStream(R"({"role": "shield", "import": {"x": 1}})")).status(),
              IsOk());
}

TEST(Rig, EveryMatchingEntryAppliesAndLongerKeysWin) {
  const Value rig = Json(R"({"afield_rig": 1, "streams": {
      "vrpn://a/Wand": {"scale": 7}, "vrpn:*/Wand*": {"scale": 5}, "*Wand": {"units": "cm"},
      "vrpn:*": {"scale": 3}, "*": {"scale": 2}, "ab*ba": {"scale": 11}}})");
  for (const auto& [name, x_m] :
       std::vector<std::pair<std::string, double>>{{"vrpn://a/Wand", 0.07},
                                                   {"vrpn://b/Wand", 0.05},
                                                   {"vrpn://b/Wand0", 5},
                                                   {"vrpn://b/Head", 3},
                                                   {"a-vrpn:", 2},
                                                   {"aba", 2},
                                                   {"abba", 11}}) {
    TrackedRun run(rig);
    run.Send(run.Declare({name}), 0, PoseSample{{1, 0, 0}});
    run.Step();
    EXPECT_NEAR(run.Position().x, x_m, kRounding) << name;
  }
}

TEST(Rig, ABindingByNumberIsToThatActionOfTheGameIfItHasOne) {
  TrackedRun run(RigWithStream(R"({"button_bindings": {"5": 0, "0": 2, "1": 9}})"));
  const StreamId stream = run.Declare({"sensor"});
  for (const uint32_t button : {5U, 0U, 1U}) run.Send(stream, 0, ButtonEdge{button, true});
  run.Step();
  EXPECT_THAT(EdgesOf(run), ElementsAre("+fire", "+jump"));
}

TEST(Rig, UnityDataComesOutUnmirrored) {
  // To the player's right, up and ahead. In Unity a positive turn about y is to the right, and
  // about x is nose down.
  const Pose turned =
      Through(R"({"axes": "unity"})", {1, 2, 3}, Quat::FromAxisAngle({0, 1, 0}, kPi / 2));
  EXPECT_EQ(turned.position_m, (Vec3{1, 3, 2}));
  EXPECT_THAT(turned.orientation * kForward, IsNear(Vec3{1, 0, 0}, kRounding));
  EXPECT_THAT(turned.orientation * kLeft, IsNear(Vec3{0, 1, 0}, kRounding));
  const Pose nodded = Through(R"({"axes": "unity"})", {}, Quat::FromAxisAngle({1, 0, 0}, 0.5));
  EXPECT_NEAR(Pitch(nodded.orientation), -0.5, kRounding);
  EXPECT_NEAR(Yaw(nodded.orientation), kPi / 2, kRounding);
}

TEST(Rig, EachConventionFacesWhereItsOwnDefinitionSays) {
  struct Case {
    const char* entry;
    Vec3 position_m, forward, up;
  };
  for (const Case& c :
       {Case{R"({"axes": "ned"})", {2, 1, -3}, {0, 1, 0}, kUp},
        Case{R"({"axes": "opengl"})", {1, -3, 2}, {0, 1, 0}, kUp},
        Case{R"({"axes": "unreal"})", {2, 1, 3}, {0, 1, 0}, kUp},
        Case{R"({"axes": "rdf"})", {1, 3, -2}, {0, 1, 0}, kUp},
        Case{R"({"body_axes": "urf"})", {1, 2, 3}, kUp, kForward},
        Case{R"({"body_axes": "camera"})", {1, 2, 3}, kUp, {0, -1, 0}},
        Case{R"({"body_axes": "frd"})", {1, 2, 3}, kForward, -kUp},
        Case{R"({"body_axes": "rfu"})", {1, 2, 3}, {0, 1, 0}, kUp},
        Case{R"({"axes": "opengl", "body_axes": "camera"})", {1, -3, 2}, {0, -1, 0}, -kUp},
        Case{R"({"units": "in", "scale": 100})", {2.54, 5.08, 7.62}, kForward, kUp}}) {
    const Pose pose = Through(c.entry, {1, 2, 3});
    EXPECT_THAT(pose.position_m, IsNear(c.position_m, kRounding)) << c.entry;
    EXPECT_THAT(pose.orientation * kForward, IsNear(c.forward, kRounding)) << c.entry;
    EXPECT_THAT(pose.orientation * kUp, IsNear(c.up, kRounding)) << c.entry;
  }
  // An aircraft that yaws by 90 degrees from north faces east.
  EXPECT_NEAR(Yaw(Through(R"({"axes": "ned"})", {}, Quat::FromAxisAngle(kUp, kPi / 2)).orientation),
              0, kRounding);
}

TEST(Rig, ASensorOnTopOfAHelmetGivesTheEyesPose) {
  // The head faces north. The sensor is 10 cm behind the eyes and 15 cm above, and looks left.
  const Pose head = Through(R"({"mount": {"position_m": [-0.1, 0, 0.15], "yaw_deg": 90}})",
                            {0, -0.1, 1.85}, Quat::FromYawPitchRoll(kPi));
  EXPECT_THAT(head.position_m, IsNear(Vec3{0, 0, 1.7}, kRounding));
  EXPECT_NEAR(Yaw(head.orientation), kPi / 2, kRounding);
}

TEST(Rig, OriginPlacesTheTrackerInTheRoom) {
  const Pose head =
      Through(R"({"origin": {"position_m": [0, 0, 2.5], "yaw_deg": 90}})", {1, 0, -1});
  EXPECT_THAT(head.position_m, IsNear(Vec3{0, 1, 1.5}, kRounding));
  EXPECT_NEAR(Yaw(head.orientation), kPi / 2, kRounding);
}

TEST(Rig, UseKeepsOneHalfOfAPose) {
  const Quat turned = Quat::FromYawPitchRoll(1);
  EXPECT_EQ(Through(R"({"use": "position"})", {1, 2, 3}, turned), (Pose{{1, 2, 3}, {}}));
  EXPECT_EQ(Through(R"({"use": "orientation"})", {1, 2, 3}, turned).position_m, (Vec3{0, 0, 1.65}));
}

TEST(Rig, LatencyPlacesSamplesEarlier) {
  TrackedRun run(RigWithStream(R"({"latency_s": 0.03})"));
  run.SendEach(run.Declare({"sensor"}), 100, 0, 2, [](double t) {
    return PoseSample{{t - 0.03, 0, 0}};
  });
  run.RunTo(2);
  EXPECT_NEAR(run.Position().x, 2, 0.001);
}

TEST(Rig, ANamedEntryOverridesTheDefaultsKeyByKey) {
  TrackedRun run(Json(R"({"afield_rig": 1, "streams": {
      "a": {"role": "gun", "units": "mm"}, "*": {"units": "cm", "axes": "opengl"}}})"));
  run.Send(run.Declare({"a", {2, "head"}}), 0, PoseSample{{0, 1000, 0}});
  run.Send(run.Declare({"b"}), 0, PoseSample{{0, 1000, 0}});
  run.Step();
  EXPECT_EQ(*run.tracker().RoleOf(0), (Role{2, "gun"}));
  EXPECT_EQ(run.tracker().RoleOf(2), nullptr);
  EXPECT_THAT(run.Position({2, "gun"}), IsNear(kUp, kRounding));
  EXPECT_THAT(run.Position(), IsNear(kUp * 10, kRounding));
}

TEST(Rig, OnlyASensorIsFrozenWhenItStopsShaking) {
  for (const bool is_bot : {true, false}) {
    TrackedRun run;
    const StreamId gun = run.Declare({.name = "gun", .role = kGun, .in_world_frame = is_bot});
    Random random(1, "shake");
    Vec3 at_m;
    for (int i = 0; i < 400; ++i) {
      if (i < 300)
        at_m = {random.Normal(0, 0.002), random.Normal(0, 0.002), random.Normal(1, 0.002)};
      run.Send(gun, i / 100.0, PoseSample{at_m, Quat{}});
    }
    run.RunTo(4);
    EXPECT_EQ(run.Now(kGun).tracked(), is_bot);
  }
}

TEST(Rig, StreamsInTheWorldFrameBypassRigAndPlaySpace) {
  TrackedRun run(Json(R"({"afield_rig": 1, "play_space": {"yaw_deg": 40, "scale": 3},
                          "streams": {"*": {"units": "mm", "role": "hand"}}})"),
                 {.start_m = {9, 9, 9}});
  run.Send(run.Declare({.name = "bot", .role = kGun, .in_world_frame = true}), 0,
           PoseSample{{1, 2, 3}, Quat{}});
  run.Step();
  EXPECT_EQ(run.Now(kGun).world_from_body, (Pose{{1, 2, 3}, {}}));
}

TEST(Rig, AJoinersRigIsTheirsAlone) {
  TrackedRun run(Json(R"({"afield_rig": 1, "eye_height_m": 1.9})"));
  const Role joiner{2, "head"};
  const Value own =
      Json(R"({"afield_rig": 1, "eye_height_m": 1.2, "play_space": {"position_m": [4, 0, 0]},
                             "streams": {"*": {"role": "player1/head"}}})");
  const StreamId stream = run.Declare({.name = "imu", .role = joiner, .rig = own});
  run.Step();
  EXPECT_EQ(*run.tracker().RoleOf(stream), joiner);
  EXPECT_EQ(run.Position(joiner), (Vec3{4, 0, 1.2}));
  run.Send(stream, 0.1, Command{"recalibrate", Json(R"({"eye_height_m": 1.3})")});
  run.RunTo(0.2);
  EXPECT_EQ(run.Position(joiner).z, 1.3);
  EXPECT_EQ(run.Position().z, 1.9);
}

TEST(Rig, RecalibrationPatchesTheRigUnlessItIsBad) {
  TrackedRun run;
  const StreamId stream = run.Declare({"sensor"});
  run.SendEach(stream, 10, 0, 4, [](double) { return PoseSample{{100, 0, 0}}; });
  run.Send(stream, 1.05,
           Command{"recalibrate", Json(R"({"streams": {"sensor": {"units": "cm"}}})")});
  run.Send(stream, 2.05,
           Command{"recalibrate", Json(R"({"streams": {"sensor": {"units": "mm", "oops": 1}}})")});
  run.Send(stream, 3.05, Command{"recalibrate", Json(R"({"streams": null})")});
  for (const auto& [until_s, x_m] : {std::pair{1, 100}, {2, 1}, {3, 1}, {4, 100}}) {
    run.RunTo(until_s);
    EXPECT_NEAR(run.Position().x, x_m, kRounding) << until_s;
  }
}

TEST(Controls, ButtonsFollowTheVocabularyUnlessBound) {
  TrackedRun run(RigWithStream(R"({"button_bindings": {"7": "fire", "2": false}})"));
  const StreamId stream = run.Declare({"sensor", kGun});
  for (const uint32_t button : {1U, 2U, 7U, 9U}) run.Send(stream, 0.001, ButtonEdge{button, true});
  run.Send(stream, 0.002, ButtonEdge{1, false});
  run.Step();
  EXPECT_THAT(EdgesOf(run), ElementsAre("+reload", "+fire", "-reload"));
  EXPECT_TRUE(run.tracker().IsHeld(kGun, "fire"));
  EXPECT_FALSE(run.tracker().IsHeld(kGun, "reload"));
  EXPECT_FALSE(run.tracker().IsHeld(kHead, "fire"));
}

TEST(Controls, NoPressIsDoubledOrLeftHeldByAFaultyLink) {
  TrackedRun run;
  const StreamId stream = run.Declare({"sensor", kGun});
  run.Send({stream, At(0.10), At(0.10), ButtonEdge{0, true}});
  run.Send({stream, At(0.15), At(0.15), ButtonEdge{0, false}});
  run.Send({stream, At(0.16), At(0.10), ButtonEdge{0, true}});
  run.Send({stream, At(0.35), At(0.35), ButtonEdge{0, false}});
  run.Send({stream, At(0.36), At(0.30), ButtonEdge{0, true}});
  run.RunTo(0.4);
  EXPECT_THAT(EdgesOf(run), ElementsAre("+fire", "-fire", "-fire", "+fire"));
  EXPECT_FALSE(run.tracker().IsHeld(kGun, "fire"));
}

TEST(Controls, EveryEdgeCountsWhenTheClockIsStuck) {
  TrackedRun run;
  const StreamId stream = run.Declare({"sensor", kGun});
  for (int i = 0; i < 4; ++i) run.Send({stream, At(0.1 * i), Time{}, ButtonEdge{0, i % 2 == 0}});
  run.RunTo(0.4);
  EXPECT_THAT(EdgesOf(run), ElementsAre("+fire", "-fire", "+fire", "-fire"));
  EXPECT_EQ(run.actions()[2].time, At(0.2));
}

TEST(Controls, AxesAreBoundShapedAndLetGoWithTheLink) {
  TrackedRun run(RigWithStream(
      R"({"axis_bindings": {"1": false, "2": {"axis": "advance", "invert": true, "dead_zone": 0.2}}})"));
  const StreamId stream = run.Declare({"sensor", kGun});
  run.Send(stream, 0, AxesSample{{7, 1, 0.6}});
  run.Send(stream, 0, ButtonEdge{0, true});
  run.Send(stream, 1, LinkStatus{false});
  run.RunTo(0.5);
  EXPECT_EQ(run.tracker().Axis(kGun, "strafe"), 1);
  EXPECT_NEAR(run.tracker().Axis(kGun, "advance"), -0.5, kRounding);
  EXPECT_EQ(run.tracker().Axis(kGun, "unheard_of"), 0);
  run.RunTo(1.5);
  EXPECT_EQ(run.tracker().Axis(kGun, "strafe"), 0);
  EXPECT_THAT(EdgesOf(run), ElementsAre("+fire", "-fire"));
}

}  // namespace
}  // namespace afield
