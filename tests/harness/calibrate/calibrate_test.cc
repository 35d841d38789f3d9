// Each test makes up a true set-up, works out what its sensors would report, calibrates from that,
// and then checks that a run with the new rig gives the truth back.
#include <functional>

#include "afield/geodesy.h"
#include "afield/random.h"
#include "afield/text.h"
#include "core/tracking/tracker.h"
#include "io/host/documents.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

const std::vector<Vec3> kMarks{{0, 0, 0},   {2, 0, 0},   {2, 4, 0},
                               {0, 4, 0.9}, {1, 2, 1.8}, {0.3, 1, 1.2}};

std::string CellsOf(Vec3 v) { return Cat(ToJson(v.x), ",", ToJson(v.y), ",", ToJson(v.z)); }

double NumberAt(const Value& tree, std::string_view path) {
  const Value value = At(tree, path);
  return value.number() != nullptr ? *value.number() : std::nan("");
}

class Calibrate : public CliTest {
 protected:
  void WritePairs(const std::vector<Vec3>& marks, const std::function<Vec3(Vec3)>& reading) {
    std::string text = "tracker_x,tracker_y,tracker_z,x_m,y_m,z_m\n";
    for (const Vec3 mark : marks) text += Cat(CellsOf(reading(mark)), ",", CellsOf(mark), "\n");
    sh_.folder.Write("pairs.csv", text);
  }

  void Log(double t_s, std::string_view role, std::string_view kind, const Value::Object& keys) {
    Value line = Value::Object{{"t_s", t_s}, {"role", role}, {"kind", kind}};
    line.Merge(keys);
    log_ += ToJson(line) + "\n";
  }
  void Press(double t_s, std::string_view role) {
    Log(t_s, role, "button", {{"button", 0}, {"pressed", true}});
    Log(t_s, role, "button", {{"button", 0}, {"pressed", false}});
  }
  // Holds a pose for a second, with a press in the middle of it.
  void Hold(std::string_view role, const Pose& raw) {
    for (int i = 0; i < 20; ++i) {
      const double t_s = held_ + i / 20.0;
      Log(t_s, role, "pose", {{"position_m", raw.position_m}, {"quat_xyzw", raw.orientation}});
      if (i == 10) Press(t_s, role);
    }
    ++held_;
  }
  void Import(const std::string& trace, const std::string& options = "--axes enu") {
    sh_.folder.Write("log.jsonl", log_);
    ASSERT_THAT(sh_(Cat("afield import log.jsonl --level empty --force -o ", trace, " ", options)),
                Passes());
  }
  // In the middle of each second of a run of the log with rig.json.
  std::vector<Pose> PosesWithTheRig(std::string_view role) {
    Import("check.mcap", "--rig rig.json");
    std::vector<Pose> poses;
    for (const Value& line : sh_(Cat("afield export check.mcap poses --role ", role)).Lines()) {
      if (std::lround(NumberAt(line, "tick")) % 120 != 84) continue;
      const ValueReader reader(line, "poses");
      poses.push_back({reader["position_m"].Vector(), reader["quat_xyzw"].Rotation()});
    }
    return poses;
  }

  std::string log_;
  int held_ = 0;
};

struct Convention {
  const char* axes;
  const char* units;
  double units_per_metre;
  Vec3 (*raw)(Vec3 enu);
};

TEST_F(Calibrate, ATrackerOfAnyConventionGivesTheRoomsPointsBack) {
  const Pose room_from_tracker{{1.2, -0.7, 2.4},
                               Quat::FromYawPitchRoll(Radians(130), Radians(3), Radians(-2))};
  for (const Convention& convention :
       std::vector<Convention>{{"enu", "m", 1, [](Vec3 v) { return v; }},
                               {"ned", "in", 1 / 0.0254,
                                [](Vec3 v) {
                                  return Vec3{v.y, v.x, -v.z};
                                }},
                               {"opengl", "mm", 1000,
                                [](Vec3 v) {
                                  return Vec3{v.x, v.z, -v.y};
                                }},
                               {"unity", "m", 1,
                                [](Vec3 v) {
                                  return Vec3{v.x, v.z, v.y};
                                }},
                               {"unity", "cm", 100, [](Vec3 v) {
                                  return Vec3{v.x, -v.y, v.z};
                                }}}) {
    SCOPED_TRACE(Cat(convention.axes, " ", convention.units));
    const auto reading = [&](Vec3 room_m) {
      return convention.raw(Inverse(room_from_tracker) * room_m) * convention.units_per_metre /
             1.01;
    };
    WritePairs(kMarks, reading);
    const Value result = sh_("afield calibrate tracker pairs.csv -o rig.json --json").Json();
    EXPECT_EQ(At(result, "axes"), Value(convention.axes));
    EXPECT_EQ(At(result, "units"), Value(convention.units));
    EXPECT_NEAR(NumberAt(result, "scale"), 1.01, 1e-8);
    EXPECT_LT(NumberAt(result, "max_m"), 1e-9);

    // At a point that was not among the pairs, with a sensor that lies as its tracker does.
    const Vec3 elsewhere_m{-0.8, 2.5, 1.6};
    log_.clear();
    Hold("head", {reading(elsewhere_m), {}});
    const Pose pose = PosesWithTheRig("head").at(0);
    EXPECT_LT(Distance(pose.position_m, elsewhere_m), 1e-5);
    EXPECT_LT(AngleBetween(pose.orientation * kUp, room_from_tracker.orientation * kUp), 1e-5);
  }
}

