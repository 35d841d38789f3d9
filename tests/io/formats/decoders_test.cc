// The smaller decoders, and what all decoders promise.
#include <functional>
#include <map>

#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "afield/random.h"
#include "io/base/json.h"
#include "io/base/text_encoding.h"
#include "io/formats/gnss/gpsd_decoder.h"
#include "io/formats/gnss/gpx_decoder.h"
#include "io/formats/gnss/nmea_decoder.h"
#include "io/formats/jsonl_decoder.h"
#include "io/formats/numbers.h"
#include "io/formats/table/table_decoder.h"
#include "io/formats/trackers/vrpn_decoder.h"
#include "tests/io/formats/decoding.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

TEST(Numbers, ScalingIsExactAndRefusesWhatOverflows) {
  EXPECT_EQ(ParseScaled("-1.5e-9", 9), -2);
  EXPECT_EQ(ParseScaled("4e-11", 9), 0);
  EXPECT_EQ(ParseScaled("9223372036.854775807", 9), INT64_MAX);
  EXPECT_EQ(ParseScaled("9223372036.854775808", 9), std::nullopt);
  EXPECT_EQ(ParseScaled("nan", 9), std::nullopt);
}

TEST(Calendar, GpsTimeIsAheadByTheLeapSecondsOfItsDay) {
  const auto lead_s = [](double unix_s) {
    return unix_s - UtcFromGps(Time{} + Seconds(unix_s)).seconds();
  };
  EXPECT_EQ(lead_s(1'750'000'000), 18);  // 2025
  EXPECT_EQ(lead_s(1'400'000'000), 16);  // 2014
  EXPECT_EQ(lead_s(1'000'000'000), 13);  // 2001
  EXPECT_EQ(lead_s(100), 0);
}

TEST(Calendar, FormatsAnyTimeAndRefusesDaysThatDoNotExist) {
  EXPECT_EQ(FormatUtc({-1}), "1969-12-31T23:59:59.999999999Z");
  EXPECT_EQ(FormatUtc({951'782'400'000'001'000}), "2000-02-29T00:00:00.000001Z");
  EXPECT_FALSE(ParseTimestamp("2100-02-29T00:00:00Z"));
  EXPECT_FALSE(ParseTimestamp("2024-01-01T25:00:00Z"));
}

TEST(Utf8Stream, JoinsCharactersThatPiecesSplit) {
  const std::string wide("\xFE\xFF\x00\xB5\xD8\x3D\xDE\x00\x00x", 10);
  Utf8Stream stream(wide);
  std::string text;
  for (const char& c : wide) text += stream.Convert({&c, 1});
  EXPECT_EQ(text, "\u00B5\U0001F600x");
}

constexpr std::string_view kGpsdReports = R"({"class":"VERSION","release":"3.22"}
{"class":"TPV","mode":1,"time":"2024-01-01T00:00:00.000Z"}
{"class":"TPV","mode":2,"time":"2024-01-01T00:00:01.000Z","lat":10,"lon":20,"epx":4,"epy":4}
{"class":"SKY","hdop":0.9,"uSat":7}
2024-01-01 00:00:01: {"class":"TPV","mode":3,"status":2,"time":"2024-01-01T00:00:01.000Z","lat":10,"lon":20,"alt":50,"geoidSep":10}
{"class":"TPV","mode":3,"time":"2024-01-01T00:00:02.0
)";

TEST(Gpsd, ReportsOfOneEpochAreOneFix) {
  const Decoded log = Decode(MakeGpsdDecoder("log"), kGpsdReports);
  EXPECT_THAT(log.All<GnssFix>(), ElementsAre(GnssFix{.kind = FixKind::kNone},
                                              GnssFix{.kind = FixKind::kDifferential,
                                                      .lat_deg = 10,
                                                      .lon_deg = 20,
                                                      .height_m = 60,
                                                      .horizontal_sigma_m = 2,
                                                      .hdop = 0.9,
                                                      .satellites = 7,
                                                      .utc_ns = 1'704'067'201'000'000'000}));
  EXPECT_THAT(log.report.first_skips, ElementsAre(HasSubstr("log:6: ")));
}

TEST(Gpsd, ErrorInThePlaneStandsInForThoseAlongItsAxes) {
  const auto sigma_m = [](const std::string& errors) {
    const std::string report = R"({"class":"TPV","mode":2,"lat":10,"lon":20,)" + errors + "}";
    return Decode(MakeGpsdDecoder("log"), report)
        .All<GnssFix>()
        .at(0)
        .horizontal_sigma_m.value_or(0);
  };
  EXPECT_DOUBLE_EQ(sigma_m(R"("eph":5)"), sigma_m(R"("epx":3,"epy":4)"));
  EXPECT_DOUBLE_EQ(sigma_m(R"("eph":50,"epx":4,"epy":4)"), 2);
}

TEST(Gpsd, HeightNeedsOnlyTheNewerMembers) {
  const Decoded log =
      Decode(MakeGpsdDecoder("log"),
             R"({"class":"TPV","mode":3,"lat":10.0,"lon":20.0,"altHAE":60.0,"altMSL":50.0})");
  EXPECT_THAT(log.All<GnssFix>(),
              ElementsAre(GnssFix{.lat_deg = 10, .lon_deg = 20, .height_m = 60}));
}

constexpr std::string_view kGpxTrack = R"(
<?xml version="1.0" encoding="windows-1252"?>
<g:gpx xmlns:g="http://www.topografix.com/GPX/1/1">
<g:wpt lat="1" lon="1"><g:time>2020-01-01T00:00:00Z</g:time><g:name>Caf)"
                                       "\xE9"
                                       R"(</g:name></g:wpt>
<g:trk><g:trkseg>
<!-- <trkpt lat="2" lon="2"/> -->
<g:trkpt lon='-20.5' lat='10.25'><g:ele> 50 </g:ele><g:geoidheight>10</g:geoidheight>
  <g:time><![CDATA[2024-01-01T01:00:01+01:00]]></g:time></g:trkpt>
<g:trkpt lat="91" lon="0"/>
</g:trkseg></g:trk></g:gpx>)";

TEST(Gpx, OnlyTrackPointsAreFixes) {
  const Decoded gpx = Decode(MakeGpxDecoder("a.gpx"), kGpxTrack);
  EXPECT_THAT(gpx.All<GnssFix>(), ElementsAre(GnssFix{.lat_deg = 10.25,
                                                      .lon_deg = -20.5,
                                                      .height_m = 60,
                                                      .utc_ns = 1'704'067'201'000'000'000}));
  EXPECT_THAT(gpx.report.first_skips, ElementsAre(HasSubstr("a.gpx:9: ")));
  EXPECT_THAT(gpx.report.warnings, IsEmpty());
}

TEST(Gpx, FileCutShortKeepsItsPointsAndBrokenOneIsRefused) {
  const Decoded cut = Decode(MakeGpxDecoder("a.gpx"), kGpxTrack.substr(0, kGpxTrack.find("91")));
  EXPECT_THAT(cut.readings, SizeIs(1));
  EXPECT_THAT(cut.report.warnings, ElementsAre(HasSubstr("cut short")));
  EXPECT_THAT(Decode(MakeGpxDecoder("a.gpx"), "<gpx>\n<trk></gpx>").status,
              FailsWith("a.gpx:2: the XML is broken"));
}

constexpr std::string_view kJsonLines =
    R"({"t_s":0.5,"role":"player2/gun","kind":"button","pressed":true,"mine":1}
{"tick":3,"t_s":1,"position_m":[1,2,3],"quat_xyzw":[0,0,0,1],"quality":"measured"}
{"t_s":2,"kind":"pose","position_m":[1,2]}
{"t_s":3,"kind":"wish"}
)";

TEST(Jsonl, EachLineStandsAlone) {
  const Decoded lines = Decode(MakeJsonlDecoder("a"), kJsonLines);
  EXPECT_THAT(lines.readings,
              ElementsAre(Reading{0, Time{500'000'000}, ButtonEdge{0, true}},
                          Reading{1, Time{1'000'000'000}, PoseSample{{1, 2, 3}, Quat{}}}));
  EXPECT_EQ(lines.report.channels.at(0).role, (Role{2, "gun"}));
  EXPECT_THAT(lines.report.first_skips, ElementsAre("a:3: \"position_m\" is not [x, y, z]",
                                                    "a:4: \"wish\" is no kind of sample"));
}

// Names sender 7 "W" and type 9 "vrpn_Button Change", and presses button 2 at 5.000001 s.
std::string VrpnStream() {
  return std::string("vrpn: ver. 07.38  0\0\0\0\0\0", 24) +
         absl::HexStringToBytes(
             "0000001e000000000000000000000007ffffffff000000000000000257000000"
             "0000002f000000000000000000000009fffffffe0000000000000013") +
         std::string("vrpn_Button Change\0?", 20) +
         absl::HexStringToBytes("0000002000000005000000010000000700000009000000000000000200000001");
}

TEST(Vrpn, IdsMeanWhatTheDescriptionsSay) {
  const Decoded stream = Decode(MakeVrpnDecoder("v"), VrpnStream());
  EXPECT_THAT(stream.readings, ElementsAre(Reading{0, Time{5'000'001'000}, ButtonEdge{2, true}}));
  EXPECT_EQ(stream.report.channels.at(0).device, "W");
}

TEST(Vrpn, ImpossibleLengthEndsTheConnection) {
  EXPECT_THAT(Decode(MakeVrpnDecoder("v"), VrpnStream() + std::string(24, '\0')).status,
              FailsWith("v: byte 136: a message has an impossible length"));
}

// The poses, button changes and analog reports that VRPN's own library decoded.
std::vector<std::pair<std::string, Payload>> DecodedByVrpn(const std::string& path) {
  std::vector<std::pair<std::string, Payload>> reports;
  std::set<std::pair<std::string, uint32_t>> held;
  const std::vector<std::string> lines = absl::StrSplit(ContentsOf(path), '\n', absl::SkipEmpty());
  for (const std::string& line : lines) {
    const Value value = ParseJson(line, path).value();
    const ValueReader report(value, path);
    const std::string kind = report["kind"].Text();
    const std::string device = report["device"].Text();
    if (kind == "pose") {
      const int64_t sensor = report["sensor"].Integer();
      const std::vector<double> q = report["quat_xyzw"].Numbers();
      reports.emplace_back(sensor == 0 ? device : device + "/" + std::to_string(sensor),
                           PoseSample{report["pos"].Vector(), Quat{q[0], q[1], q[2], q[3]}});
    } else if (kind == "analog") {
      reports.emplace_back(device, AxesSample{report["channels"].Numbers()});
    } else if (kind == "button_states") {
      const std::vector<double> states = report["states"].Numbers();
      for (uint32_t button = 0; button < states.size(); ++button) {
        const bool is_news = states[button] != 0 && held.insert({device, button}).second;
        if (is_news) reports.emplace_back(device, ButtonEdge{button, true});
      }
    } else if (kind == "button") {
      reports.emplace_back(device, ButtonEdge{static_cast<uint32_t>(report["button"].Integer()),
                                              report["state"].Integer() != 0});
      const ButtonEdge& edge = std::get<ButtonEdge>(reports.back().second);
      held.erase({device, edge.button});
      if (edge.pressed) held.insert({device, edge.button});
    }
  }
  return reports;
}

TEST(Vrpn, CapturesDecodeExactlyAsVrpnDecodedThem) {
  AFIELD_NEEDS_REAL_DATA();
  const std::map<std::string, std::string> decodings = {
      {"moving-client.vrpn", "moving-tcp-stream.jsonl"},
      {"moving-server.vrpn", "moving-server.jsonl"},
      {"moving-tcp-stream.bin", "moving-tcp-stream.jsonl"},
      {"vrpn-tcp-stream.bin", "vrpn-tcp-stream.jsonl"}};
  for (const auto& [capture, decoding] : decodings) {
    const Decoded decoded =
        Decode(MakeVrpnDecoder(capture), ContentsOf(RealData("vrpn/" + capture)), 1000);
    std::vector<std::pair<std::string, Payload>> ours;
    for (const Reading& reading : decoded.readings) {
      ours.emplace_back(decoded.report.channels[reading.channel].device, reading.payload);
    }
    const auto theirs = DecodedByVrpn(RealData("vrpn/" + decoding));
    EXPECT_GT(ours.size(), 100U);
    EXPECT_TRUE(ours == theirs) << capture << ": " << ours.size() << " against " << theirs.size();
  }
}

struct Specimen {
  std::function<std::unique_ptr<Decoder>()> make;
  std::string bytes;
};

std::vector<Specimen> Specimens() {
  return {{[] { return MakeNmeaDecoder("a"); },
           "# log\r\n" + Gga("235959") + Rmc("235959", "010124") + Gga("000000")},
          {[] { return MakeTableDecoder("a"); },
           "Title\r\nt;x;y;z;lat;\"left_qx\"\r\n0,5;1;2;3;4;5\r\n1;1;2;3;4;5\r\n"},
          {[] { return MakeTableDecoder("a"); },
           "# t x y z qx qy qz qw (m)\n0 1 2 3 0 0 0 1\n1e0 1 2 3 0 0 0 1\n"},
          {[] { return MakeGpsdDecoder("a"); }, std::string(kGpsdReports)},
          {[] { return MakeGpxDecoder("a"); }, std::string(kGpxTrack)},
          {[] { return MakeJsonlDecoder("a"); }, std::string(kJsonLines)},
          {[] { return MakeVrpnDecoder("a"); }, VrpnStream()}};
}

// Damaged too, since that is where a decoder's state is most likely to go wrong.
TEST(Decoders, GiveTheSameHoweverTheBytesAreCut) {
  Random random(1, "damage");
  const auto below = [&random](size_t limit) { return static_cast<size_t>(random.Bits() % limit); };
  for (const Specimen& specimen : Specimens()) {
    EXPECT_THAT(Decode(specimen.make(), specimen.bytes).readings, ::testing::Not(IsEmpty()))
        << specimen.bytes;
    for (int round = 0; round < 150; ++round) {
      std::string bytes = specimen.bytes;
      for (int damage = 0; damage < round % 4; ++damage) {
        const size_t from = below(bytes.size());
        const std::string piece = bytes.substr(from, below(4));
        const size_t to = below(bytes.size());
        bytes.replace(to, below(3), piece);
      }
      const Decoded whole = Decode(specimen.make(), bytes);
      const Decoded pieces = Decode(specimen.make(), bytes, 1 + below(7));
      ASSERT_EQ(whole.readings, pieces.readings) << bytes;
      ASSERT_EQ(whole.report.first_skips, pieces.report.first_skips) << bytes;
    }
  }
}

}  // namespace
}  // namespace afield
