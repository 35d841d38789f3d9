#include <cmath>
#include <filesystem>

#include "afield/text.h"
#include "io/base/json.h"
#include "tests/io/formats/decoding.h"
#include "tests/io/import/importing.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::SizeIs;

constexpr double kNoon = 1'704'110'400;  // Of 1 January 2024.

class Importer : public ::testing::Test {
 protected:
  std::string Write(std::string_view name, const std::string& text) const {
    return folder_.Write(name, text);
  }
  // A head that stands still, whose x numbers the rows.
  std::string Tum(std::string_view name, const std::vector<double>& times_s,
                  const std::string& yz = "0 1.7") const {
    std::string text;
    for (size_t i = 0; i < times_s.size(); ++i) {
      text += Cat(std::to_string(times_s[i]), " ", i, " ", yz, " 0 0 0 1\n");
    }
    return Write(name, text);
  }
  std::string NoonLog() const {
    return Write("gps.nmea",
                 Rmc("120000", "010124") + Rmc("120001", "010124") + Rmc("120030", "010124"));
  }
  std::string HeadAndHands() const {
    return Write("vr.csv",
                 "t,head_x,head_y,head_z,left_x,left_y,left_z,right_x,right_y,right_z\n0,0,0,1.7,0,"
                 "1,1,0,-1,1\n");
  }
  static Value Json(std::string_view text) { return ParseJson(text, "test").value(); }

  ScratchFolder folder_;
};

TEST_F(Importer, BeginsAtTheFirstSampleAndLeavesTheRigAlone) {
  const Imported import = ImportAll({{Tum("a.txt", {kNoon, kNoon + 0.5})}});
  EXPECT_THAT(import.TimesS(), ElementsAre(0, 0.5));
  EXPECT_THAT(import.Streams(), ElementsAre("a.txt=player1/head"));
  EXPECT_THAT(import.warnings, IsEmpty());
  EXPECT_TRUE(import.rig.is_null());
  EXPECT_EQ(import.files.at(0).summary,
            "TUM trajectory: 2 pose samples as player1/head; 0.5 s from 2024-01-01T12:00:00Z");
}

TEST_F(Importer, SourceGivesEachSampleInItsOwnTick) {
  const Import import = OpenImport({{Tum("a.txt", {5, 6})}}, {}, [](std::string_view) {}).value();
  auto& source = dynamic_cast<ImportSource&>(*import.source);
  std::vector<Sample> samples;
  ASSERT_THAT(source.Poll(Time{} + Seconds(1), samples), IsOk());
  EXPECT_THAT(samples, SizeIs(2));  // The declaration and the first pose.
  EXPECT_TRUE(source.has_more());
}

TEST_F(Importer, FormatIsKnownByContentInAnyEncoding) {
  std::string wide = "\xFF\xFE";
  for (const char c : Gga("120000")) wide += {c, '\0'};
  const std::pair<std::string, std::string> files[] = {
      {"nmea", wide},
      {"tum", "0 1 2 3 0 0 0 1\n"},
      {"csv", "t,lat,lon\n0,1,2\n"},
      {"gpsd", R"({"class":"TPV","mode":2,"time":"2024-01-01T00:00:00Z","lat":1,"lon":2})"},
      {"jsonl", R"({"t_s": 0, "kind": "fix", "lat_deg": 1, "lon_deg": 2})"},
      {"gpx", "<gpx><trkpt lat='1' lon='2'><time>2024-01-01T00:00:00Z</time></trkpt></gpx>"},
      {"euroc", "#timestamp [ns],a_RS_S_x [m s^-2],a_RS_S_y [m s^-2],a_RS_S_z [m s^-2]\n1,0,0,9\n"},
      {"rtklib",
       "% program : any\n%  UTC latitude(deg) longitude(deg) height(m) Q ns sdn(m)\n2024/01/01 "
       "00:00:00.000 1 2 3 1 9 0.01\n"}};
  for (const auto& [format, text] : files) {
    const Imported import = ImportAll({{Write("misnamed.mcap", text)}});
    ASSERT_THAT(import.status, IsOk());
    EXPECT_EQ(import.files[0].format, format);
    EXPECT_THAT(import.samples, SizeIs(1));
  }
}

