#include <gmock/gmock.h>

#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "io/formats/gnss/fit_decoder.h"
#include "io/formats/gnss/ubx_decoder.h"
#include "io/formats/measurements.h"
#include "tests/io/formats/binary_logs.h"
#include "tests/io/formats/decoding.h"
#include "tests/io/import/importing.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::Field;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Optional;
using ::testing::SizeIs;

Imported ImportLog(const std::string& bytes) {
  const ScratchFolder folder;
  return ImportAll({{folder.Write("log", bytes)}});
}

std::vector<GnssFix> FixesIn(const std::string& bytes, const std::string& format) {
  const Imported log = ImportLog(bytes);
  EXPECT_THAT(log.status, IsOk());
  EXPECT_THAT(log.files, ElementsAre(Field(&ImportedFile::format, format)));
  return log.All<GnssFix>();
}

// To a centimetre.
auto IsFixAt(double lat_deg, double lon_deg, double height_m, int64_t utc_ns) {
  return AllOf(Field("lat_deg", &GnssFix::lat_deg, DoubleNear(lat_deg, 1e-7)),
               Field("lon_deg", &GnssFix::lon_deg, DoubleNear(lon_deg, 1e-7)),
               Field("height_m", &GnssFix::height_m, Optional(DoubleNear(height_m, 0.01))),
               Field("utc_ns", &GnssFix::utc_ns, utc_ns));
}

TEST(CheckedFix, TellsNoFixFromUnknownsAndFromDamage) {
  const GnssFix none{.kind = FixKind::kNone};
  EXPECT_EQ(CheckedFix({.height_m = 5}), none);
  EXPECT_EQ(CheckedFix({FixKind::kNone, 10, 20}), none);
  EXPECT_EQ(CheckedFix({.lat_deg = std::nan(""), .lon_deg = 20}), none);
  EXPECT_EQ(CheckedFix({.lat_deg = 10, .horizontal_sigma_m = -1}), none);
  EXPECT_EQ(CheckedFix({.lat_deg = 10, .height_m = 0, .vertical_sigma_m = -1, .speed_mps = -1}),
            GnssFix{.lat_deg = 10});
  EXPECT_EQ(CheckedFix({.lat_deg = 91}), std::nullopt);
}

TEST(NoFix, ZeroZeroIsNoPlaceInAnyFormat) {
  std::string gpx = "<gpx>";
  std::string gpsd;
  std::string jsonl;
  std::string rtklib = "% UTC latitude(deg) longitude(deg) height(m) Q ns sdn(m)\n";
  for (const int second : {0, 1, 2}) {
    const int degrees = second == 1 ? 0 : 10;
    const std::string time = Cat("2024-03-01T12:00:0", second, "Z");
    gpx += Cat("<trkpt lat='", degrees, "' lon='0'><time>", time, "</time></trkpt>");
    gpsd +=
        Cat(R"({"class":"TPV","mode":3,"lon":0,"lat":)", degrees, R"(,"time":")", time, "\"}\n");
    jsonl += Cat(R"({"kind":"fix","lon_deg":0,"lat_deg":)", degrees, R"(,"t_s":)", second, "}\n");
    rtklib += Cat("2024/03/01 12:00:0", second, " ", degrees, " 0 0 5 9 1\n");
  }
  for (const std::string& text : {gpx + "</gpx>", gpsd, jsonl, rtklib}) {
    const Imported log = ImportLog(text);
    EXPECT_THAT(log.TimesS(), ElementsAre(0, 2)) << text;
    EXPECT_THAT(log.All<GnssFix>(), Each(Field(&GnssFix::lat_deg, 10)));
  }
}

TEST(SimulatedFix, IsToldApart) {
  for (const std::string& text :
       {Gga("120000", "8"),
        Sentence("GPRMC,120000,A,1000.0,N,02000.0,E,0,,010324,,,S") + Gga("120000"),
        std::string(R"({"class":"TPV","mode":3,"status":8,"lat":10,"lon":20})")}) {
    EXPECT_THAT(ImportLog(text).All<GnssFix>(),
                ElementsAre(Field(&GnssFix::kind, FixKind::kSimulated)))
        << text;
  }
}

TEST(NmeaHeading, EachHasItsOwnTimeBetweenTheFixes) {
  std::string text;
  for (int i = 0; i < 55; ++i) {
    if (i % 10 == 0) text += Gga(Cat("12000", i / 10));
    text += Sentence(Cat("HEHDT,", 3 * i, ".0,T"));
  }
  int i = 0;
  for (const Sample& sample : ImportLog(text).samples) {
    const auto* heading = std::get_if<OrientationSample>(&sample.payload);
    if (heading == nullptr) continue;
    EXPECT_EQ(sample.arrival.ns, i * int64_t{100'000'000});
    const double from_north = Radians(3 * i++);
    EXPECT_THAT(heading->orientation * kForward,
                IsNear(Vec3{std::sin(from_north), std::cos(from_north), 0}, 1e-9));
  }
  EXPECT_EQ(i, 55);
}

