#include <cstdio>
#include <sstream>

#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "io/devices/camera/tag_detector.h"
#include "io/devices/camera/tag_pose.h"
#include "io/video/jpeg.h"
#include "io/video/video_file.h"
#include "tests/io/devices/camera/tag_scene.h"
#include "tests/support/files.h"

namespace afield {
namespace {

std::vector<DetectedTag> ListedTags(const std::string& path) {
  std::string text = ContentsOf(path);
  std::erase_if(text, [](char c) { return c == ',' || c == '(' || c == ')'; });
  std::istringstream numbers(text);
  std::vector<DetectedTag> tags;
  for (DetectedTag tag; numbers >> tag.id; tags.push_back(tag)) {
    for (ImagePoint& corner : tag.corners_px) numbers >> corner.x >> corner.y;
  }
  return tags;
}

double FurthestCornerPx(const DetectedTag& a, const DetectedTag& b) {
  double furthest = 0;
  for (size_t i = 0; i < 4; ++i) {
    furthest = std::max(furthest, std::hypot(a.corners_px[i].x - b.corners_px[i].x,
                                             a.corners_px[i].y - b.corners_px[i].y));
  }
  return furthest;
}

TEST(Tags, PhotographsGiveTheirListedTags) {
  AFIELD_NEEDS_REAL_DATA();
  TagDetector detector("tag36h11");
  const std::vector<std::string> photographs = FilesIn(RealData("apriltag"), ".jpg");
  ASSERT_FALSE(photographs.empty());
  for (const std::string& path : photographs) {
    SCOPED_TRACE(path);
    const std::vector<DetectedTag> found =
        detector.Detect(VideoFile::Open(path, nullptr).value().At({}), 1);
    const std::vector<DetectedTag> listed = ListedTags(path.substr(0, path.size() - 3) + "txt");
    EXPECT_EQ(found.size(), listed.size());
    double worst_px = 0;
    for (const DetectedTag& tag : listed) {
      double nearest_px = 1e9;
      for (const DetectedTag& other : found) {
        if (other.id == tag.id) nearest_px = std::min(nearest_px, FurthestCornerPx(tag, other));
      }
      EXPECT_LT(nearest_px, 1) << "at " << tag.corners_px[0].x << ", " << tag.corners_px[0].y;
      worst_px = std::max(worst_px, nearest_px);
    }
    std::printf("%zu of %zu tags, corners within %.2f px\n", found.size(), listed.size(), worst_px);
  }
}

Quat RandomTurn(Random& random, double yaw_deg, double pitch_deg, double roll_deg) {
  const double yaw_rad = Radians(random.Uniform(-yaw_deg, yaw_deg));
  const double pitch_rad = Radians(random.Uniform(-pitch_deg, pitch_deg));
  return Quat::FromYawPitchRoll(yaw_rad, pitch_rad, Radians(random.Uniform(-roll_deg, roll_deg)));
}

Pose RandomPoseAtOneMetre(Random& random) {
  const Quat towards = RandomTurn(random, 22, 15, 0);
  return {towards * kForward, towards * RandomTurn(random, 45, 45, 180)};
}

struct TagCase {
  const char* name;
  TagScene scene;
  int shrink = 1;
  int poses = 12;
};

TEST(Tags, ARenderedTagAtOneMetreIsRecoveredWithinOneCentimetre) {
  TagDetector detector("tag36h11");
  Random random(8, "poses");
  for (TagCase test : {TagCase{"clean", {}}, TagCase{"noisy", {.noise = 3}, 1, 6},
                       TagCase{"barrel", {.k1 = -0.2}, 1, 6},
                       TagCase{"720p", {.size = {1280, 720}, .focal_px = 1000}, 2, 4},
                       TagCase{"noisy, shrunk", {.noise = 3}, 2, 6}}) {
    TagScene& scene = test.scene;
    const Lens lens{scene.size,
                    {scene.focal_px, scene.focal_px},
                    {(scene.size.width - 1) / 2.0, (scene.size.height - 1) / 2.0},
                    {scene.k1}};
    double worst_m = 0;
    double worst_deg = 0;
    for (int i = 0; i < test.poses; ++i) {
      SCOPED_TRACE(Cat(test.name, " ", i));
      if (i > 0) scene.camera_from_tag = RandomPoseAtOneMetre(random);
      const std::vector<DetectedTag> tags = detector.Detect(scene.Draw(), test.shrink);
      ASSERT_EQ(tags.size(), 1);
      const MarkerSighting seen = SightingOf(tags[0], scene.size, lens, scene.side_m).value();
      EXPECT_EQ(seen.marker, "7");
      const auto& [position_m, orientation] = seen.camera_from_marker;
      worst_m = std::max(worst_m, Distance(position_m, scene.camera_from_tag.position_m));
      worst_deg = std::max(worst_deg,
                           Degrees(AngleBetween(orientation, scene.camera_from_tag.orientation)));
    }
    EXPECT_LT(worst_m, 0.01) << test.name;
    EXPECT_LT(worst_deg, 6) << test.name;
    std::printf("%s: within %.1f mm and %.1f degrees\n", test.name, worst_m * 1000, worst_deg);
  }
}

TEST(Tags, ExactCornersGiveTheExactPoseWhicheverWayTheSquareLeans) {
  Random random(3, "poses");
  for (int i = 0; i < 500; ++i) {
    Pose truth = RandomPoseAtOneMetre(random);
    truth.position_m = truth.position_m * random.Uniform(0.3, 10);
    std::array<ImagePoint, 4> rays;
    size_t next = 0;
    for (const Vec3 corner : {Vec3{0, 1, -1}, {0, -1, -1}, {0, -1, 1}, {0, 1, 1}}) {
      const Vec3 seen = truth * (corner * 0.08);
      rays[next++] = {-seen.y / seen.x, -seen.z / seen.x};
    }
    const Pose pose = CameraFromSquare(rays, 0.16).value();
    EXPECT_LT(Distance(pose.position_m, truth.position_m), 1e-6);
    EXPECT_LT(AngleBetween(pose.orientation, truth.orientation), 1e-5);
    std::swap(rays[0], rays[1]);
    EXPECT_FALSE(CameraFromSquare(rays, 0.16));
  }
  EXPECT_FALSE(CameraFromSquare({}, 0.16));
}

TEST(Tags, OtherFamiliesAndTinyPicturesShowNothing) {
  const Picture picture = TagScene{}.Draw();
  for (const std::string& family : TagFamilyNames()) {
    TagDetector detector(family);
    EXPECT_EQ(detector.Detect(picture, 1).size(), family == "tag36h11" ? 1 : 0) << family;
    for (const int side : {0, 1, 15, 16, 33}) {
      const Picture tiny{{side, side}, std::vector<uint8_t>(3 * PictureSize{side, side}.pixels())};
      for (const int shrink : {1, 2}) EXPECT_TRUE(detector.Detect(tiny, shrink).empty());
    }
  }
}

TEST(Jpeg, KeepsAPictureAndRefusesWhatIsCutOrHuge) {
  const Picture picture = TagScene{}.Draw();
  const std::vector<uint8_t> bytes = EncodeJpeg(picture);
  const Picture back = DecodeJpeg(bytes).value();
  ASSERT_EQ(back.size, picture.size);
  double levels = 0;
  for (size_t i = 0; i < back.rgb.size(); ++i) levels += std::abs(back.rgb[i] - picture.rgb[i]);
  EXPECT_LT(levels / static_cast<double>(back.rgb.size()), 1);

  for (size_t size = 0; size < bytes.size(); size += 97)
    EXPECT_FALSE(DecodeJpeg(std::span(bytes).first(size))) << size;
  const PictureSize wide{kMaxFrameSidePx + 1, 8};
  EXPECT_FALSE(DecodeJpeg(EncodeJpeg({wide, std::vector<uint8_t>(3 * wide.pixels())})));
}

}  // namespace
}  // namespace afield