TEST_F(Importer, WhatCannotBeImportedIsRefusedForItsTrueReason) {
  const std::pair<std::string, std::string> files[] = {
      {"", "it is empty"},
      {"Dear diary,\ntoday I walked.\n", "in no format that afield reads"},
      {std::string(99, '\x01'), "it is binary"},
      {"PK\x03\x04", "cannot be unpacked"},
      {"{\"lat\": 1, \"lon\": 2}", "it is JSON or XML, but not"},
      {"[\n{\n\"t_s\": 1\n}\n]", "it is one JSON array"},
      {Gga("120000", "0"), "no valid fix: the receiver reported no position"},
      {Gga("120000", "8") + Rmc("120000", "010124", "V"), "simulator mode"},
      {"$GPGGA,120000,1000.0000,N,02000.0000,E,1,06,1.3,50.0,M,10.0,M,,*00\n", "wrong checksum"},
      {Sentence("SDDPT,5.3,0.4"), "none of its 1 sentences is a GGA"},
      {"<gpx><wpt lat='1' lon='2'/></gpx>", "only waypoints"},
      {"<gpx><trkpt lat='1' lon='2'/><trkpt lat='1' lon='2'/></gpx>",
       "no times. Give their rate with --rate"},
      {"t,lat,lon\n0,0,0\n", "no valid fix"},
      {"t,x,y,z\n0,nan,0,0\n", "a:2: \"x\" is \"nan\""}};
  for (const auto& [text, reason] : files) {
    EXPECT_THAT(ImportAll({{Write("a", text)}}).status, FailsWith(reason));
  }
  EXPECT_THAT(ImportAll({{folder_.Path("none")}}).status, FailsWith("no such file"));
  EXPECT_THAT(ImportAll({{folder_.path()}}).status, FailsWith("it is a folder"));
}

TEST_F(Importer, MistakenOptionsAreRefusedByName) {
  const std::string path = HeadAndHands();
  EXPECT_THAT(ImportAll({.files = {path}, .axes = "unty"}).status,
              FailsWith("Did you mean \"unity\""));
  EXPECT_THAT(ImportAll({.files = {path}, .map = {"lfet=gun"}}).status,
              FailsWith("no device \"lfet\""));
  EXPECT_THAT(ImportAll({.files = {path}, .topics = {"/imu"}}).status, FailsWith("--topic"));
  EXPECT_THAT(ImportAll({{"player99/gun=" + path}}).status, FailsWith("is not a role"));
  EXPECT_THAT(
      ImportAll({{path}}, Json(R"({"streams": {"*": {"import": {"timescal": "gps"}}}})")).status,
      FailsWith("import.timescal"));
}

TEST_F(Importer, FixesBeforeTheFirstDateAreDatedFromIt) {
  const Imported import = ImportAll({{Write("a", Gga("235959") + Rmc("000000", "020124"))}});
  EXPECT_EQ(UtcOf(import.All<GnssFix>().at(0)), "2024-01-01T23:59:59.000Z");
}

TEST_F(Importer, LogWithNoChecksumsAtAllIsTakenWithAWarning) {
  const Imported import = ImportAll({{Write("a", "$GPGLL,1000.0,N,02000.0,E,120000,A\n")}});
  EXPECT_THAT(import.samples, SizeIs(1));
  EXPECT_THAT(import.warnings, ElementsAre(HasSubstr("no checksums")));
}

TEST_F(Importer, FilesWhoseDatesOverlapKeepThem) {
  const Imported import = ImportAll({{"gun=" + Tum("gun.txt", {kNoon + 2, kNoon + 3}), NoonLog()}});
  EXPECT_THAT(import.Streams(), ElementsAre("gun.txt=player1/gun", "gps.nmea=player1/head"));
  EXPECT_THAT(import.TimesS(0), ElementsAre(2, 3));
  EXPECT_THAT(import.TimesS(1), ElementsAre(0, 1, 30));
  EXPECT_THAT(import.warnings, IsEmpty());
}

TEST_F(Importer, OtherFilesEachStartAtZeroWithAWarning) {
  for (const double start_s : {7.0, kNoon + 31}) {
    const Imported import =
        ImportAll({{NoonLog(), "gun=" + Tum("gun.txt", {start_s, start_s + 1})}});
    EXPECT_THAT(import.TimesS(0), ElementsAre(0, 1, 30));
    EXPECT_THAT(import.TimesS(1), ElementsAre(0, 1));
    EXPECT_THAT(import.warnings, ElementsAre(HasSubstr("each starts at zero")));
  }
}