TEST_F(Calibrate, ATrackersReadingsComeFromPressesOrTimesInATrace) {
  const Pose room_from_tracker{{5, 1, -0.2}, Quat::FromYawPitchRoll(Radians(-60))};
  std::string points;
  std::string timed = "t_s,x_m,y_m,z_m\n";
  for (const Vec3 mark : kMarks) {
    points += CellsOf(mark) + "\n";
    timed += Cat(held_ + 0.3, ",", CellsOf(mark), "\n");
    Hold("gun", {Inverse(room_from_tracker) * mark, {}});
  }
  Import("touches.mcap");
  for (const std::string& table : {points, timed}) {
    sh_.folder.Write("points.csv", table);
    ASSERT_THAT(sh_("afield calibrate tracker points.csv touches.mcap -o rig.json"),
                Exits(0, "6 residuals: RMS 0.0 mm"));
    const std::vector<Pose> poses = PosesWithTheRig("gun");
    ASSERT_EQ(poses.size(), kMarks.size());
    for (size_t i = 0; i < poses.size(); ++i)
      EXPECT_LT(Distance(poses[i].position_m, kMarks[i]), 1e-5);
  }
  sh_.folder.Write("points.csv", points + "9,9,9\n");
  EXPECT_THAT(sh_("afield calibrate tracker points.csv touches.mcap -o rig.json"),
              Exits(2, "has 7 points, but touches.mcap has 6 presses and bookmarks, at 0.5, 1.5"));
}

TEST_F(Calibrate, NoiseShowsInTheResidualsAndABlunderIsNamed) {
  Random random(5, "noise");
  std::vector<Vec3> marks;
  marks.reserve(200);
  for (int i = 0; i < 200; ++i)
    marks.push_back({random.Uniform(0, 4), random.Uniform(0, 4), random.Uniform(0, 2)});
  WritePairs(marks, [&](Vec3 v) {
    return v + Vec3{random.Normal(), random.Normal(), random.Normal()} * 0.002;
  });
  const Value result = sh_("afield calibrate tracker pairs.csv -o rig.json --json").Json();
  EXPECT_NEAR(NumberAt(result, "rms_m"), 0.002 * std::sqrt(3), 0.0003);

  WritePairs(kMarks, [](Vec3 v) { return v == kMarks[4] ? v + Vec3{0.4, 0, 0} : v; });
  EXPECT_THAT(sh_("afield calibrate tracker pairs.csv -o bad.json"),
              Exits(1, "Check the worst measurement (line 6)"));
  EXPECT_EQ(ContentsOf(sh_.folder.Path("bad.json")), "");
}

TEST_F(Calibrate, DegeneratePointsAreRefused) {
  const auto same = [](Vec3 v) { return v; };
  const std::vector<Vec3> floor{{0, 0, 0}, {2, 0, 0.002}, {2, 4, 0}, {0, 4, -0.001}};
  for (const auto& [marks, message] : std::vector<std::pair<std::vector<Vec3>, std::string>>{
           {{{0, 0, 0}, {1, 2, 3}}, "it takes three points"},
           {{{1, 1, 1}, {1, 1, 1}, {1, 1, 1.001}, {1, 1, 1}}, "all in one place"},
           {{{0, 0, 0}, {1, 1, 1}, {2, 2, 2.003}, {3, 3, 3}}, "on one line"},
           {floor, "in one plane"}}) {
    WritePairs(marks, same);
    EXPECT_THAT(sh_("afield calibrate tracker pairs.csv -o rig.json"), Exits(2, message));
  }
  WritePairs(kMarks, [](Vec3 /*room_m*/) { return Vec3{1, 2, 3}; });
  EXPECT_THAT(sh_("afield calibrate tracker pairs.csv -o rig.json"),
              Exits(2, "the tracker's readings are all in one place"));
  EXPECT_EQ(ContentsOf(sh_.folder.Path("rig.json")), "");

  WritePairs(floor, [](Vec3 v) { return Vec3{v.x, v.z, v.y}; });
  ASSERT_THAT(sh_("afield calibrate tracker pairs.csv --handedness left -o rig.json"), Passes());
  Hold("head", {{0, 1.7, 0}, {}});
  EXPECT_LT(Distance(PosesWithTheRig("head").at(0).position_m, {0, 0, 1.7}), 1e-5);
}

