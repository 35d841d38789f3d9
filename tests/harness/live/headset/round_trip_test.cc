// `xr record` and `live openxr://` under afield's own runtime, with Khronos's programs beside them.
#include <gmock/gmock.h>

#include <map>

#include "tests/harness/live/headset/stand_in.h"

namespace afield {
namespace {

constexpr std::string_view kValidated =
    "env XR_ENABLE_API_LAYERS=XR_APILAYER_LUNARG_core_validation "
    "XR_CORE_VALIDATION_EXPORT_TYPE=text ";

std::map<int, Pose> TrackedPosesIn(const Shell& sh, const std::string& trace,
                                   const std::string& role) {
  std::map<int, Pose> poses;
  for (const Value& line : Exported(sh, trace + " poses", Cat("/", role, "\""))) {
    if (At(line, "quality") == Value("lost")) continue;
    poses[static_cast<int>(NumberAt(line, "tick"))] = {
        PositionOf(line),
        {NumberAt(line, "quat_xyzw/0"), NumberAt(line, "quat_xyzw/1"),
         NumberAt(line, "quat_xyzw/2"), NumberAt(line, "quat_xyzw/3")}};
  }
  return poses;
}

// "player1/gun 0 1 2500", for a press at 2.5 s.
std::vector<std::string> PressesIn(const Shell& sh, const std::string& trace) {
  std::vector<std::string> presses;
  for (const Value& edge : Exported(sh, trace + " samples", "\"button\"")) {
    const double age_s = At(edge, "age_s").is_null() ? 0 : NumberAt(edge, "age_s");
    presses.push_back(Cat(*At(edge, "role").text(), " ", NumberAt(edge, "button"), " ",
                          At(edge, "pressed") == Value(true) ? 1 : 0, " ",
                          std::lround(1000 * (NumberAt(edge, "t_s") - age_s))));
  }
  return presses;
}

Pose DancePose(const std::string& role, double t) {
  if (role == "head") return {{Sin(t) / 4, t / 8, 1.7}, Quat::FromYawPitchRoll(t, Sin(t) / 4, 0.1)};
  return {{0.4, Cos(3 * t) / 4, 1.2}, Quat::FromYawPitchRoll(-t, 0.3, t)};
}

// Four seconds at 72 Hz. The gun is out of sight in the third, and each button is pressed in turn.
std::string Dance() {
  std::string lines;
  for (int i = 0; i < 4 * 72; ++i) {
    const double t = i / 72.0;
    const auto pose = [&](const char* role) {
      const auto [at, q] = DancePose(role, t);
      lines += Cat(R"({"t_s": )", t, R"(, "role": ")", role,
                   R"(", "kind": "pose", "position_m": [)", at.x, ",", at.y, ",", at.z,
                   R"(], "quat_xyzw": [)", q.x, ",", q.y, ",", q.z, ",", q.w, "]}\n");
    };
    pose("head");
    if (t < 2 || t >= 3) pose("gun");
    if (i % 12 != 5 || i >= 120) continue;
    lines += Cat(R"({"t_s": )", t, R"(, "role": "gun", "kind": "button", "button": )", i / 24,
                 R"(, "pressed": )", i % 24 == 5 ? "true" : "false", "}\n");
  }
  return lines;
}

TEST(XrRoundTrip, RecordingAReplayIntoHelloXrGivesBackItsPosesPressesAndLosses) {
#ifdef AFIELD_SANITIZED
  GTEST_SKIP() << "hello_xr cannot open a runtime that has sanitizers";
#endif
  const Shell sh;
  sh.folder.Write("dance.jsonl", Dance());
  const Outcome imported = sh("afield import dance.jsonl --level empty -o a.mcap");
  ASSERT_EQ(imported.status, 0) << imported.err;
  // hello_xr would quit at the end of its input.
  const Outcome recorded = sh(
      Cat(kForXrApps, "mkfifo keys; ", kValidated, "afield xr record -o b.mcap -- afield xr ",
          "replay a.mcap --render saved --size 16x16 -- xvfb-run -a hello_xr -g Vulkan2 <>keys"));
  ASSERT_EQ(recorded.status, 0) << recorded.out << recorded.err;
  EXPECT_THAT(recorded.out + recorded.err, testing::Not(testing::HasSubstr("VALID_")));
  for (const std::string role : {"head", "gun"}) {
    const std::map<int, Pose> played = TrackedPosesIn(sh, "a.mcap", role);
    const std::map<int, Pose> back = TrackedPosesIn(sh, "b.mcap", role);
    ASSERT_EQ(played.size() < 420, role == "gun");
    for (const auto& [tick, pose] : played) {
      ASSERT_TRUE(back.contains(tick)) << role << tick;
      const double t = (tick + 1) / 120.0;
      if (t > 287 / 72.0 || (role == "gun" && t > 143 / 72.0 && t <= 3)) continue;
      // The chords between the samples are this near to the curve.
      const Pose danced = DancePose(role, t);
      ASSERT_LT(Distance(back.at(tick).position_m, danced.position_m), 6e-5) << role << tick;
      ASSERT_LT(AngleBetween(back.at(tick).orientation, danced.orientation), 6e-5) << role << tick;
    }
    // The app has one frame after the end, and the tracker believes any pose for a tick.
    EXPECT_THAT(back.size() - played.size(), testing::Le(2));
    EXPECT_GT(played.size(), 400);
  }
  EXPECT_THAT(PressesIn(sh, "a.mcap"), testing::SizeIs(10));
  EXPECT_EQ(PressesIn(sh, "b.mcap"), PressesIn(sh, "a.mcap"));
}

TEST(XrRoundTrip, AHeadsetGameKillsUnderValidationAndItsRecordingReplays) {
  const StandInShell sh;
  ASSERT_EQ(sh("afield xr record -o player.mcap -- $APP").status, 0);
  sh.folder.Write("level.json", kGruntAhead);
  const Outcome live = sh(Cat("afield xr replay player.mcap --render saved --frames frames ",
                              "--size 64x64 -o run.mcap -- xvfb-run -a ", kValidated,
                              "afield live openxr:// --level level.json --record a.mcap"));
  ASSERT_EQ(live.status, 0) << live.out << live.err;
  EXPECT_THAT(live.out + live.err, testing::HasSubstr("Core Validation output type"));
  EXPECT_THAT(live.out + live.err, testing::Not(testing::HasSubstr("VALID_")));
  EXPECT_THAT(FilesIn(sh.folder.Path("frames"), ".png"), testing::Not(testing::IsEmpty()));
  EXPECT_THAT(Exported(sh, "run.mcap events", "haptic.*right"), testing::Not(testing::IsEmpty()));
  sh.folder.Write("a.expect.json", R"({"expect": [{"event": "killed", "subject": "player1"}]})");
  const Outcome replay = sh("afield replay a.mcap --check bits");
  EXPECT_EQ(replay.status, 0) << replay.out;
}

}  // namespace
}  // namespace afield