TEST_F(Importer, TimescaleAndOffsetMoveTheFileThatHasNoGnssClock) {
  const std::vector<std::string> files = {Tum("a.txt", {kNoon + 20, kNoon + 21}), NoonLog()};
  const Imported gps = ImportAll({.files = files, .timescale = "gps"});
  EXPECT_THAT(gps.TimesS(0), ElementsAre(2, 3));
  EXPECT_EQ(gps.rig,
            Json(R"({"afield_rig": 1, "streams": {"a.txt": {"import": {"timescale": "gps"}}}})"));
  EXPECT_EQ(ImportAll({files}, gps.rig).samples, gps.samples);
  const Imported early = ImportAll({.files = files, .time_offset_s = -20.5});
  EXPECT_THAT(early.TimesS(0), ElementsAre(0, 1));
  EXPECT_THAT(early.TimesS(1), ElementsAre(0.5, 1.5, 30.5));
}

TEST_F(Importer, OffsetPlacesALaterFileThatHasNoDate) {
  const std::vector<std::string> files = {Tum("a.txt", {5, 9}), "gun=" + Tum("b.txt", {100, 101})};
  EXPECT_THAT(ImportAll({.files = files, .time_offset_s = 2}).TimesS(1), ElementsAre(2, 3));
  EXPECT_THAT(ImportAll({.files = files, .time_offset_s = -2}).TimesS(0), ElementsAre(2, 6));
}

TEST_F(Importer, OnlyASilenceOfEveryFileIsShortened) {
  const std::string head = Tum("a.txt", {kNoon, kNoon + 1, kNoon + 1001, kNoon + 1002});
  const Imported alone = ImportAll({{head}});
  EXPECT_THAT(alone.TimesS(), ElementsAre(0, 1, 601, 602));
  EXPECT_THAT(
      alone.warnings,
      ElementsAre(HasSubstr("a silence of 1000 s, from 1 s into the run, is shortened to 600 s")));
  const std::string gun = "gun=" + Tum("b.txt", {kNoon + 500, kNoon + 501});
  EXPECT_THAT(ImportAll({{head, gun}}).TimesS(), ElementsAre(0, 1, 1001, 1002));
  const Imported both = ImportAll({.files = {head, gun}, .max_gap_s = 10});
  EXPECT_THAT(both.TimesS(0), ElementsAre(0, 1, 22, 23));
  EXPECT_THAT(both.TimesS(1), ElementsAre(11, 12));
}

TEST_F(Importer, RowsALittleOutOfOrderAreSorted) {
  const Imported import = ImportAll({{Tum("a.txt", {0, 0.2, 0.1, 0.3, 0.3})}});
  EXPECT_THAT(import.TimesS(), ElementsAre(0, 0.1, 0.2, 0.3, 0.3));
  EXPECT_EQ(import.All<PoseSample>().at(1).position_m.x, 2);
}

TEST_F(Importer, RowWithAWildTimeIsSkippedByLine) {
  for (const double wild_s : {0.0, 9e8}) {
    const Imported import = ImportAll({{Tum("a.txt", {100, 101, wild_s, 103, 104})}});
    EXPECT_THAT(import.TimesS(), ElementsAre(0, 1, 3, 4));
    EXPECT_THAT(import.warnings, ElementsAre(HasSubstr("a.txt:3: its time is far from")));
    EXPECT_EQ(import.files.at(0).skipped, 1);
  }
}

TEST_F(Importer, TableWhoseClockIsResetIsRefusedAtThatLine) {
  EXPECT_THAT(
      ImportAll({{Tum("a.txt", {3600, 3601, 3602, 2, 3, 4})}}).status,
      FailsWith(
          "a.txt:4: time goes back by 3600 s. If the clock was reset, split the file there."));
}