TEST_F(Calibrate, TheRestOfTheRigIsKept) {
  WritePairs(kMarks, [](Vec3 v) { return Vec3{v.y, v.x, 2.4 - v.z}; });
  ASSERT_THAT(sh_("afield calibrate tracker pairs.csv --rig is900 -o rig.json"), Passes());
  const Value rig = ReadJsonFile(sh_.folder.Path("rig.json")).value();
  EXPECT_EQ(At(rig, "streams/intersense:*/origin/position_m"), Value(Vec3{0, 0, 2.4}));
  EXPECT_EQ(At(rig, "streams/intersense:*/button_bindings/5"), Value(0));
  EXPECT_THAT(sh_("afield calibrate tracker pairs.csv --rig rig.json -o rig.json"),
              Exits(2, "input"));
}

TEST_F(Calibrate, AGunWithACrookedSensorThenPointsAtItsTarget) {
  const Vec3 target_m{6, 1, 1.5};
  const Pose gun_from_sensor{{-0.2, 0.01, 0.06},
                             Quat::FromYawPitchRoll(Radians(95), Radians(-20), Radians(10))};
  const std::vector<Vec3> muzzles_m{{0, 0, 1.4}, {3, 3, 1.1}, {4, -1, 1.6}, {1, 2, 0.8}};
  for (const Vec3 muzzle_m : muzzles_m)
    Hold("gun", Pose{muzzle_m, Quat::Facing(target_m - muzzle_m)} * gun_from_sensor);
  sh_.folder.Write("taped.json", R"({"afield_rig": 1, "streams": {
      "*": {"axes": "enu", "mount": {"position_m": [-0.2, 0.01, 0.06]}}}})");
  sh_.folder.Write("target.csv", CellsOf(target_m));
  Import("aims.mcap", "--rig taped.json");
  const Value result = sh_("afield calibrate gun target.csv aims.mcap -o rig.json --json").Json();
  EXPECT_LT(NumberAt(result, "max_deg"), 1e-3);

  const std::vector<Pose> poses = PosesWithTheRig("gun");
  ASSERT_EQ(poses.size(), muzzles_m.size());
  for (size_t i = 0; i < poses.size(); ++i) {
    EXPECT_LT(Distance(poses[i].position_m, muzzles_m[i]), 1e-4);
    EXPECT_LT(AngleBetween(poses[i].orientation, Quat::Facing(target_m - muzzles_m[i])), 1e-4);
  }
  sh_.folder.Write("target.csv", "6,-3,1.5");
  EXPECT_THAT(sh_("afield calibrate gun target.csv aims.mcap -o bad.json"), Exits(1, "RMS"));
  sh_.folder.Write("target.csv", "3,3.5,1");
  EXPECT_THAT(sh_("afield calibrate gun target.csv aims.mcap -o bad.json"), Exits(2, "too near"));
}

TEST_F(Calibrate, AWalkShowsTheDeclinationDespiteGlances) {
  // On a true bearing of 30 degrees, where magnetic north is 12 degrees east of true north.
  const LocalFrame frame({48, 11, 0});
  for (int i = 0; i < 400; ++i) {
    const double t_s = i / 10.0;
    const double glance_deg = i % 100 >= 80 ? 70 : 0;
    Log(t_s, "head", "orientation",
        {{"quat_xyzw", Quat::FromYawPitchRoll(Radians(90 - (30 - 12) + glance_deg))}});
    if (i % 2 != 0) continue;
    const Geodetic place = frame.ToGeodetic(Vec3{0.5, std::sqrt(0.75), 0} * (1.4 * t_s));
    Log(t_s, "head", "fix",
        {{"lat_deg", place.lat_deg}, {"lon_deg", place.lon_deg}, {"fix", "rtk_fixed"}});
  }
  Import("walk.mcap");
  const Value result = sh_("afield calibrate north walk.mcap -o rig.json --json").Json();
  EXPECT_NEAR(NumberAt(result, "declination_deg"), 12, 0.2);
  EXPECT_NEAR(Degrees(Yaw(PosesWithTheRig("head").at(3).orientation)), 60, 0.2);

  // Calibrating again, from the new rig, finds nothing more to correct.
  const Value again = sh_("afield calibrate north check.mcap -o again.json --json").Json();
  EXPECT_NEAR(NumberAt(again, "correction_deg"), 0, 0.01);
}

