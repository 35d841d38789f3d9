// `afield import` and `afield export`, on real recordings.
#include <gmock/gmock.h>

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "afield/text.h"
#include "tests/support/matchers.h"
#include "tests/support/program.h"

namespace afield {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view kRtkImuColumns = "--columns 't,ax[g],ay[g],az[g],gx,gy,gz'";

struct Treatment {
  std::string refusal{};  // Why it is refused as it stands.
  std::string remedy{};   // The options that then make it import, if any do.
};

Treatment TreatmentOf(const std::string& name) {
  const std::map<std::string, Treatment> treatments = {
      {"beatsaber_1.csv", {"not z-up", "--axes unity"}},
      {"beatsaber_2.csv", {"not z-up", "--axes unity"}},
      {"imu_1730_sf.csv", {"no header", std::string(kRtkImuColumns)}},
      {"Mojstrovka.gpx", {"times are unusable", "--rate 1"}},
      {"rosbag2_talker.mcap", {"no sensor topic"}},
      {"garmin-geko201.log", {"simulator mode"}},
      {"ublox-lea-5q.log", {"reported no position"}},
  };
  const auto found = treatments.find(name);
  return found != treatments.end() ? found->second : Treatment{};
}

// Sidecars, with what other programs made of a recording, are not recordings.
std::set<std::filesystem::path> RecordingsIn(const std::string& folder) {
  std::set<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(RealData(folder))) {
    const std::filesystem::path& path = entry.path();
    const std::string suffix = path.extension();
    if (!entry.is_regular_file() || suffix == ".chk" || suffix.starts_with(".json")) continue;
    const bool is_of_phone = path.parent_path().filename().string().starts_with("sensorlogger");
    paths.insert(is_of_phone ? path.parent_path() : path);
  }
  return paths;
}

class RealRecordings : public ::testing::TestWithParam<const char*> {};

TEST_P(RealRecordings, ImportAndReplayOrAreRefusedForTheirTrueReason) {
  AFIELD_NEEDS_REAL_DATA();
  const Shell shell;
  const std::set<std::filesystem::path> recordings = RecordingsIn(GetParam());
  ASSERT_FALSE(recordings.empty());
  for (const std::filesystem::path& path : recordings) {
    SCOPED_TRACE(path);
    const Treatment treatment = TreatmentOf(path.filename());
    const std::string import =
        Cat("afield import '", path.string(), "' --level empty --max-gap 20 -o a.mcap ");
    if (!treatment.refusal.empty()) {
      const Outcome refused = shell(import);
      EXPECT_EQ(refused.status, 2);
      EXPECT_THAT(refused.err, HasSubstr(treatment.refusal));
      if (treatment.remedy.empty()) continue;
    }
    const Outcome outcome = shell(Cat(import, treatment.remedy, " && afield replay a.mcap"));
    EXPECT_EQ(outcome.status, 0) << outcome.err;
  }
}

INSTANTIATE_TEST_SUITE_P(Data, RealRecordings,
                         ::testing::Values("gps_imu", "gpx", "imu", "mcap", "mocap_head", "nmea",
                                           "poses", "vr", "vrpn", "walks"),
                         [](const auto& instance) { return std::string(instance.param); });

Vec3 VectorAt(const Value& line, std::string_view key) {
  return ValueReader(line, "line")[key].Vector();
}
double NumberAt(const Value& line, std::string_view key) {
  return ValueReader(line, "line")[key].Number();
}

TEST(ImportCommand, UnityPlayerComesOutUnmirrored) {
  AFIELD_NEEDS_REAL_DATA();
  const Shell shell;
  ASSERT_EQ(shell("head -n 2000 $DATA/vr/beatsaber_1.csv > a.csv && afield import a.csv --axes "
                  "unity --level empty -o a.mcap")
                .status,
            0);
  const auto poses = [&shell](std::string_view role) {
    return shell(Cat("afield export a.mcap poses --role ", role, " | awk 'NR % 20 == 0'")).Lines();
  };
  const std::vector<Value> heads = poses("head");
  const std::vector<Value> lefts = poses("hand");
  const std::vector<Value> rights = poses("gun");
  ASSERT_GT(heads.size(), 100U);
  // The player crosses their hands now and then, but mostly the left one is on the left.
  double leftward_m = 0;
  for (size_t i = 0; i < heads.size(); ++i) {
    const Quat facing = ValueReader(heads[i], "head")["quat_xyzw"].Rotation();
    EXPECT_NEAR(VectorAt(heads[i], "position_m").z, 1.8, 0.1);
    EXPECT_GT((facing * kUp).z, 0.8);
    leftward_m += Dot(VectorAt(lefts.at(i), "position_m") - VectorAt(rights.at(i), "position_m"),
                      facing * kLeft);
  }
  EXPECT_GT(leftward_m / static_cast<double>(heads.size()), 0.1);
}

