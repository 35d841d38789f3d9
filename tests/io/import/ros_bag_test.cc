#include <cstring>
#include <map>

#include "absl/strings/escaping.h"
#include "io/trace/mcap/mcap_writer.h"
#include "tests/io/import/importing.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr int32_t kBagStartS = 1'700'000'000;

// Builds a little-endian message, field by field.
class Cdr {
 public:
  template <typename T>
  Cdr& Add(T value) {
    body_.resize((body_.size() + sizeof(T) - 1) / sizeof(T) * sizeof(T) + sizeof(T), '?');
    std::memcpy(&body_[body_.size() - sizeof(T)], &value, sizeof(T));
    return *this;
  }
  Cdr& Reals(std::vector<double> values, size_t count = 0) {
    values.resize(std::max(values.size(), count));
    for (const double value : values) Add(value);
    return *this;
  }
  Cdr& Text(const std::string& text) {
    Add(static_cast<uint32_t>(text.size() + 1));
    body_ += text + '\0';
    return *this;
  }
  Cdr& Header(int32_t seconds, const std::string& frame = "map") {
    return Add(seconds).Add(0U).Text(frame);
  }
  std::string bytes() const { return std::string("\0\1\0\0", 4) + body_; }

 private:
  std::string body_;
};

class RosBag : public ::testing::Test {
 protected:
  void Add(const std::string& topic, const std::string& type, int64_t after_s,
           const std::string& cdr) {
    if (!channels_.contains(topic)) {
      channels_[topic] =
          writer_.AddChannel({0, writer_.AddSchema({type, "ros2msg"}), topic, "cdr"});
    }
    const auto log_ns = static_cast<uint64_t>((kBagStartS + after_s) * kNanosecondsPerSecond);
    writer_.AddMessage({channels_[topic], 0, log_ns, log_ns, cdr});
  }
  void AddPose(const std::string& topic, int after_s, int32_t stamp_s) {
    Add(topic, "geometry_msgs/msg/PoseStamped", after_s,
        Cdr().Header(stamp_s).Reals({1, 2, 3, 0, 0, 0, 1}).bytes());
  }
  Imported ImportBag(const std::vector<std::string>& topics = {}) {
    if (!std::exchange(closed_, true)) {
      EXPECT_THAT(writer_.Close(), IsOk());
    }
    return ImportAll({.files = {folder_.Path("b.mcap")}, .topics = topics});
  }

  ScratchFolder folder_;
  McapWriter writer_{OutputFile::Create({folder_.Path("b.mcap"), true}).value(), "ros2", "test"};
  std::map<std::string, uint16_t> channels_;
  bool closed_ = false;
};

TEST_F(RosBag, EachSensorTypeIsDecoded) {
  Add("/odom", "nav_msgs/msg/Odometry", 0,
      Cdr().Header(kBagStartS).Text("base").Reals({1, 2, 3, 0, 0, 0.6, 0.8}, 85).bytes());
  Add("/fix", "sensor_msgs/msg/NavSatFix", 1,
      Cdr()
          .Header(kBagStartS + 1)
          .Add<int8_t>(0)
          .Add<uint16_t>(1)
          .Reals({10, 20, 30, 4, 0, 0, 0, 4, 0, 0, 0, 9})
          .Add<uint8_t>(2)
          .bytes());
  Add("/imu", "sensor_msgs/msg/Imu", 2,
      Cdr()
          .Header(kBagStartS + 2)
          .Reals({0, 0, 0, 0, -1}, 13)
          .Reals({0.1, 0.2, 0.3}, 12)
          .Reals({0, 0, 9.8}, 12)
          .bytes());
  for (const int32_t pressed : {1, 1, 0}) {
    Add("/joy", "sensor_msgs/msg/Joy", 3,
        Cdr().Header(kBagStartS + 3).Add(1U).Add(0.5F).Add(2U).Add(0).Add(pressed).bytes());
  }
  const Imported bag = ImportBag();
  EXPECT_THAT(bag.Streams(), ElementsAre("b.mcap:/odom=player1/head", "b.mcap:/fix=player1/head",
                                         "b.mcap:/imu=player1/head", "b.mcap:/joy=player1/gun"));
  EXPECT_THAT(bag.All<PoseSample>(), ElementsAre(PoseSample{{1, 2, 3}, Quat{0, 0, 0.6, 0.8}}));
  EXPECT_THAT(bag.All<GnssFix>(), ElementsAre(GnssFix{.lat_deg = 10,
                                                      .lon_deg = 20,
                                                      .height_m = 30,
                                                      .horizontal_sigma_m = 2,
                                                      .vertical_sigma_m = 3,
                                                      .utc_ns = 1'700'000'001'000'000'000}));
  EXPECT_THAT(bag.All<ImuSample>(), ElementsAre(ImuSample{Vec3{0.1, 0.2, 0.3}, Vec3{0, 0, 9.8}}));
  EXPECT_THAT(bag.All<ButtonEdge>(), ElementsAre(ButtonEdge{1, true}, ButtonEdge{1, false}));
  EXPECT_THAT(bag.All<AxesSample>().at(0).values, ElementsAre(0.5));
  EXPECT_THAT(bag.warnings, IsEmpty());
}