TEST_F(Calibrate, AKnownBearingTurnsATrackerThatHasNoCompass) {
  for (const double wobble_deg : {-1.0, 1.0, 0.0})
    Hold("head", {{1, 0, 1.7}, Quat::FromYawPitchRoll(Radians(179.5 + wobble_deg))});
  Import("sights.mcap");
  EXPECT_THAT(sh_("afield calibrate north sights.mcap -o rig.json"), Exits(2, "Give --bearing"));
  ASSERT_THAT(sh_("afield calibrate north sights.mcap --bearing 90 -o rig.json"),
              Exits(0, "RMS 0.82 degrees"));
  EXPECT_NEAR(Degrees(Yaw(PosesWithTheRig("head").at(2).orientation)), 0, 1e-3);
}

TEST_F(Calibrate, KeysWithAStarReachImportsAndOutliveTheNamesThatACutHides) {
  sh_.folder.Write("rig.json", R"({"afield_rig": 1, "streams": {
      "*.jsonl": {"axes": "opengl", "origin": {"position_m": [9, 9, 9]}},
      "log.jsonl": {"origin": {"yaw_deg": 90}}}})");
  Hold("head", {{1, 1.7, 0}, {}});
  Import("run.mcap", "--rig rig.json");
  ASSERT_THAT(sh_("afield cut run.mcap --move-to 0,0 -o moved.mcap"), Passes());
  for (const char* trace : {"run.mcap", "moved.mcap"}) {
    const Value last = sh_(Cat("afield export ", trace, " poses | tail -n 1")).Json();
    EXPECT_LT(Distance(ValueReader(last, trace)["position_m"].Vector(), {0, 1, 1.7}), 1e-9);
  }
}

// What a wand reports when it is a metre in front of the room's middle and points ahead, with its
// trigger down and its stick pushed to the right.
TEST_F(Calibrate, BuiltInRigsPlaceAWandAndBindItsControls) {
  const Vocabulary shooter{.actions = {"fire", "next_weapon"}, .axes = {"forward", "left", "turn"}};
  const Level level;
  const Role gun{1, "gun"};
  for (const auto& [name, uri, raw_m, expected_m, turn] :
       {std::tuple{"is900", "intersense://127.0.0.1?station=2", Vec3{1, 0, -1.2}, Vec3{0, 1, 1.2},
                   0},
        {"cave", "vrpn://127.0.0.1/Wand0", {0, 1.2, -1}, {1, 0, 1.2}, -1}}) {
    const Value rig = LoadRig(name).value().value;
    Tracker tracker(ValueReader(rig, name), level, shooter, [](Vec3) { return 0.0; });
    const Time now = level.rate.EndOf(0);
    tracker.Update(std::vector<Sample>{{.payload = StreamDeclaration{uri, gun}},
                                       {.payload = PoseSample{raw_m, Quat{}}},
                                       {.payload = ButtonEdge{5, true}},
                                       {.payload = AxesSample{{1, 0}}}},
                   now);
    const Pose pose = tracker.PoseAt(gun, now).world_from_body;
    EXPECT_LT(Distance(pose.position_m, expected_m), 1e-9) << name;
    EXPECT_LT(Distance(pose.orientation * kForward, Horizontal(expected_m)), 1e-9) << name;
    EXPECT_TRUE(tracker.IsHeld(gun, "fire")) << name;
    EXPECT_NEAR(tracker.Axis(gun, "turn"), turn, 1e-9) << name;
  }
}

TEST_F(Calibrate, BuiltInRigsSuitEveryGame) {
  for (const char* rig : {"backpack", "is900", "cave"}) {
    for (const char* scenario : {"patrol", "hammer-glass", "spheres"}) {
      EXPECT_THAT(sh_(Cat("afield simulate ", scenario, " --duration 0.1 -o a.mcap --rig ", rig)),
                  Passes());
    }
  }
}

}  // namespace
}  // namespace afield
