// Real receivers' logs, against what gpsd made of them.
#include <cmath>
#include <map>

#include "absl/strings/str_split.h"
#include "io/base/json.h"
#include "io/formats/calendar.h"
#include "tests/io/formats/decoding.h"
#include "tests/io/import/importing.h"
#include "tests/support/files.h"

namespace afield {
namespace {

struct GpsdPosition {
  double lat_deg = 0;
  double lon_deg = 0;
  std::string utc{};  // Empty until gpsd has seen a date.
};

// The hhmmss.sss of a sentence that gives a position, or empty.
std::string EpochOfSentence(const std::string& line) {
  const std::vector<std::string> fields = absl::StrSplit(line, ',');
  const std::string type = fields[0].size() == 6 ? fields[0].substr(3) : "";
  const size_t field = type == "GLL" ? 5 : 1;
  if ((type != "GGA" && type != "RMC" && type != "GLL" && type != "GNS") ||
      field >= fields.size() || fields[field].empty()) {
    return "";
  }
  return (fields[field] + (fields[field].size() == 6 ? ".000" : "000")).substr(0, 10);
}

std::string EpochOfUtc(const std::string& utc) {
  return utc.substr(11, 2) + utc.substr(14, 2) + utc.substr(17, 6);
}

// gpsd echoes each sentence that it accepts, and reports an epoch again whenever it learns more.
// An epoch is that of the last sentence, since the first reports have no time.
std::map<std::string, std::vector<GpsdPosition>> PositionsByEpoch(const std::string& path) {
  std::map<std::string, std::vector<GpsdPosition>> epochs;
  std::string epoch;
  const std::vector<std::string> lines = absl::StrSplit(ContentsOf(path), '\n');
  for (const std::string& line : lines) {
    if (line.starts_with('$') && !EpochOfSentence(line).empty()) epoch = EpochOfSentence(line);
    if (!line.starts_with(R"({"class":"TPV")")) continue;
    const Value value = ParseJson(line, path).value();
    const ValueReader report(value, path);
    if (report["mode"].Integer() < 2 || !report["lat"].present()) continue;
    GpsdPosition position{report["lat"].Number(), report["lon"].Number()};
    position.utc = report["time"].TextOr("");
    epochs[epoch].push_back(position);
  }
  return epochs;
}

struct Differences {
  std::vector<std::string> only_ours{};
  std::vector<std::string> only_gpsds{};
  std::string refusal{};
  std::string gpsds_date{};
};

const std::map<std::string, Differences>& DeliberateDifferences() {
  static const std::map<std::string, Differences> kDifferences = {
      // gpsd reports when the sentence that it has learnt to expect last comes. It misses the epoch
      // in which it is still learning, and any that lack that sentence. In the Garmin's log that is
      // a GLL, stamped a second after the RMC and GGA.
      {"ac12_binary.log", {{"183530.000"}}},
      {"rst39.log",
       {.only_ours = {"204132.100"},
        // It also moves the date on by 1,024 weeks, though nothing in the log shows a rollover.
        .gpsds_date = "2033-10-05"}},
      {"ait250.log", {{"194940.000"}}},
      {"gp-320fw-2019-04-06-overflow.log", {{"235726.020"}}},
      {"garmin48.log",
       {{"225310.000", "225312.000", "225314.000", "225316.000", "225318.000", "225334.000"}}},
      // These GGAs have a quality of 1 and count no satellites. gpsd goes by the count, which
      // receivers keep in many ways, and we by the quality.
      {"hemi.log",
       {{"194050.000", "194050.500", "194051.000", "194051.500", "194052.000", "194052.500",
         "194053.000", "194053.500", "194054.000", "194054.500", "194055.000", "194055.500",
         "194056.000", "194056.500", "194057.000"}}},
      // This GGA has a position and a quality of 0, and its RMC is void. gpsd reports the position,
      // and then takes it back.
      {"mtk-3301.log", {.only_gpsds = {"081434.590"}}},
      // Neither finds a fix.
      {"ublox-lea-5q.log", {.refusal = "no valid fix: the receiver reported no position"}},
      // The receiver is simulating. Its RMC and GLL say "void", and gpsd believes its GGA in
      // between.
      {"garmin-geko201.log", {.refusal = "no valid fix: the receiver was in simulator mode"}},
  };
  return kDifferences;
}

void ExpectAgreement(const GnssFix& fix, const std::vector<GpsdPosition>& reports,
                     const Differences& expected) {
  EXPECT_TRUE(std::any_of(reports.begin(), reports.end(), [&fix](const GpsdPosition& report) {
    return std::abs(report.lat_deg - fix.lat_deg) <= 1e-7 &&
           std::abs(report.lon_deg - fix.lon_deg) <= 1e-7;
  }));
  if (!reports.back().utc.empty()) {
    EXPECT_EQ(expected.gpsds_date.empty() ? UtcOf(fix).substr(0, 10) : expected.gpsds_date,
              reports.back().utc.substr(0, 10));
  }
}

TEST(ReceiverLogs, EachValidEpochIsOneFixWhereGpsdPutsIt) {
  AFIELD_NEEDS_REAL_DATA();
  const std::vector<std::string> logs = FilesIn(RealData("nmea"), ".log");
  ASSERT_FALSE(logs.empty());
  for (const std::string& log : logs) {
    SCOPED_TRACE(log);
    const auto listed = DeliberateDifferences().find(log.substr(log.rfind('/') + 1));
    const Differences expected =
        listed != DeliberateDifferences().end() ? listed->second : Differences{};
    const Imported import = ImportAll({{log}});
    if (!expected.refusal.empty()) {
      EXPECT_THAT(import.status, FailsWith(expected.refusal));
      continue;
    }
    ASSERT_THAT(import.status, IsOk());
    std::map<std::string, std::vector<GpsdPosition>> epochs = PositionsByEpoch(log + ".chk");
    Differences found;
    for (const GnssFix& fix : import.All<GnssFix>()) {
      SCOPED_TRACE(UtcOf(fix));
      ASSERT_TRUE(fix.utc_ns);
      const auto epoch = epochs.extract(EpochOfUtc(UtcOf(fix)));
      if (epoch) {
        ExpectAgreement(fix, epoch.mapped(), expected);
      } else {
        found.only_ours.push_back(EpochOfUtc(UtcOf(fix)));
      }
    }
    for (const auto& [epoch, reports] : epochs) found.only_gpsds.push_back(epoch);
    EXPECT_EQ(found.only_ours, expected.only_ours);
    EXPECT_EQ(found.only_gpsds, expected.only_gpsds);
  }
}

TEST(ReceiverLogs, GpsdsReportsGiveTheFixesOfTheLogItself) {
  AFIELD_NEEDS_REAL_DATA();
  const std::vector<GnssFix> direct = ImportAll({{RealData("nmea/ublox-8.log")}}).All<GnssFix>();
  const std::vector<GnssFix> reported =
      ImportAll({.files = {RealData("nmea/ublox-8.log.chk")}, .format = "gpsd"}).All<GnssFix>();
  ASSERT_EQ(reported.size(), direct.size());
  for (size_t i = 0; i < direct.size(); ++i) {
    EXPECT_EQ(reported[i].utc_ns, direct[i].utc_ns);
    EXPECT_NEAR(reported[i].lat_deg, direct[i].lat_deg, 1e-7);
    EXPECT_NEAR(reported[i].height_m.value_or(0), direct[i].height_m.value_or(1), 1e-3);
  }
}

}  // namespace
}  // namespace afield