TEST(ImportCommand, ImuOnGpsTimeLinesUpWithNmea) {
  AFIELD_NEEDS_REAL_DATA();
  const Shell shell;
  const std::string import =
      Cat("head -n 6000 $DATA/gps_imu/rtk_walk/imu_1730_sf.csv > imu.csv && afield import "
          "$DATA/gps_imu/rtk_walk/gnss_1730.ubx imu.csv --level empty -o a.mcap ",
          kRtkImuColumns);
  ASSERT_EQ(shell(import + " --timescale gps").status, 0);
  const std::vector<Value> samples = shell("afield export a.mcap samples").Lines();
  const auto first = [&samples](std::string_view kind) {
    return NumberAt(
        *std::find_if(samples.begin(), samples.end(),
                      [kind](const Value& sample) { return At(sample, "kind") == Value(kind); }),
        "t_s");
  };
  // The first fix is at 17:30:21.75 UTC, and the first IMU row at 17:30:40.961 GPS time.
  EXPECT_EQ(first("fix"), 0);
  EXPECT_NEAR(first("imu"), 40.961 - 18 - 21.75, 1e-9);
}

TEST(ImportCommand, PhoneThatIsCarriedOnAWalkFacesItsCourse) {
  AFIELD_NEEDS_REAL_DATA();
  const Shell shell;
  ASSERT_EQ(
      shell("afield import $DATA/gps_imu/sensorlogger_galaxy_a5 --level empty -o a.mcap").status,
      0);
  const std::vector<Value> poses =
      shell("afield export a.mcap poses --role head | awk 'NR % 600 == 0'").Lines();
  // The IMU's files cover 210 s to 390 s.
  std::vector<double> errors_deg;
  for (size_t i = 45; i < 76; ++i) {
    const Vec3 step_m = Horizontal(VectorAt(poses.at(i + 1), "position_m") -
                                   VectorAt(poses.at(i - 1), "position_m"));
    const Quat facing = ValueReader(poses[i], "head")["quat_xyzw"].Rotation();
    if (Length(step_m) > 5)
      errors_deg.push_back(Degrees(AngleBetween(step_m, Horizontal(facing * kForward))));
  }
  ASSERT_GT(errors_deg.size(), 10U);
  std::ranges::sort(errors_deg);
  EXPECT_LT(errors_deg[errors_deg.size() / 2], 25);
}

TEST(ImportCommand, ListsFormatsAndProducersAndOtherwiseNeedsFiles) {
  const Shell shell;
  const std::string list = shell("afield import --list").out;
  for (const char* name : {"nmea", "phyphox", "OptiTrack"}) EXPECT_THAT(list, HasSubstr(name));
  EXPECT_THAT(shell("afield import -o a.mcap").err, HasSubstr("FILE is required"));
  EXPECT_THAT(shell("afield import a.csv").err, HasSubstr("--output is required"));
}

TEST(ImportCommand, NamesARigEntryThatDoesNothing) {
  const Shell shell;
  shell.folder.Write("a.csv", "t,x,y,z\n0,0,0,1.7\n");
  shell.folder.Write("rig.json", R"({"afield_rig": 1, "streams": {"b.csv": {"scale": 2}}})");
  EXPECT_THAT(shell("afield import a.csv --level empty --rig rig.json -o a.mcap").err,
              HasSubstr("the rig's entry \"b.csv\" does nothing"));
  EXPECT_EQ(shell("afield import a.csv --level empty --rig backpack -o a.mcap").err, "");
}

TEST(ExportCommand, EachFormatReadsBack) {
  AFIELD_NEEDS_REAL_DATA();
  const Shell shell;
  const std::pair<const char*, const char*> cases[] = {{"mocap_head/walk_cmu_02_01.txt", "tum"},
                                                       {"mocap_head/walk_cmu_02_01.txt", "csv"},
                                                       {"nmea/hemi.log", "csv"},
                                                       {"nmea/ublox-8.log", "gpx"},
                                                       {"vrpn/moving-client.vrpn", "jsonl"}};
  for (const auto& [recording, format] : cases) {
    const Outcome outcome =
        shell(Cat("afield import $DATA/", recording,
                  " --level empty -o a.mcap && "
                  "afield export a.mcap samples --format ",
                  format,
                  " -o first && afield import first --level empty --force -o b.mcap && "
                  "afield export b.mcap samples --format ",
                  format, " -o second && test -s first && cmp first second"));
    EXPECT_EQ(outcome.status, 0) << recording << " as " << format << ": " << outcome.out
                                 << outcome.err;
  }
}

TEST(ExportCommand, TrackedPosesReadBackInEveryFormat) {
  const Shell shell;
  shell.folder.Write("a.csv", "t,lat,lon\n0,10,20\n1,10.00001,20\n");
  ASSERT_EQ(shell("afield import a.csv --level empty -o a.mcap").status, 0);
  for (const char* format : {"jsonl", "csv", "tum", "gpx"}) {
    const Outcome outcome =
        shell(Cat("afield export a.mcap poses --role head --format ", format,
                  " > poses && afield import poses --level empty --force -o b.mcap --json"));
    ASSERT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(At(outcome.Json(), "files/0/streams/0/samples"), Value(121)) << format;
  }
}

}  // namespace
}  // namespace afield