TEST_F(Importer, ReceiverWhoseClockStepsBackLosesNoFix) {
  std::string log;
  for (const char* time : {"120010", "120011", "120012", "120001", "120002"}) {
    log += Rmc(time, "010124");
  }
  const Imported import = ImportAll({{Write("a", log)}});
  EXPECT_THAT(import.TimesS(), ElementsAre(0, 1, 2, 3, 4));
  EXPECT_EQ(UtcOf(import.All<GnssFix>().at(3)), "2024-01-01T12:00:01.000Z");
  EXPECT_THAT(import.warnings, ElementsAre(HasSubstr("a:4: time goes back by 11 s")));
}

TEST_F(Importer, LoneSampleNeedsNoTime) {
  const Imported import =
      ImportAll({{Write("a", R"({"class":"TPV","mode":3,"lat":10,"lon":20})")}});
  EXPECT_THAT(import.All<GnssFix>(), ElementsAre(GnssFix{.lat_deg = 10, .lon_deg = 20}));
  EXPECT_THAT(import.warnings, IsEmpty());
}

TEST_F(Importer, RateStandsInForMissingTimes) {
  EXPECT_THAT(
      ImportAll({.files = {Write("a", "x,y,z\n0,0,1\n1,0,1\n2,0,1\n")}, .rate_hz = 4}).TimesS(),
      ElementsAre(0, 0.25, 0.5));
}

TEST_F(Importer, DevicesListedOneAfterAnotherAreMergedByTime) {
  const Imported import = ImportAll(
      {{Write("a", "t,device,x,y,z\n0,head,0,0,1\n2,head,0,0,1\n1,gun,0,0,1\n3,gun,0,0,1\n")}});
  EXPECT_THAT(import.TimesS(0), ElementsAre(0, 2));
  EXPECT_THAT(import.TimesS(1), ElementsAre(1, 3));
}

TEST_F(Importer, RightHandIsTheGunUnlessMapped) {
  const std::string path = HeadAndHands();
  EXPECT_THAT(ImportAll({{path}}).Streams(),
              ElementsAre("vr.csv:head=player1/head", "vr.csv:right=player1/gun",
                          "vr.csv:left=player1/hand"));
  EXPECT_THAT(ImportAll({.files = {path}, .map = {"left=gun"}}).Streams(),
              ElementsAre("vr.csv:head=player1/head", "vr.csv:left=player1/gun",
                          "vr.csv:right=player1/hand"));
  EXPECT_THAT(ImportAll({.files = {"player2/head=" + path}, .map = {"left=none"}}).Streams(),
              ElementsAre("vr.csv:head=player2/head", "vr.csv:right=player2/gun"));
}

TEST_F(Importer, DevicesFeedTheGamesRolesOfTheSameName) {
  EXPECT_THAT(ImportAll({.files = {HeadAndHands()}, .role_parts = {"left", "right"}}).Streams(),
              ElementsAre("vr.csv:head=player1/head", "vr.csv:left=player1/left",
                          "vr.csv:right=player1/right"));
}

TEST_F(Importer, RigEntryThatWasMeantForAFileIsNotDropped) {
  const auto with_key = [](const std::string& path, std::string_view key) {
    return OpenImport({{path}}, Json(Cat(R"({"streams": {")", key, R"(": {"scale": 2}}})")),
                      [](std::string_view) {});
  };
  for (const char* key : {"GPS.nmea", "*.NMEA", "logs/gps.nmea", "gps"}) {
    EXPECT_THAT(with_key(NoonLog(), key).status(), FailsWith("is not applied to \"gps.nmea\""));
  }
  EXPECT_THAT(with_key(HeadAndHands(), "vr.csv:lfet").status(), FailsWith("\"vr.csv:left\"?"));
  EXPECT_THAT(with_key(NoonLog(), "run.nmea")->idle_entries, ElementsAre("run.nmea"));
  for (const char* key : {"gps.nmea", "*", "gpsd:*", "vrpn://Tracker0@localhost"}) {
    EXPECT_THAT(with_key(NoonLog(), key)->idle_entries, IsEmpty());
  }
}

TEST_F(Importer, FileThatIsMostlySkippedIsRefused) {
  const auto with_bad_rows = [this](int bad) {
    std::string text = "t,x,y,z\n";
    for (int i = 0; i < 2251; ++i) text += Cat(i, i < 2251 - bad ? ",0" : ",?!", ",0,1.7\n");
    return ImportAll({{Write("a", text)}}).status;
  };
  EXPECT_THAT(with_bad_rows(2228), FailsWith("2228 of 2251 records are skipped, the first at"));
  EXPECT_THAT(with_bad_rows(23), IsOk());
}

