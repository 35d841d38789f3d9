#include <sqlite3.h>

#include <cstring>
#include <filesystem>
#include <map>

#include "absl/strings/escaping.h"
#include "afield/text.h"
#include "io/trace/mcap/mcap_writer.h"
#include "tests/io/formats/binary_logs.h"
#include "tests/io/import/importing.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

constexpr Quat kNoOrientation{0, 0, 0, 0};
constexpr double kHalfRoot = 0.7071067811865476;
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
  // An orientation of zeros is absent.
  void AddImu(const std::string& topic, const std::string& frame, Quat q, Vec3 gyro, Vec3 accel) {
    Add(topic, "sensor_msgs/msg/Imu", 0,
        Cdr()
            .Header(kBagStartS, frame)
            .Reals({q.x, q.y, q.z, q.w, Dot(q, q) == 0 ? -1.0 : 0.0}, 13)
            .Reals({gyro.x, gyro.y, gyro.z}, 12)
            .Reals({accel.x, accel.y, accel.z}, 12)
            .bytes());
  }
  void AddTransform(const std::string& topic, const std::string& parent, const std::string& child,
                    const std::vector<double>& pose) {
    Add(topic, "tf2_msgs/msg/TFMessage", 0,
        Cdr().Add(1U).Header(kBagStartS, parent).Text(child).Reals(pose).bytes());
  }
  Imported ImportBag(const std::vector<std::string>& topics = {}, const std::string& axes = "") {
    if (!std::exchange(closed_, true)) {
      EXPECT_THAT(writer_.Close(), IsOk());
    }
    ImportOptions options{.files = {folder_.Path("b.mcap")}, .topics = topics};
    options.axes = axes;
    return ImportAll(options);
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

TEST_F(RosBag, AnImusOrientationIsEastNorthUpUnlessItsFrameSaysNed) {
  const Quat right_turn{0, 0, -kHalfRoot, kHalfRoot};
  AddImu("/imu/data_raw", "imu_link", kNoOrientation, {}, {0, 0, 9.8});
  AddImu("/imu/data", "imu_link", right_turn, {}, {0, 0, 9.8});
  AddImu("/ned", "imu_link_ned", Inverse(right_turn), {}, {0, 0, -9.8});
  AddImu("/unset", "other", Quat{}, {0, 0, 0.1}, {0, 0, 9.8});
  AddImu("/against_gravity", "another", {1, 0, 0, 0}, {0, 0, 0.1}, {0, 0, 9.8});
  const Quat south = ImportBag({"/imu/data"}).All<OrientationSample>().at(0).orientation;
  EXPECT_THAT(south * kForward, IsNear(Vec3{0, -1, 0}, 1e-12));
  const Quat east = ImportBag({"/ned"}).All<OrientationSample>().at(0).orientation;
  EXPECT_LT(AngleBetween(east, Quat{}), 1e-6);
  for (const char* raw : {"/imu/data_raw", "/unset", "/against_gravity"}) {
    EXPECT_EQ(ImportBag({raw}).All<ImuSample>().size(), 1U) << raw;
  }
  EXPECT_EQ(ImportBag().Streams().at(0), "b.mcap:/imu/data=player1/head");
}

TEST_F(RosBag, AnImuIsTurnedByItsMountOrItsFramesName) {
  AddImu("/optical", "camera_imu_optical_frame", kNoOrientation, {0, 0, 1}, {0, -9.8, 0});
  AddImu("/upside_down", "imu_link", kNoOrientation, {1, 0, 0}, {0, 0, -9.8});
  AddImu("/both", "d_optical", kNoOrientation, {0, 0, 1}, {0, -9.8, 0});
  AddTransform("/tf_static", "base_link", "imu_link", {0, 0, 1, 1, 0, 0, 0});
  AddTransform("/tf_static", "map", "base_link", {0, 0, 0, 0, 0, 1, 0});
  AddTransform("/tf_static", "camera_link", "d_optical", {0, 0, 0, -0.5, 0.5, -0.5, 0.5});
  for (const char* topic : {"/optical", "/upside_down", "/both"}) {
    const ImuSample imu = ImportBag({topic}).All<ImuSample>().at(0);
    EXPECT_THAT(imu.accel_mps2.value_or(Vec3{}), IsNear(Vec3{0, 0, 9.8}, 1e-12)) << topic;
    EXPECT_THAT(imu.gyro_radps.value_or(Vec3{}), IsNear(kForward, 1e-12)) << topic;
  }
}

TEST_F(RosBag, ANedPoseIsTurnedUnlessTheUserGivesAxes) {
  Add("/pose", "geometry_msgs/msg/PoseStamped", 0,
      Cdr().Header(kBagStartS, "map_ned").Reals({2, 1, -0.3, 0, 0, 0, 1}).bytes());
  const PoseSample pose = ImportBag().All<PoseSample>().at(0);
  EXPECT_THAT(pose.position_m, IsNear(Vec3{1, 2, 0.3}, 1e-12));
  EXPECT_LT(AngleBetween(pose.orientation.value_or(Quat{}), Quat{0, 0, kHalfRoot, kHalfRoot}),
            1e-6);
  EXPECT_THAT(ImportBag({}, "ned").All<PoseSample>(),
              ElementsAre(PoseSample{{2, 1, -0.3}, Quat{}}));
}

TEST_F(RosBag, SeparateTopicsMakeOneImu) {
  AddImu("/camera/gyro/sample", "imu_link", kNoOrientation, {0, 0, 0.5}, {});
  AddImu("/camera/accel/sample", "imu_link", kNoOrientation, {}, {0, 0, 9.8});
  Add("/mag", "sensor_msgs/msg/MagneticField", 0,
      Cdr().Header(kBagStartS, "imu_link").Reals({0, 0x1p-15, 0}, 12).bytes());
  for (const Imported& bag :
       {ImportBag(), ImportBag({"/camera/gyro/sample", "/camera/accel/sample"})}) {
    EXPECT_THAT(bag.Streams(), ElementsAre("b.mcap:/camera/gyro/sample=player1/head"));
    EXPECT_THAT(bag.All<ImuSample>(),
                ElementsAre(ImuSample{Vec3{0, 0, 0.5}}, ImuSample{{}, Vec3{0, 0, 9.8}},
                            ImuSample{.mag_ut = Vec3{0, 30.517578125, 0}}));
    EXPECT_THAT(bag.warnings, IsEmpty());
  }
}

TEST_F(RosBag, AStaticChildRidesOnItsMovingParent) {
  AddTransform("/tf", "odom", "base_link", {2, 0, 0, 0, 0, kHalfRoot, kHalfRoot});
  AddTransform("/tf_static", "base_link", "mast", {1, 0, 1, 0, 0, 0, 1});
  AddTransform("/tf_static", "mast", "head", {0, 0, 0.6, 0, 0, 0, 1});
  for (const Imported& bag : {ImportBag(), ImportBag({"/tf/head"})}) {
    EXPECT_THAT(bag.Streams(), ElementsAre("b.mcap:/tf/head=player1/head"));
    EXPECT_THAT(bag.All<PoseSample>().at(0).position_m, IsNear(Vec3{2, 1, 1.6}, 1e-12));
  }
  EXPECT_THAT(ImportBag({"mast"}).All<PoseSample>().at(0).position_m, IsNear(Vec3{2, 1, 1}, 1e-12));
}

TEST_F(RosBag, AJoysSticksAreForwardLeftTurnAndLookUp) {
  const auto add = [this](const std::string& topic, const std::vector<float>& axes) {
    Cdr message;
    message.Header(kBagStartS).Add(static_cast<uint32_t>(axes.size()));
    for (const float value : axes) message.Add(value);
    Add(topic, "sensor_msgs/msg/Joy", 0, message.Add(0U).bytes());
  };
  add("/xbox", {0, 0, 1, 0, 0, 1, 0, 0});
  add("/xbox", {0.25, 1, -1, 0.5, -0.5, 1, 0, 0});
  add("/game_controller", {0, 0, 0, 0, 0, 0});
  add("/game_controller", {0.25, 1, 0.5, -0.5, -1, 0});
  for (const char* topic : {"/xbox", "/game_controller"}) {
    EXPECT_THAT(ImportBag({topic}).All<AxesSample>(),
                ElementsAre(AxesSample{{0, 0, 0, 0}}, AxesSample{{1, 0.25, 0.5, -0.5}}))
        << topic;
  }
}

std::string PoseAtSecond(int second) {
  return Cdr().Header(kBagStartS + second).Reals({1.0 * second, 2, 1.6, 0, 0, 0, 1}).bytes();
}

// The connection is left open, as a recorder that is killed leaves it.
std::shared_ptr<sqlite3> SqliteBag(const std::string& path,
                                   const std::vector<std::string>& messages,
                                   const std::string& first = "") {
  std::string sql =
      first +
      "CREATE TABLE topics(id INTEGER PRIMARY KEY, name, type, serialization_format);"
      "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);"
      "INSERT INTO topics VALUES (7, '/head', 'geometry_msgs/msg/PoseStamped', 'cdr');";
  int64_t time_ns = kBagStartS * kNanosecondsPerSecond;
  for (const std::string& message : messages) {
    sql += Cat("INSERT INTO messages VALUES (NULL, 7, ", ++time_ns, ", x'",
               absl::BytesToHexString(message), "');");
  }
  // A picture, which is larger than any message that is read.
  sql += "INSERT INTO messages VALUES (0, 8, 0, zeroblob(1100000));";
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  EXPECT_EQ(sqlite3_exec(database, sql.c_str(), nullptr, nullptr, nullptr), SQLITE_OK);
  return {database, sqlite3_close};
}

TEST(RosStorage, SqliteAndEveryCompressionGiveTheSamePoses) {
  const ScratchFolder folder;
  for (const char* name : {"plain?#%", "by_file", "by_message", "killed"})
    std::filesystem::create_directory(folder.Path(name));
  SqliteBag(folder.Path("plain?#%/b_9.db3"), {PoseAtSecond(0)}, "PRAGMA journal_mode = WAL;");
  SqliteBag(folder.Path("plain?#%/b_10.db3"), {PoseAtSecond(1)});
  for (const char* name : {"b_9.db3", "b_10.db3"}) {
    folder.Write(Cat("by_file/", name, ".zstd"),
                 Compressed(ContentsOf(folder.Path(Cat("plain?#%/", name))), "zstd"));
  }
  SqliteBag(folder.Path("by_message/b_0.db3"),
            {Compressed(PoseAtSecond(0), "zstd"), Compressed(PoseAtSecond(1), "zstd")});
  const auto recorder = SqliteBag(folder.Path("b.db3"), {PoseAtSecond(0), PoseAtSecond(1)},
                                  "PRAGMA journal_mode = WAL;");
  for (const char* name : {"b.db3", "b.db3-wal"})
    folder.Write(Cat("killed/", name), ContentsOf(folder.Path(name)));
  for (const char* name : {"plain?#%", "by_file", "by_message", "killed", "by_message/b_0.db3"}) {
    const Imported bag = ImportAll({{folder.Path(name)}});
    EXPECT_THAT(bag.status, IsOk());
    EXPECT_THAT(bag.All<PoseSample>(),
                ElementsAre(PoseSample{{0, 2, 1.6}, Quat{}}, PoseSample{{1, 2, 1.6}, Quat{}}))
        << name;
    EXPECT_THAT(bag.TimesS(), ElementsAre(0, 1));
  }
  for (const char* name : {"plain?#%", "killed"})
    EXPECT_EQ(FilesIn(folder.Path(name), "").size(), 2U) << name;
  EXPECT_EQ(ContentsOf(folder.Path("killed/b.db3-wal")), ContentsOf(folder.Path("b.db3-wal")));
}

TEST(RosStorage, ADatabaseThatIsNoBagIsRefused) {
  const ScratchFolder folder;
  const std::string path = folder.Path("a.db3");
  const auto database = SqliteBag(path, {});
  folder.Write("cut.db3", ContentsOf(path).substr(0, 200));
  EXPECT_THAT(ImportAll({{folder.Path("cut.db3")}}).status, FailsWith(".recover"));
  sqlite3_exec(
      database.get(),
      "DROP TABLE messages; CREATE VIEW messages(topic_id, timestamp, data) AS "
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT 7, i, '' FROM n",
      nullptr, nullptr, nullptr);
  EXPECT_THAT(ImportAll({{path}}).status, FailsWith("not a ROS 2 bag"));
}

TEST_F(RosBag, ACompressedMcapIsABag) {
  AddPose("/a", 0, kBagStartS);
  const Imported plain = ImportBag();
  const ScratchFolder other;
  other.Write("b_0.mcap.zstd", Compressed(ContentsOf(folder_.Path("b.mcap")), "zstd"));
  EXPECT_EQ(ImportAll({{other.path()}}).samples, plain.samples);
}

}  // namespace
}  // namespace afield
