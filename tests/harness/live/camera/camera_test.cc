// Whole runs with camera://, through the real ffmpeg.
#include "io/devices/camera/recorded_camera.h"
#include "io/video/jpeg.h"
#include "tests/harness/commands/cli_test.h"
#include "tests/io/devices/camera/tag_scene.h"

namespace afield {
namespace {

// `await TEXT COUNT` returns once the recording's samples have that many lines with the text.
constexpr std::string_view kAwait = R"sh(
  await() {
    for try in $(seq 600); do
      [ "$(afield export run.mcap samples 2>/dev/null | grep -c "$1")" -ge "$2" ] && return
      sleep 0.2
    done
    echo "never saw $1" >&2
  }
)sh";

class CameraRun : public CliTest {
 protected:
  std::string Uri(std::string_view file, std::string_view more = "") const {
    return Cat("'camera://", sh_.folder.Path(file), "?tag_m=0.1&fov_deg=", scene_.fov_deg(), more,
               "'");
  }
  TraceReader Open(std::string_view name) const {
    return TraceReader::Open(sh_.folder.Path(name)).value();
  }
  template <typename Kind>
  std::vector<Kind> Recorded() const {
    std::vector<Kind> payloads;
    TraceCursor cursor = Open("run.mcap").Read({.samples = true});
    while (const TraceRecord* record = cursor.Next()) {
      if (const auto* payload = std::get_if<Kind>(&std::get<Sample>(*record).payload))
        payloads.push_back(*payload);
    }
    return payloads;
  }
  std::vector<CameraFrame> FramesOf(std::string_view name) const {
    std::vector<CameraFrame> frames;
    TraceCursor cursor = Open(name).Read({.frames = true, .on_loss = OnLoss::kSkip});
    while (const TraceRecord* record = cursor.Next())
      frames.push_back(std::get<CameraFrame>(*record));
    return frames;
  }

  // Writes film.mcap: five seconds, with a frame at ticks 60, 180, 300... of which the first is
  // red, the second green, and so on.
  void MakeFilm() {
    ASSERT_THAT(sh_("afield simulate stroll --duration 5 -o plain.mcap"), Passes());
    const TraceReader plain = Open("plain.mcap");
    TraceHeader header = plain.header();
    ++header.revision.game;
    TraceWriter writer =
        TraceWriter::Create(OutputFile::Create({sh_.folder.Path("film.mcap"), true}).value(),
                            header)
            .value();
    TraceCursor cursor = plain.Read({.samples = true});
    const TraceRecord* next = cursor.Next();
    for (Tick tick = 0; tick < 600; ++tick) {
      for (; next != nullptr && std::get<Sample>(*next).arrival < header.rate.EndOf(tick);
           next = cursor.Next()) {
        ASSERT_THAT(writer.Write(*next), IsOk());
      }
      ASSERT_THAT(writer.WriteHash(tick, 0), IsOk());
      if (tick % 120 != 60) continue;
      Picture picture{{64, 48}, std::vector<uint8_t>(size_t{64} * 48 * 3)};
      for (auto i = static_cast<size_t>(tick / 120 % 3); i < picture.rgb.size(); i += 3)
        picture.rgb[i] = 255;
      film_.push_back({tick, Lens::Pinhole(picture.size, Radians(50)), EncodeJpeg(picture)});
      ASSERT_THAT(writer.WriteFrame(film_.back()), IsOk());
    }
    ASSERT_THAT(writer.Close(), IsOk());
  }

  TagScene scene_{
      .camera_from_tag = {Normalized(Vec3{1, 0.2, -0.1}),
                          Quat::FromYawPitchRoll(Radians(-25), Radians(15), Radians(5))}};
  std::vector<CameraFrame> film_;
};

std::string ColourOf(std::span<const uint8_t> rgb) {
  if (rgb.empty()) return "";
  return Cat(rgb[0] > 200 ? "r" : "", rgb[1] > 200 ? "g" : "", rgb[2] > 200 ? "b" : "");
}

TEST_F(CameraRun, PhotographsGiveAMarkerForEachListedTag) {
  AFIELD_NEEDS_REAL_DATA();
  for (const std::string& path : FilesIn(RealData("apriltag"), ".jpg")) {
    ASSERT_THAT(
        sh_(Cat("rm -f run.mcap; afield live --headless --record run.mcap camera://", path)),
        Exits(0, "give tag_m"));
    const std::string listed = ContentsOf(path.substr(0, path.size() - 3) + "txt");
    EXPECT_EQ(std::ssize(Recorded<MarkerSighting>()),
              std::count(listed.begin(), listed.end(), '\n'));
  }
}

TEST_F(CameraRun, AVideoOfASurveyedTagPlacesTheHeadAndReplays) {
  sh_.folder.Write("tag.ppm", scene_.Ppm());
  // The axes are those of other trackers, and must not reach the camera.
  sh_.folder.Write("rig.json",
                   R"({"afield_rig": 1, "streams": {"*": {"axes": "ned", "units": "cm"}},
      "markers": {"7": {"position_m": [3, 5, 1.5], "yaw_deg": 90}}})");
  ASSERT_THAT(sh_("ffmpeg -v error -loop 1 -r 10 -i tag.ppm -t 1 -pix_fmt yuv420p 'a b.mp4'"),
              Passes());
  const Value played = sh_(Cat("afield live --headless --level empty --rig rig.json --json ",
                               "--record run.mcap --record-camera ", Uri("a%20b.mp4")))
                           .Json();
  ASSERT_EQ(At(played, "ok"), Value(true));
  EXPECT_EQ(Replayed("run.mcap", "check"), Value("bits"));
  EXPECT_EQ(Replayed("run.mcap --check sync", "ok"), Value(true));
  EXPECT_EQ(Replayed("run.mcap", "final_hash"), At(played, "final_hash"));