TEST_F(Importer, ProgramAddsFormatsOfLinesAndOfBytes) {
  const FileFormat lines{
      .name = "dots",
      .recognises = [](std::string_view start) { return start.starts_with('.'); },
      .decode_line =
          [t_s = 0.0](std::string_view line, std::vector<FileSample>& out) mutable {
            if (line[0] != '.') return BadInput("it has no dot");
            out.push_back({Time{} + Seconds(t_s++), PoseSample{{0, 0, 1.7}}, "right"});
            return absl::OkStatus();
          }};
  const FileFormat bytes{.name = "pairs",
                         .decode_bytes = [](std::string_view rest, std::vector<FileSample>& out) {
                           if (rest.size() < 2) return size_t{0};
                           out.push_back({Time{} + Seconds(rest[0]), ButtonEdge{0, rest[1] == 1}});
                           return size_t{2};
                         }};
  const Imported dots = ImportAll({.files = {Write("a", ".\n?\n.\n")}, .extra_formats = {lines}});
  EXPECT_THAT(dots.Streams(), ElementsAre("a=player1/gun"));
  EXPECT_THAT(dots.TimesS(), ElementsAre(0, 1));
  EXPECT_THAT(dots.warnings, ElementsAre(HasSubstr("a:2: it has no dot")));
  const Imported pairs = ImportAll(
      {.files = {Write("b", "\1\1\4\2\5")}, .format = "pairs", .extra_formats = {lines, bytes}});
  EXPECT_THAT(pairs.All<ButtonEdge>(), ElementsAre(ButtonEdge{0, true}, ButtonEdge{0, false}));
  EXPECT_THAT(pairs.TimesS(), ElementsAre(0, 3));
  EXPECT_THAT(pairs.warnings, ElementsAre(HasSubstr("byte 4: the last record is cut short")));
}

TEST_F(Importer, OverridesAreStoredForEachStreamAndWinOverTheRig) {
  const Imported import =
      ImportAll({.files = {HeadAndHands()}, .axes = "enu"},
                Json(R"({"afield_rig": 1, "streams": {"vr.csv": {"units": "m", "axes": "ned"},
                                             "vr.csv:left": {"role": "marker/cup"}}})"));
  const Value& streams = *import.rig.Find("streams");
  EXPECT_EQ(*streams.Find("vr.csv:head"), Json(R"({"units": "m", "axes": "enu"})"));
  EXPECT_EQ(*streams.Find("vr.csv:left"),
            Json(R"({"units": "m", "axes": "enu", "role": "player1/marker/cup"})"));
}

TEST_F(Importer, AxesDoNotReachAReceiver) {
  EXPECT_TRUE(ImportAll({.files = {NoonLog()}, .axes = "unity"}).rig.is_null());
}

TEST_F(Importer, RigMapsTheColumnsOfAFileWithNoHeader) {
  const Imported import = ImportAll(
      {{Write("imu.csv", "0,0,0,1\n")}},
      Json(
          R"({"streams": {"imu.csv": {"import": {"columns": ["t", "ax[g]", "ay[g]", "az[g]"]}}}})"));
  EXPECT_THAT(import.All<ImuSample>(), ElementsAre(ImuSample{.accel_mps2 = Vec3{0, 0, 9.80665}}));
}

TEST_F(Importer, ColumnsGoToTheFilesThatNeedThem) {
  const std::string tum = Tum("a.txt", {kNoon});
  const auto expect_both = [](const Imported& import) {
    EXPECT_THAT(import.All<PoseSample>(), SizeIs(1));
    EXPECT_THAT(import.All<ImuSample>(), ElementsAre(ImuSample{.accel_mps2 = Vec3{0, 0, 9.80665}}));
    EXPECT_THAT(import.warnings, IsEmpty());
  };
  expect_both(
      ImportAll({.files = {tum, Write("b", "1704110400,0,0,1\n")}, .columns = "t,ax,ay,az[g]"}));
  expect_both(ImportAll(
      {.files = {tum, Write("b", "t,ax,ay,az\n1704110400,0,0,1\n")}, .columns = "az=az[g]"}));
  EXPECT_THAT(ImportAll({.files = {tum, "gun=" + tum}, .columns = "az=az[g]"}).warnings,
              ElementsAre(HasSubstr("change nothing")));
}