TEST(NmeaHeading, ThsCountsUnlessItIsVoidOrARepeat) {
  const Imported log =
      ImportLog(Gga("120000") + Sentence("GNTHS,90.0,A") + Sentence("GNHDT,90.0,T") +
                Gga("120001") + Sentence("GNTHS,0.0,V"));
  ASSERT_THAT(log.All<OrientationSample>(), SizeIs(1));
  EXPECT_THAT(log.All<OrientationSample>()[0].orientation * kForward, IsNear(Vec3{1, 0, 0}, 1e-9));
}

std::string Tpv(int second, const std::string& more = "") {
  return absl::StrFormat(
      R"({"class":"TPV","mode":3,"time":"2024-03-01T12:00:%02dZ","lat":10,"lon":%d%s})"
      "\n",
      second, second, more);
}

TEST(GpsdLog, AReportThatLagsIsNoStepOfTheClock) {
  std::string text;
  for (int second = 1; second <= 20; ++second) text += Tpv(second) + Tpv(second - 1) + Tpv(second);
  const Imported log = ImportLog(text);
  ASSERT_THAT(log.samples, SizeIs(21));
  for (const Sample& sample : log.samples) {
    EXPECT_EQ(std::get<GnssFix>(sample.payload).lon_deg, sample.arrival.seconds());
  }
  EXPECT_THAT(log.warnings, IsEmpty());
}

TEST(GpsdLog, TheReceiversOwnErrorWinsOverGpsdsGuess) {
  EXPECT_THAT(FixesIn(Tpv(1, R"(,"eph":1.5,"epx":11,"epy":13)") + Tpv(2, R"(,"eph":1.5)"), "gpsd"),
              Each(Field(&GnssFix::horizontal_sigma_m, 1.5)));
}