TEST_F(RosBag, BigEndianMessagesAreReadAndShortOnesCounted) {
  const std::string one = "3ff0000000000000";
  const std::string pose = absl::HexStringToBytes(
      "00000000"
      "6553f10000000000"
      "000000046d617000" +
      one + std::string(80, '0') + one);
  Add("/pose", "geometry_msgs/msg/PoseStamped", 0, pose);
  Add("/pose", "geometry_msgs/msg/PoseStamped", 1, pose.substr(0, pose.size() - 1));
  const Imported bag = ImportBag();
  EXPECT_THAT(bag.All<PoseSample>(), ElementsAre(PoseSample{{1, 0, 0}, Quat{}}));
  EXPECT_THAT(bag.warnings, ElementsAre(HasSubstr("b.mcap: message 2: \"/pose\" is too short")));
}

TEST_F(RosBag, FramesArePosedInTheRootOfTheirTree) {
  const double h = std::sqrt(0.5);
  Add("/tf_static", "tf2_msgs/msg/TFMessage", 0,
      Cdr().Add(1U).Header(0, "map").Text("odom").Reals({10, 0, 0, 0, 0, h, h}).bytes());
  Add("/tf", "tf2_msgs/msg/TFMessage", 1,
      Cdr()
          .Add(2U)
          .Header(kBagStartS, "base_link")
          .Text("left_wheel")
          .Reals({0, 0, 0, 0, 0, 0, 1})
          .Header(kBagStartS, "odom")
          .Text("base_link")
          .Reals({2, 0, 1, 0, 0, 0, 1})
          .bytes());
  const Imported bag = ImportBag();
  EXPECT_THAT(bag.Streams(), ElementsAre("b.mcap:/tf/base_link=player1/head"));
  EXPECT_THAT(bag.All<PoseSample>().at(0).position_m, IsNear(Vec3{10, 2, 1}, 1e-12));
  EXPECT_THAT(ImportBag({"gun=left_wheel"}).Streams(),
              ElementsAre("b.mcap:/tf/left_wheel=player1/gun"));
}

TEST_F(RosBag, TopicsAreChosenOrElseTheFirstIsTakenAloud) {
  AddPose("/a", 0, kBagStartS);
  AddPose("/b", 1, kBagStartS + 1);
  EXPECT_THAT(ImportBag().warnings,
              ElementsAre(HasSubstr("left out: \"/b\". To use one, give --topic")));
  EXPECT_THAT(ImportBag({"b"}).Streams(), ElementsAre("b.mcap:/b=player1/head"));
  EXPECT_THAT(ImportBag({"gun=/a", "/b"}).Streams(),
              ElementsAre("b.mcap:/b=player1/head", "b.mcap:/a=player1/gun"));
  EXPECT_THAT(ImportBag({"/c"}).status,
              FailsWith("Its sensor topics are: \"/a\" (PoseStamped), \"/b\""));
}

TEST_F(RosBag, StampsAreUsedUnlessZeroOrOnAnotherClock) {
  AddPose("/head", 2, kBagStartS);
  AddPose("/head", 3, kBagStartS + 2);
  AddPose("/gun", 5, 77);
  AddPose("/hand", 6, 0);
  const Imported bag = ImportBag();
  EXPECT_THAT(bag.TimesS(0), ElementsAre(0, 2));
  EXPECT_THAT(bag.TimesS(1), ElementsAre(3));
  EXPECT_THAT(bag.TimesS(2), ElementsAre(4));
  EXPECT_THAT(bag.warnings, ElementsAre(HasSubstr("\"/gun\" are on another clock")));
}

TEST_F(RosBag, FolderOfABagIsABag) {
  AddPose("/a", 0, kBagStartS);
  const Imported file = ImportBag();
  EXPECT_EQ(file.samples, ImportAll({{folder_.path()}}).samples);
}

}  // namespace
}  // namespace afield