TEST_F(Importer, PosesThatPlainlyAreNotZUpAreRefusedWithAPointerToAxes) {
  const std::string y_up = Tum("y.txt", {0, 1, 2}, "1.7 0.1");
  EXPECT_THAT(ImportAll({{y_up}}).status, FailsWith("--axes unity"));
  EXPECT_THAT(ImportAll({.files = {y_up}, .axes = "opengl"}).warnings, IsEmpty());
  EXPECT_THAT(ImportAll({.files = {y_up}, .axes = "enu"}).status, IsOk());
  EXPECT_THAT(ImportAll({{Tum("down.txt", {0, 1, 2}, "0 -1.7")}}).status, FailsWith("--axes ned"));
  for (const char* yz : {"1.7 1.7", "2 3", "0 0"}) {
    EXPECT_THAT(ImportAll({{Tum("z.txt", {0, 1, 2}, yz)}}).status, IsOk());
  }
}

TEST_F(Importer, AxisThatTheBodyTurnsAboutShowsWhichIsUp) {
  std::string about_y;
  std::string about_z;
  for (int i = 0; i < 20; ++i) {
    const double s = std::sin(i * 0.15);
    const double c = std::cos(i * 0.15);
    about_y += Cat(i, " 0 0 ", 1.5 + s, " 0 ", s, " 0 ", c, "\n");
    about_z += Cat(i, " 0 1.5 ", 0.2 * s, " 0 0 ", s, " ", c, "\n");
  }
  EXPECT_THAT(ImportAll({{Write("y.txt", about_y)}}).status, FailsWith("--axes"));
  EXPECT_THAT(ImportAll({{Write("z.txt", about_z)}}).status, IsOk());
}

TEST_F(Importer, PosesThatMayBeYUpAreRefused) {
  // A head that walks about within half a metre and looks from side to side.
  const auto status = [this](double height_m, double across_m, bool y_up) {
    std::string text;
    for (int i = 0; i < 20; ++i) {
      const double along_m = across_m + 0.25 * std::sin(i);
      const double s = 0.2 * std::cos(i);
      const double c = std::sqrt(1 - s * s);
      text += y_up ? Cat(i, " 0 ", height_m, " ", along_m, " 0 ", s, " 0 ", c, "\n")
                   : Cat(i, " 0 ", along_m, " ", height_m, " 0 0 ", s, " ", c, "\n");
    }
    return ImportAll({{Write("a.txt", text)}}).status;
  };
  for (const auto& [height_m, across_m] : {std::pair{1.7, 1.5}, {1.7, 3.0}, {0.0, 0.0}}) {
    EXPECT_THAT(status(height_m, across_m, true), FailsWith("--axes unity"));
    EXPECT_THAT(status(height_m, across_m, false), IsOk());
  }
}

TEST_F(Importer, HandsShowWhichWayIsDownWhereTheHeadCannot) {
  const std::string header =
      "t,head_x,head_y,head_z,left_x,left_y,left_z,right_x,right_y,right_z\n";
  EXPECT_THAT(ImportAll({{Write("y", header + "0,0,1.7,1.5,-0.2,1.1,1.7,0.2,1.1,1.7\n")}}).status,
              FailsWith("--axes"));
  EXPECT_THAT(ImportAll({{Write("z", header + "0,0,1.7,1.5,-0.2,1.3,1.1,0.2,1.3,1.1\n")}}).status,
              IsOk());
}

TEST_F(Importer, FileThatTrailsAReceiverByTheLeapSecondsIsWarnedOf) {
  EXPECT_THAT(ImportAll({{NoonLog(), Tum("a.txt", {kNoon + 18, kNoon + 48})}}).warnings,
              ElementsAre(HasSubstr("--timescale gps")));
}

TEST_F(Importer, SensorsOfAnImuInSeveralFilesAreOneStream) {
  const std::string gyro = Write("g", "t,gx,gy,gz\n1704110400,0,0,0\n");
  const std::string accel = Write("a", "t,ax,ay,az\n1704110400,0,0,9.8\n");
  EXPECT_THAT(ImportAll({{gyro, accel}}).Streams(), ElementsAre("g=player1/head"));
  EXPECT_THAT(ImportAll({{gyro, "gun=" + accel}}).Streams(), SizeIs(2));
}