TEST(UbxLog, PvtIsAFixAmongSentencesAndDamage) {
  std::string damaged = NavPvt(3);
  damaged[40] ^= 1;
  const std::string log = Sentence("GNTXT,01,01,02,hello") + NavPvt(0) + NavPvt(1, 3, 0) +
                          NavPvt(2, 3, 0x83) + damaged + NavPvt(4).substr(0, 30) + NavPvt(5, 1);
  const std::vector<GnssFix> fixes = FixesIn(log, "ubx");
  ASSERT_THAT(fixes, SizeIs(3));
  EXPECT_EQ(
      fixes[0],
      (GnssFix{FixKind::kAutonomous, 10, 20, 60, 1.5, 2.5, {}, 12, 1.4, Radians(90), kNoonNs}));
  EXPECT_THAT(fixes[1], IsFixAt(10.000025, 20, 60, kNoonNs + 2'000'000'000));
  EXPECT_EQ(fixes[1].kind, FixKind::kRtkFixed);
  EXPECT_EQ(fixes[2].kind, FixKind::kDeadReckoning);
  const Decoded by_byte = Decode(MakeUbxDecoder("a"), log, 1);
  EXPECT_EQ(by_byte.readings, Decode(MakeUbxDecoder("a"), log).readings);
  EXPECT_EQ(by_byte.report.skipped, 2);
}

TEST(UbxLog, HighPrecisionAddsItsDigits) {
  const std::string fine = Ubx(1, 0x14,
                               LittleBytes(36).At(4, kNoonWeekMs, 200'000'000, 100'000'000, 60'000,
                                                  0, '\x31', '\xFF', '\5', '\0', 140, 200));
  for (const std::string& log : {fine + NavPvt(0), NavPvt(0) + fine}) {
    const GnssFix fix = FixesIn(log, "ubx").at(0);
    EXPECT_EQ(fix.lon_deg, 20.000000049);
    EXPECT_EQ(fix.lat_deg, 9.999999999);
    EXPECT_EQ(fix.height_m, 60.0005);
    EXPECT_EQ(fix.horizontal_sigma_m, 0.014);
  }
}

TEST(UbxLog, AnOldReceiversSolutionIsInEcefAndGpsTime) {
  // 100 m above the equator at 90 E, where west is +x.
  const GnssFix fix = FixesIn(Ubx(1, 6,
                                  LittleBytes(52).At(0, kNoonWeekMs, 0, int16_t{2303}, '\3', '\15',
                                                     0, 637'823'700, 0, 300, 140, 0, 0)),
                              "ubx")
                          .at(0);
  EXPECT_THAT(fix, IsFixAt(0, 90, 100, kNoonNs));
  EXPECT_THAT(fix.speed_mps, Optional(DoubleNear(1.4, 1e-9)));
  EXPECT_THAT(fix.course_rad, Optional(DoubleNear(Radians(270), 1e-9)));
}

TEST(UbxLog, ANoteThatQuotesGpsdDoesNotMakeItGpsds) {
  EXPECT_THAT(FixesIn("# {\"class\":\"VERSION\"}\n" + NavPvt(0), "ubx"), SizeIs(1));
}

TEST(UbxLog, RawMeasurementsAreSentToRtklib) {
  EXPECT_THAT(ImportLog(Ubx(2, 0x15, LittleBytes(16))).status, FailsWith("convbin"));
  EXPECT_THAT(ImportLog(NavPvt(0, 0, 0)).status, FailsWith("no valid fix"));
}

TEST(FitFile, RecordsAreFixesInEitherByteOrderAndWithShortTimes) {
  using std::string_literals::operator""s;
  // Local type 1 is big-endian, with no time, an altitude of 32 bits and a developer's byte.
  const std::string big = "\x61\0\1\0\x14\3\0\4\x85\1\4\x85\x4E\4\x86\1\0\1\0"s;
  // Noon is a multiple of 32 s, so the five bits of this time have wrapped from 30 to 33.
  const std::string short_time = "\xA1\x20\0\0\0\xC0\0\0\0\0\0\x0B\xB8?"s;
  const std::string file =
      Fit(FitRecordDefinition() + FitRecord(0) + FitRecord(30, INT32_MAX) + big + short_time) +
      Fit(FitRecordDefinition() + FitRecord(40));
  const std::vector<GnssFix> fixes = FixesIn(file, "fit");
  EXPECT_THAT(fixes, ElementsAre(IsFixAt(-45, 90, 50, kNoonNs),
                                 IsFixAt(45, -90, 100, kNoonNs + 33'000'000'000),
                                 IsFixAt(-45, 90, 50, kNoonNs + 40'000'000'000)));
  EXPECT_EQ(fixes.at(0).speed_mps, 1.4);
  EXPECT_EQ(Decode(MakeFitDecoder("a"), file, 1).readings,
            Decode(MakeFitDecoder("a"), file).readings);
}

TEST(FitFile, ACamerasRunningTimeIsDatedByItsCorrelation) {
  using std::string_literals::operator""s;
  const std::string clocks =
      "\x41\0\0\xA2\0\2\xFD\4\x86\1\4\x86"s + LittleBytes(9).At(0, '\1', 1'078'228'800, 70).bytes();
  EXPECT_THAT(FixesIn(Fit(clocks + FitRecordDefinition() + FitRecord(72 - 1'078'228'800)), "fit"),
              ElementsAre(IsFixAt(-45, 90, 50, kNoonNs + 2'000'000'000)));
}

TEST(FitFile, OneCutShortIsUsedAndADamagedOneRefused) {
  std::string file = Fit(FitRecordDefinition() + FitRecord(0) + FitRecord(1));
  const Imported cut = ImportLog(file.substr(0, file.size() - 5));
  EXPECT_THAT(cut.samples, SizeIs(1));
  EXPECT_THAT(cut.warnings, ElementsAre(HasSubstr("cut short")));
  EXPECT_THAT(ImportLog(Fit(FitRecordDefinition() + FitRecord(0) + "\x41\1\1\1\1\x7F" +
                            std::string(300, '\1')))
                  .status,
              FailsWith("is damaged"));
  file[40] ^= 1;
  EXPECT_THAT(ImportLog(file).status, FailsWith("its CRC is wrong"));
  EXPECT_THAT(ImportLog(Fit(FitRecordDefinition() + FitRecord(0, INT32_MAX))).status,
              FailsWith("GPS on"));
}

TEST(TcxFile, PointsWithAPositionAreFixes) {
  const Imported log = ImportLog(R"(<TrainingCenterDatabase><Track>
    <Trackpoint><Time>2024-03-01T11:59:59Z</Time><AltitudeMeters>9</AltitudeMeters></Trackpoint>
    <Trackpoint><Time>2024-03-01T13:00:00+01:00</Time><Position><LatitudeDegrees>10.5</LatitudeDegrees>
    <LongitudeDegrees>-20</LongitudeDegrees></Position><AltitudeMeters>50</AltitudeMeters>
    <Extensions><ns3:TPX><ns3:Speed>1.4</ns3:Speed></ns3:TPX></Extensions></Trackpoint>
    </Track></TrainingCenterDatabase>)");
  EXPECT_THAT(
      log.All<GnssFix>(),
      ElementsAre(GnssFix{
          .lat_deg = 10.5, .lon_deg = -20, .height_m = 50, .speed_mps = 1.4, .utc_ns = kNoonNs}));
  EXPECT_THAT(log.warnings, IsEmpty());
}

// Each is half a degree south of the equator at 90 E and 100 m up, going east at 1.4 m/s, with
// sigmas of 0.3 m on the level and 0.5 m in height.
TEST(RtklibSolution, EveryLayoutAndClockGivesTheSameFix) {
  constexpr double kA = 6'378'137;
  constexpr double kE2 = 6.69437999014e-3;
  const double lat = Radians(-0.5);
  const double n = kA / std::sqrt(1 - kE2 * std::sin(lat) * std::sin(lat));
  const std::string ecef = absl::StrFormat("0.0000 %.4f %.4f", (n + 100) * std::cos(lat),
                                           (n * (1 - kE2) + 100) * std::sin(lat));
  const std::string tail = " 0.0 0.0 0.0 1.0 9.9 ";
  const std::string spread = " 0.1 0.1 0.1 0.0 0.0 0.0\n";
  const std::string level = " 2 11 0.3 0.3 0.5" + tail;
  const std::pair<std::string, std::string> layouts[] = {
      {"latitude(deg) longitude(deg) height(m)",
       "-0.500000000 90.000000000 100.0000" + level + "0.0 1.4 0.0"},
      {"latitude(d'\") longitude(d'\") height(m)",
       "-0 30 00.00000 90 00 00.00000 100.0000" + level + "0.0 1.4 0.0"},
      {"x-ecef(m) y-ecef(m) z-ecef(m)", ecef + " 2 11 0.3 0.5 0.3" + tail + "-1.4 0.0 0.0"},
      {"e-baseline(m) n-baseline(m) u-baseline(m)",
       "0.0000 0.0000 40.0000" + level + "1.4 0.0 0.0"}};
  const std::pair<std::string, std::string> clocks[] = {
      {"GPST", "2024/03/01 12:00:18.000"}, {"GPST", "2303 475218.000"},
      {"UTC", "2024/03/01 12:00:00.000"},  {"UTC", "2303 475200.000"},
      {"JST", "2024/03/01 21:00:00.000"},  {"", "2024/03/01 12:00:18.000"}};
  for (const auto& [names, position] : layouts) {
    for (const auto& [clock, time] : clocks) {
      for (const char* separator : {"  ", ",", "\t", ";"}) {
        if (clock.empty() && names[0] == 'e') continue;
        const std::string header =
            Cat("% ref pos : -0.5 90.0 60.0\n%  ", clock, " ", names, " Q ns sdn(m)\n");
        const std::string text =
            (clock.empty() ? "" : header) +
            absl::StrReplaceAll(Cat(time, " ", position, spread), {{" ", separator}});
        SCOPED_TRACE(text);
        const GnssFix fix = FixesIn(text, "rtklib").at(0);
        EXPECT_THAT(fix, IsFixAt(-0.5, 90, 100, kNoonNs));
        EXPECT_EQ(fix.kind, FixKind::kRtkFloat);
        EXPECT_EQ(fix.satellites, 11);
        EXPECT_THAT(fix.horizontal_sigma_m, Optional(DoubleNear(0.3, 1e-3)));
        EXPECT_THAT(fix.vertical_sigma_m, Optional(DoubleNear(0.5, 1e-3)));
        EXPECT_THAT(fix.course_rad, Optional(DoubleNear(kPi / 2, 1e-6)));
      }
    }
  }
  EXPECT_THAT(FixesIn("$POS,2303,475218.000,1," + absl::StrReplaceAll(ecef, {{" ", ","}}) +
                          ",0,0,0\n$CLK,2303,475218.000\n",
                      "rtklib"),
              ElementsAre(IsFixAt(-0.5, 90, 100, kNoonNs)));
}

TEST(RtklibSolution, ABaselineNeedsItsBaseAndARowCutShortIsSkipped) {
  EXPECT_THAT(ImportLog("% GPST e-baseline(m) sde(m)\n2303 1.0 1.0 2.0 3.0 1 9 0.1\n").status,
              FailsWith("% ref pos"));
  const Imported cut = ImportLog(
      "% GPST latitude(deg) sdn(m)\n2303 1.0 1.0 2.0 3.0 1 9 0.1\n2303 2.0 1.0 2.0 3.0 1");
  EXPECT_THAT(cut.samples, SizeIs(1));
  EXPECT_THAT(cut.warnings, ElementsAre(HasSubstr("log:3: the row")));
}

}  // namespace
}  // namespace afield
