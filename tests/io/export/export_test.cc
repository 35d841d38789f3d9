#include "io/export/export.h"

#include "tests/io/import/importing.h"
#include "tests/support/files.h"

namespace afield {
namespace {

using ::testing::HasSubstr;

const Role kGunRole{2, "gun"};

// Stream 0 is the head, and stream 1 another player's gun.
absl::StatusOr<std::string> Exported(const std::vector<Sample>& samples,
                                     const ExportOptions& options) {
  const std::unique_ptr<SampleExporter> exporter = MakeSampleExporter(options).value();
  std::string text;
  for (const Sample& sample : samples) {
    EXPECT_THAT(exporter->Add(sample, sample.stream == 0 ? Role{} : kGunRole, text), IsOk());
  }
  const absl::Status status = exporter->Finish(text);
  if (!status.ok()) return status;
  return text;
}

std::vector<Sample> SamplesOf(const std::vector<Payload>& payloads, StreamId streams = 1) {
  std::vector<Sample> samples;
  for (const Payload& payload : payloads) {
    const Time time{static_cast<int64_t>(samples.size()) * 333'333'333};
    samples.push_back({static_cast<StreamId>(samples.size() % streams), time, time, payload});
  }
  return samples;
}

std::vector<Sample> ReadBack(const std::vector<Sample>& samples, const std::string& format) {
  const ScratchFolder folder;
  const Imported import =
      ImportAll({.files = {folder.Write("a", Exported(samples, {format}).value())}});
  EXPECT_THAT(import.status, IsOk());
  EXPECT_THAT(import.warnings, ::testing::IsEmpty());
  return import.samples;
}

TEST(ExportSamples, WritesTheAgreedKeysAndOnlyData) {
  EXPECT_EQ(
      Exported(
          SamplesOf({GnssFix{.lat_deg = 10.5, .lon_deg = -20, .utc_ns = 1'704'067'200'500'000'000},
                     PoseSample{{1, 2, 3}, Quat{}}, GnssFix{.kind = FixKind::kNone},
                     StreamDeclaration{}, EndOfRun{}},
                    2),
          {})
          .value(),
      R"({"t_s":0.0,"role":"player1/head","kind":"fix","lat_deg":10.5,"lon_deg":-20,"utc":"2024-01-01T00:00:00.500Z","fix":"autonomous"}
{"t_s":0.333333333,"role":"player2/gun","kind":"pose","position_m":[1,2,3],"quat_xyzw":[0,0,0,1]}
)");
}

TEST(ExportSamples, EveryKindReadsBackExactlyFromJsonlAndCsv) {
  const Quat q{0.1, 0.2, 0.3, 0.9};
  const std::vector<Sample> samples =
      SamplesOf({GnssFix{FixKind::kRtkFloat, 1.0 / 3, -179.9, 12.5, 0.02, 0.04, 0.7, 12, 1.4, 6.1,
                         1'704'067'200'123'456'789},
                 PoseSample{{1e-7, 0.1, 1.7}, q}, PoseSample{{0, 0, 1.5}},
                 PoseSample{{0, 0, 1.5}, q, 0.01}, OrientationSample{q}, OrientationSample{q, true},
                 ImuSample{Vec3{1, 2, 3}, Vec3{0, 0, 9.8}, Vec3{0, 20, -40}},
                 ImuSample{.mag_ut = Vec3{0, 20, -40}}, ButtonEdge{3, true, Time{5}},
                 AxesSample{{-1, 0.25}}, MarkerSighting{"=door", {{1, 2, 3}, q}, 0.1},
                 ScanPatch{"a", {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {0, 1, 2}},
                 Command{"say \"hi\",\n", Value::Object{{"to", 2}}}, LinkStatus{true, "up"},
                 GameData{{0, 255, 7}}},
                2);
  EXPECT_EQ(ReadBack(samples, "jsonl"), samples);
  EXPECT_EQ(ReadBack(samples, "csv"), samples);
}

TEST(ExportSamples, JsonlKeepsHowLateASampleWas) {
  std::vector<Sample> samples = SamplesOf({OrientationSample{}});
  samples[0].device_time = Time{-40'000'000};
  EXPECT_EQ(ReadBack(samples, "jsonl"), samples);
  samples.insert(samples.begin(), {.payload = StreamDeclaration{.clock = DeviceClock::kFree}});
  EXPECT_THAT(Exported(samples, {}).value(), HasSubstr(R"("device_t_s":-0.04})"));
}

TEST(ExportSamples, TumHasSingleSpacesAndReadsBack) {
  const std::vector<Sample> samples = SamplesOf(
      {PoseSample{{1, -2, 1.5}, Quat{}}, PoseSample{{0.1, 0, 1.5}, Quat{0, 0, 0.6, 0.8}}});
  EXPECT_EQ(Exported(samples, {"tum"}).value(),
            "0.0 1 -2 1.5 0 0 0 1\n0.333333333 0.1 0 1.5 0 0 0.6 0.8\n");
  EXPECT_EQ(ReadBack(samples, "tum"), samples);
}

TEST(ExportSamples, GpxReadsBackWithOrWithoutDates) {
  std::vector<Payload> fixes = {
      GnssFix{.lat_deg = 1e-9, .lon_deg = 1.0 / 3, .height_m = -5},
      GnssFix{.kind = FixKind::kDifferential, .lat_deg = 1, .hdop = 0.7, .satellites = 9}};
  EXPECT_THAT(Exported(SamplesOf(fixes), {"gpx"}).value(), HasSubstr("lat=\"0.000000001\""));
  EXPECT_EQ(ReadBack(SamplesOf(fixes), "gpx"), SamplesOf(fixes));
  std::get<GnssFix>(fixes[0]).utc_ns = 1'704'067'200'000'000'000;
  std::get<GnssFix>(fixes[1]).utc_ns = 1'704'067'200'333'333'333;
  EXPECT_EQ(ReadBack(SamplesOf(fixes), "gpx"), SamplesOf(fixes));
}

TEST(ExportSamples, GpxKeepsSpeedAndCourse) {
  const std::vector<Sample> read = ReadBack(
      SamplesOf({GnssFix{.lat_deg = 1, .speed_mps = 1.25, .course_rad = -kPi / 2}}), "gpx");
  const auto& fix = std::get<GnssFix>(read.back().payload);
  EXPECT_EQ(fix.speed_mps, 1.25);
  EXPECT_DOUBLE_EQ(fix.course_rad.value_or(0), 3 * kPi / 2);
}

TEST(ExportSamples, PathIsTheHeadsAndOneThatIsMissingIsAnError) {
  const std::vector<Sample> samples = SamplesOf({ImuSample{}, PoseSample{}}, 2);
  EXPECT_THAT(
      Exported(samples, {"tum"}),
      FailsWith("no pose samples of player1/head. Give --role with one of these: player2/gun"));
  EXPECT_EQ(Exported(samples, {"tum", kGunRole}).value(), "0.333333333 0 0 0 0 0 0 1\n");
  EXPECT_THAT(Exported(samples, {"gpx"}), FailsWith("no GNSS fixes"));
}

TEST(ExportPoses, LostOnesAreLeftOut) {
  const std::unique_ptr<PoseExporter> exporter = MakePoseExporter({}).value();
  std::string text;
  EXPECT_THAT(exporter->Add(0, {}, {}, {}, nullptr, text), IsOk());
  EXPECT_THAT(exporter->Add(119, {1'000'000'000}, {},
                            {.world_from_body = {{1, 2, 3}},
                             .quality = PoseQuality::kMeasured,
                             .position_quality = PoseQuality::kMeasured},
                            nullptr, text),
              IsOk());
  EXPECT_EQ(
      text,
      R"({"tick":119,"t_s":1.0,"role":"player1/head","position_m":[1,2,3],"quat_xyzw":[0,0,0,1],"quality":"measured",)"
      R"("position_quality":"measured","orientation_quality":"lost","velocity_mps":[0,0,0],"spin_radps":[0,0,0]})"
      "\n");
}

TEST(ExportPoses, OrientationGoesOnWithoutPositionWhereTheFormatCanSaySo) {
  const TrackedPose pose{
      .has_position = true, .has_orientation = true, .orientation_quality = PoseQuality::kMeasured};
  const auto row = [&pose](const char* format) {
    std::string text;
    EXPECT_THAT(MakePoseExporter({format}).value()->Add(0, {}, {}, pose, nullptr, text), IsOk());
    return text;
  };
  EXPECT_THAT(
      row("jsonl"),
      testing::HasSubstr(
          R"("quality":"lost","position_quality":"lost","orientation_quality":"measured")"));
  EXPECT_THAT(row("csv"), testing::EndsWith(",0,0,0,1,lost\n"));
  EXPECT_EQ(row("tum"), "");
}

TEST(ExportPoses, GpxPlacesThemFromTheAnchor) {
  const std::unique_ptr<PoseExporter> exporter = MakePoseExporter({"gpx"}).value();
  // A degree of longitude at the equator is 2 pi 6378137 / 360 m.
  const TrackedPose pose{.world_from_body = {{111.31949, 0, 0}}, .quality = PoseQuality::kMeasured};
  const Geodetic anchor{0, 20};
  std::string text;
  EXPECT_THAT(exporter->Add(0, {}, {}, pose, nullptr, text), IsOk());
  EXPECT_THAT(exporter->Finish(text), FailsWith("anchor"));
  EXPECT_THAT(exporter->Add(0, {}, {}, pose, &anchor, text), IsOk());
  EXPECT_THAT(exporter->Finish(text), IsOk());
  const ScratchFolder folder;
  EXPECT_NEAR(ImportAll({{folder.Write("a", text)}}).All<GnssFix>().at(0).lon_deg, 20.001, 1e-9);
}

std::string ExportedEvent(const std::string& subject, const ExportOptions& options) {
  Event event = Event("killed").With("tick", 7).With("at_m", Vec3{1, 2, 3});
  event.subject.name = subject;
  const std::unique_ptr<EventExporter> exporter = MakeEventExporter(options).value();
  std::string text;
  EXPECT_THAT(exporter->Add(59, {500'000'000}, event, text), IsOk());
  EXPECT_THAT(exporter->Finish(text), IsOk());
  return text;
}

TEST(ExportEvents, FieldsFollowTheAgreedKeysAndNeverReplaceThem) {
  EXPECT_EQ(
      ExportedEvent("player1", {}),
      R"({"tick":59,"t_s":0.5,"event":"killed","subject":"player1","object":"","field_tick":7,"at_m":[1,2,3]})"
      "\n");
}

TEST(ExportEvents, RoleChoosesItsPlayer) {
  EXPECT_NE(ExportedEvent("player1", {.role = Role{}}), "");
  EXPECT_EQ(ExportedEvent("player12", {.role = Role{}}), "");
}

TEST(ExportEvents, TextStaysTextInASpreadsheet) {
  EXPECT_THAT(ExportedEvent("=1+1", {"csv"}), HasSubstr("killed,'=1+1,,"));
  EXPECT_THAT(ExportedEvent(" @a,\"b\"", {"csv"}), HasSubstr(R"(killed,"' @a,""b""",,)"));
}

TEST(ExportBodies, CsvHasARowForEach) {
  std::string text;
  EXPECT_THAT(MakeBodyExporter({"csv"}).value()->Add(
                  1, {}, "box", "crate", {.world_from_body = {{1, 2, 3}}, .awake = true}, text),
              IsOk());
  EXPECT_THAT(text, ::testing::EndsWith(",awake\n1,0.0,box,crate,1,2,3,0,0,0,1,0,0,0,1\n"));
}

TEST(Export, FormatsThatCannotHoldItAreRefused) {
  EXPECT_THAT(MakeEventExporter({"gpx"}), FailsWith("Use jsonl or csv"));
  EXPECT_THAT(MakeBodyExporter({"tum"}), FailsWith("Use jsonl or csv"));
  EXPECT_THAT(MakePoseExporter({"json"}), FailsWith("Did you mean \"jsonl\""));
}

}  // namespace
}  // namespace afield