  const std::vector<MarkerSighting> sightings = Recorded<MarkerSighting>();
  ASSERT_FALSE(sightings.empty());
  for (const auto& [marker, pose, sigma_m] : sightings) {
    EXPECT_EQ(marker, "7");
    EXPECT_LT(Distance(pose.position_m, scene_.camera_from_tag.position_m), 0.01);
  }
  const Pose truth =
      Pose{{3, 5, 1.5}, Quat::FromYawPitchRoll(Radians(90))} * Inverse(scene_.camera_from_tag);
  const Value last = sh_("afield export run.mcap poses --role head | tail -n 1").Json();
  EXPECT_LT(Distance(ValueReader(last, "pose")["position_m"].Vector(), truth.position_m), 0.03);

  const std::vector<CameraFrame> frames = FramesOf("run.mcap");
  ASSERT_FALSE(frames.empty());
  EXPECT_NEAR(frames[0].lens.focal_px.x, scene_.focal_px, 0.01);
  EXPECT_EQ(DecodeJpeg(frames[0].jpeg).value().size, scene_.size);
  EXPECT_EQ(At(sh_("afield info run.mcap --json").Json(), "camera_frames"), Value(frames.size()));
}

TEST_F(CameraRun, ANamedTagThatLiesFaceUpIsALevelMarker) {
  // The camera looks down at 50 degrees on a tag on a table, whose top edge is the far one.
  const Pose head_from_camera{{}, Quat::FromYawPitchRoll(0, Radians(-50))};
  const Pose head_from_tag{{0.4, 0.05, -0.5}, Quat::FromYawPitchRoll(0, Radians(-90))};
  scene_.camera_from_tag = Inverse(head_from_camera) * head_from_tag;
  sh_.folder.Write("tag.ppm", scene_.Ppm());
  sh_.folder.Write("rig.json",
                   R"({"afield_rig": 1, "streams": {"camera:*": {"mount": {"pitch_deg": -50}}}})");
  ASSERT_THAT(sh_(Cat("afield live --headless --level empty --rig rig.json --record run.mcap ",
                      Uri("tag.ppm", "&names=7:tray&tag_up=face"))),
              Passes());
  const Value last = sh_("afield export run.mcap poses --role marker/tray | tail -n 1").Json();
  const ValueReader pose(last, "pose");
  EXPECT_LT(Distance(pose["position_m"].Vector(), {0.4, 0.05, 1.15}), 0.01);
  EXPECT_LT(Degrees(AngleBetween(pose["quat_xyzw"].Rotation(), Quat{})), 1);
}