TEST_F(Importer, PointsThatAllHaveOneTimeAreRefused) {
  std::string gpx = "<gpx>";
  for (const char* s : {"00.0004", "00", "00.0004", "00.0004"}) {
    gpx += Cat("<trkpt lat='1' lon='2'><time>2024-01-01T00:00:", s, "Z</time></trkpt>");
  }
  EXPECT_THAT(ImportAll({{Write("a", gpx + "</gpx>")}}).status,
              FailsWith("its times are unusable"));
}

TEST_F(Importer, UnitsOptionIsNotAppliedOnTopOfTheHeaders) {
  const Imported import =
      ImportAll({.files = {Write("a", "t,x_mm,y_mm,z_mm\n0,0,0,1700\n")}, .units = "mm"});
  EXPECT_EQ(import.All<PoseSample>().at(0).position_m.z, 1700);
}

TEST_F(Importer, FilesOfOneNameMakeStreamsOfTwo) {
  const std::string path = Tum("a=b.txt", {kNoon});
  EXPECT_THAT(ImportAll({{path, "gun=" + path}}).Streams(),
              ElementsAre("a=b.txt=player1/head", "a=b.txt#2=player1/gun"));
}

TEST_F(Importer, SensorLoggerFolderIsAnImuAndFixesOnOneClock) {
  const std::string header = "time,seconds_elapsed,z,y,x\n";
  Write("Gyroscope.csv", header + "1704110400500000000,0.5,3,2,1\n");
  Write("Gravity.csv", header + "1704110400250000000,0.25,-9,0,1\n");
  Write("Accelerometer.csv", header + "1704110400250000000,0.25,0,0,0\n");
  Write("Magnetometer.csv", "");
  Write("Metadata.csv", "version,platform,standardisation\n3,ios,false\n");
  Write("Location.csv", "time,seconds_elapsed,longitude,latitude\n1704110400000000000,0,20,10\n");
  const Imported import = ImportAll({{folder_.path()}});
  EXPECT_THAT(import.TimesS(1), ElementsAre(0.25, 0.5));
  EXPECT_THAT(import.All<ImuSample>(),
              ElementsAre(ImuSample{.accel_mps2 = Vec3{-1, 0, 9}}, ImuSample{Vec3{1, 2, 3}}));
  EXPECT_EQ(UtcOf(import.All<GnssFix>().at(0)), "2024-01-01T12:00:00.000Z");
  EXPECT_THAT(import.warnings, Contains(HasSubstr("ignored files: Accelerometer.csv")));
  EXPECT_THAT(ImportAll({{folder_.Path("Gyroscope.csv")}}).All<ImuSample>(), SizeIs(1));
  EXPECT_THAT(ImportAll({{folder_.Path("Accelerometer.csv")}}).status,
              FailsWith("from Sensor Logger, but"));
}

TEST_F(Importer, EurocFolderGivesItsImuAndGroundTruth) {
  std::filesystem::create_directories(folder_.Path("mav0/imu0"));
  std::filesystem::create_directories(folder_.Path("mav0/leica0"));
  Write("mav0/imu0/data.csv",
        "#timestamp [ns],w_RS_S_x [rad s^-1],w_RS_S_y [rad s^-1],w_RS_S_z [rad s^-1],"
        "a_RS_S_x [m s^-2],a_RS_S_y [m s^-2],a_RS_S_z [m s^-2]\n1400000000000000000,1,2,3,9,0,0\n");
  Write("mav0/leica0/data.csv",
        "#timestamp [ns],p_RS_R_x [m],p_RS_R_y [m],p_RS_R_z [m]\n1400000000500000000,1,1.5,0\n");
  const Imported import = ImportAll({{folder_.path()}});
  EXPECT_THAT(import.All<ImuSample>(), ElementsAre(ImuSample{Vec3{1, 2, 3}, Vec3{9, 0, 0}}));
  EXPECT_THAT(import.TimesS(0), ElementsAre(0.5));
}

}  // namespace
}  // namespace afield