TEST_F(CameraRun, ItMayBeAbsentGiveGarbageStopAndComeBack) {
  sh_.folder.Write("7.ppm", scene_.Ppm());
  scene_.id = 8;
  sh_.folder.Write("8.ppm", scene_.Ppm());
  const Outcome run = sh_(Cat(kAwait, "afield live --headless --record run.mcap --record-camera ",
                              Uri("eye"), R"( & live=$!
      await 'does not exist' 1
      mkfifo eye; echo garbage > eye; await 'gives no video' 1
      cat 7.ppm 7.ppm > eye; await '"marker":"7"' 1; await 'has stopped' 1
      cat 8.ppm 8.ppm > eye; await '"marker":"8"' 1
      kill $live; wait $live && afield replay run.mcap)"));
  EXPECT_THAT(run, Exits(0, "ok run.mcap"));
  EXPECT_THAT(run.err, Not(HasSubstr("never saw")));
  const std::vector<CameraFrame> frames = FramesOf("run.mcap");
  EXPECT_TRUE(std::any_of(frames.begin(), frames.end(),
                          [](const CameraFrame& frame) { return frame.jpeg.empty(); }));
}

TEST_F(CameraRun, OneThatHangsInMidFrameHoldsUpNeitherTheRunNorItsEnd) {
  // In ffmpeg's place, which also shows what it is asked for a device.
  sh_.folder.Write("ffmpeg",
                   "#!/bin/sh\nprintf 'P6 64 48 255 abc'; echo \"$@\" >asked; exec sleep 600");
  const Outcome run = sh_(Cat(kAwait, R"(chmod +x ffmpeg
      PATH=$PWD:$PATH afield live --headless --record run.mcap \
        'camera:///dev/null?size=1280x720&fps=30&format=mjpeg' & live=$!
      until [ -s asked ]; do sleep 0.1; done
      kill -USR1 $live; await bookmark 1
      kill $live; wait $live && cat asked)"));
  EXPECT_THAT(
      run, Exits(0, "-f v4l2 -input_format mjpeg -video_size 1280x720 -framerate 30 -i /dev/null"));
  EXPECT_THAT(run.err, Not(HasSubstr("never saw")));
}

TEST_F(CameraRun, MistakesAreRefusedBeforeTheRun) {
  sh_.folder.Write("plain.json", R"({"afield_display": 1})");
  for (const auto& [arguments, message] : std::vector<std::pair<std::string, std::string>>{
           {"camera:///a?size=640", "like 640x480"},
           {"camera:///a?names=1:a,1:b", "each number once"},
           {"camera:///a?tag_m=100", "tag_m"},
           {"camera:///a?family=tag36h12", "tag36h11"},
           {"camera:///a?display=plain.json", "camera.intrinsics: is missing"},
           {"'camera:///a?display=plain.json&fov_deg=60'", "Keep one"},
           {"camera:///a --record-camera", "needs --record"},
           {"--record a.mcap --record-camera", "a camera such as"}}) {
    EXPECT_THAT(sh_("afield live --headless --duration 0.1 " + arguments), Exits(2, message));
  }
}

TEST_F(CameraRun, FramesSurviveUpdateAndRecovery) {
  MakeFilm();
  EXPECT_EQ(Replayed("film.mcap --update", "updated"), Value(true));
  EXPECT_EQ(FramesOf("film.mcap"), film_);
  EXPECT_THAT(sh_("afield replay film.mcap"), Passes());

  // Those on both sides of the damage are kept.
  std::string bytes = ContentsOf(sh_.folder.Path("film.mcap"));
  bytes.replace(bytes.size() / 2, 1500, 1500, 'x');
  sh_.folder.Write("torn.mcap", bytes);
  ASSERT_THAT(sh_("afield recover torn.mcap -o mended.mcap"), Exits(0, "lost"));
  const std::vector<CameraFrame> kept = FramesOf("mended.mcap");
  EXPECT_THAT(kept, testing::IsSubsetOf(film_));
  ASSERT_GE(kept.size(), 3);
  EXPECT_EQ(kept.front(), film_.front());
  EXPECT_EQ(kept.back(), film_.back());
  EXPECT_TRUE(Open("mended.mcap").Verify().empty());
}

TEST_F(CameraRun, ACutBeginsWithTheFrameThatWasShowingUnlessItIsMoved) {
  MakeFilm();
  ASSERT_THAT(sh_("afield cut film.mcap --from 2 --to 4 --fresh -o cut.mcap"), Passes());
  std::vector<CameraFrame> expected{film_[1], film_[2], film_[3]};
  expected[0].tick = 0;
  expected[1].tick = 60;
  expected[2].tick = 180;
  EXPECT_EQ(FramesOf("cut.mcap"), expected);
  EXPECT_THAT(sh_("afield cut film.mcap --move-to 0,0 -o moved.mcap"), Exits(0, "are left out"));
  EXPECT_TRUE(FramesOf("moved.mcap").empty());
}

TEST_F(CameraRun, PlaybackFindsTheFrameOfAnyTimeInAnyOrder) {
  MakeFilm();
  RecordedCamera camera = RecordedCamera::Open(Open("film.mcap"), nullptr).value();
  EXPECT_EQ(camera.lens(), film_[0].lens);
  Random random(1, "seeks");
  for (int i = 0; i < 300; ++i) {
    const Tick ticks = random.Integer(0, 600);
    const std::string expected = ticks <= 60 ? "" : std::string(1, "rgb"[(ticks - 61) / 120 % 3]);
    ASSERT_EQ(ColourOf(camera.At(TickRate{}.StartOf(ticks)).rgb), expected) << ticks;
  }
  EXPECT_FALSE(RecordedCamera::Open(Open("plain.mcap"), nullptr));
}

TEST_F(CameraRun, RenderShowsRecordedFramesUnlessAnotherModeIsAskedFor) {
  if (AFIELD_HAS_FRONTEND == 0) GTEST_SKIP() << "This build has no frontend.";
  MakeFilm();
  const auto sky = [this](std::string_view arguments) {
    const std::string rgb =
        sh_(Cat("afield render film.mcap --no-hud -o a.png ", arguments,
                " >&2 && ffmpeg -v error -i a.png -f rawvideo -pix_fmt rgb24 -"))
            .out;
    return rgb.empty() ? "nothing" : ColourOf(std::vector<uint8_t>(rgb.begin(), rgb.end()));
  };
  EXPECT_EQ(sky("--at 1"), "r");
  EXPECT_EQ(sky("--at 3 --mode video"), "b");
  EXPECT_EQ(sky("--at 3 --video-offset -1"), "g");
  EXPECT_EQ(sky("--at 3 --display headset"), "");
}

}  // namespace
}  // namespace afield
