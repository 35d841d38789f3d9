#include "harness/report/report.h"

#include <algorithm>

#include "afield/text.h"
#include "tests/harness/commands/cli_test.h"
#include "tests/harness/report/scripted_trace.h"

namespace afield {
namespace {

double NumberAt(const Value& tree, const std::string& path) {
  const Value value = At(tree, path);
  EXPECT_NE(value.number(), nullptr) << path;
  return value.number() != nullptr ? *value.number() : -1;
}

size_t SizeAt(const Value& tree, const std::string& path) {
  const Value value = At(tree, path);
  return value.array() != nullptr ? value.array()->size() : 0;
}

class ReportTest : public CliTest {
 protected:
  Value Gather(bool has_game = true) {
    const TraceReader trace = RecordScript(run_, sh_.folder.Path("run.mcap"));
    const GameCatalog games(
        has_game ? std::vector{ScriptedGame(run_.script)} : std::vector<GameDefinition>{}, "");
    return GatherReport(games, trace, trace.Survey(), true);
  }

  // A head that goes east at 1 m/s, measured at 10 Hz but for a silence from 4 s to 6 s.
  void Walk(DeviceClock clock, const std::function<double(int)>& device_offset_s) {
    run_.duration_s = 10;
    run_.samples = {{.payload = StreamDeclaration{.name = "tracker", .clock = clock}}};
    for (int i = 1; i < 100; ++i) {
      if (i > 40 && i < 60) continue;
      run_.samples.push_back({.arrival = Time{} + Seconds(i / 10.0),
                              .device_time = Time{} + Seconds(i / 10.0 + device_offset_s(i)),
                              .payload = PoseSample{{i / 10.0, 0, 1.7}, Quat{}, 0.02}});
    }
  }

  // The data in a page that the program wrote.
  Value PageData(const std::string& name) {
    const std::string page = ContentsOf(sh_.folder.Path(name));
    const size_t begin = page.find("{\"facts\"");
    return ParseJson(page.substr(begin, page.find("</script>", begin) - begin), name).value();
  }

  ScriptedRun run_;
};

TEST_F(ReportTest, MeasuresAStreamsRateGapsLatencyAndAccuracy) {
  Walk(DeviceClock::kSynchronised, [](int i) { return i % 10 == 0 ? -0.08 : -0.03; });
  const Value stream = At(Gather(), "streams/0");
  EXPECT_NEAR(NumberAt(stream, "rate_hz/median"), 10, 0.01);
  EXPECT_EQ(ToJson(At(stream, "gaps")), "[[4,2]]");
  EXPECT_EQ(NumberAt(stream, "latency_s/median"), 0.03);
  EXPECT_EQ(NumberAt(stream, "latency_s/p95"), 0.08);
  EXPECT_EQ(NumberAt(stream, "sigma_m/median"), 0.02);
}

TEST_F(ReportTest, AFreeClocksEpochIsNotTakenForLatency) {
  Walk(DeviceClock::kFree, [](int i) { return i % 10 == 0 ? 5000 - 0.05 : 5000; });
  const Value latency = At(Gather(), "streams/0/latency_s");
  EXPECT_EQ(NumberAt(latency, "median"), 0);
  EXPECT_EQ(NumberAt(latency, "p95"), 0.05);
}

TEST_F(ReportTest, AStreamThatDiesHasAGapToTheEnd) {
  Walk(DeviceClock::kSynchronised, [](int) { return 0; });
  run_.duration_s = 30;
  const Value stream = At(Gather(), "streams/0");
  EXPECT_EQ(ToJson(At(stream, "gaps")), "[[9.9,20.1],[4,2]]");
  EXPECT_TRUE(At(stream, "latency_s").is_null());
}

TEST_F(ReportTest, AnotherGamesTraceIsDrawnFromItsSamples) {
  Walk(DeviceClock::kSynchronised, [](int) { return 0; });
  EXPECT_GT(SizeAt(Gather(), "paths/0/points"), 0U);
  const Value report = Gather(false);
  EXPECT_EQ(SizeAt(report, "paths"), 0U);
  EXPECT_THAT(ToJson(At(report, "recorded/0/points")), HasSubstr("[0.1,0.1,0,0.2,0.2,0,"));
  EXPECT_THAT(ToJson(At(report, "notes")), HasSubstr("lacks the game \\\"scripted\\\""));
}

TEST_F(ReportTest, RawFixesLieOnThePathInALevelThatIsTurned) {
  run_.level["anchor"] = Value::Object{{"start_m", Vec3{100, 50, 0}}, {"start_yaw_deg", 0}};
  run_.duration_s = 20;
  run_.samples = {{.payload = StreamDeclaration{"gps"}}};
  for (int i = 0; i < 20; ++i) {
    // Due north, by 1.11 m each second.
    run_.samples.push_back({.arrival = Time{} + Seconds(i),
                            .payload = GnssFix{.kind = FixKind::kRtkFixed,
                                               .lat_deg = 48 + i * 1e-5,
                                               .lon_deg = 11,
                                               .speed_mps = 1.11,
                                               .course_rad = 0}});
  }
  const Value report = Gather();
  EXPECT_NEAR(NumberAt(report, "north_deg"), 0, 1);
  // The last fix, and the path at the same time: 19 s, at 20 points a second.
  EXPECT_NEAR(NumberAt(report, "recorded/0/points/58"), NumberAt(report, "paths/0/points/1901"),
              0.5);
  EXPECT_NEAR(NumberAt(report, "recorded/0/points/59"), NumberAt(report, "paths/0/points/1902"),
              0.5);
  EXPECT_GT(NumberAt(report, "recorded/0/points/58"), 115);
}

TEST_F(ReportTest, ABuildingIsDrawnAsItsOutlineAndRoof) {
  run_.level["geometry"].Append(
      Value::Object{{"box_m", Vec3{6, 4, 3}}, {"position_m", Vec3{10, 0, 1.5}}});
  const Value plan = At(Gather(), "plan");
  double outline_m = 0;
  for (size_t i = 0; i < SizeAt(plan, "walls"); i += 4) {
    const auto at = [&](size_t n) { return NumberAt(plan, Cat("walls/", i + n)); };
    outline_m += Distance({at(0), at(1), 0}, {at(2), at(3), 0});
  }
  EXPECT_NEAR(outline_m, 20, 0.01);
  EXPECT_EQ(SizeAt(plan, "faces"), 2U * 7);
}

TEST_F(ReportTest, AFloodOfEventsIsThinnedButRareOnesAndBookmarksAreAllKept) {
  run_.duration_s = 10;
  run_.script.act = [](World& world) {
    for (int i = 0; i < 50; ++i) world.Raise(Event("ping").With("n", std::string(40, '<')));
    if (world.tick() % 400 == 399) world.Raise(Event("rare"));
  };
  run_.samples = {{.payload = StreamDeclaration{"operator"}},
                  {.arrival = Time{} + Seconds(7), .payload = Command{"bookmark", "here"}}};
  const Value report = Gather();
  EXPECT_LT(RenderReportPage(report).size(), 2'000'000U);
  EXPECT_THAT(ToJson(At(report, "thinned")), HasSubstr("of the 60000 \\\"ping\\\" events"));
  EXPECT_EQ(SizeAt(report, "thinned"), 1U);
  const std::string rows = ToJson(At(report, "events/rows"));
  for (const char* row :
       {"[3.333,2,", "[6.667,2,", "[10,2,", R"([7,3,"player1/head","",{"note":"here"}])"}) {
    EXPECT_NE(rows.find(row), std::string::npos) << row;
  }
}

TEST_F(ReportTest, UsersTextCannotEndTheDataOrBeTakenForAPlaceholder) {
  const std::string name = "</script><!--<img onerror=x>/*SCRIPTS*/";
  run_.samples = {{.payload = StreamDeclaration{name}}};
  const std::string page = RenderReportPage(Gather());
  EXPECT_EQ(page.find("<img"), std::string::npos);
  EXPECT_EQ(page.find("<!--"), std::string::npos);
  sh_.folder.Write("page.html", page);
  EXPECT_EQ(At(PageData("page.html"), "streams/0/name"), Value(name));
}

TEST_F(ReportTest, ADamagedTraceIsShownOnBothSidesOfWhatWasLost) {
  Stroll(60);
  std::string bytes = ContentsOf(sh_.folder.Path("run.mcap"));
  std::fill_n(bytes.begin() + static_cast<ptrdiff_t>(bytes.size() / 2), 20'000, 'x');
  sh_.folder.Write("damaged.mcap", bytes);
  ASSERT_THAT(sh_("afield report damaged.mcap -o page.html"), Exits(0, "damaged or incomplete"));
  const Value report = PageData("page.html");
  const double lost_until_s = NumberAt(report, "losses/0/span_s/1");
  EXPECT_LT(NumberAt(report, "events/rows/0/0"), NumberAt(report, "losses/0/span_s/0"));
  EXPECT_GT(NumberAt(report, Cat("events/rows/", SizeAt(report, "events/rows") - 1, "/0")),
            lost_until_s);
  EXPECT_GT(NumberAt(report, Cat("recorded/0/points/", SizeAt(report, "recorded/0/points") - 3)),
            lost_until_s);
}

TEST_F(ReportTest, AnotherRevisionIsNotSimulatedAndTheTraceIsNeverOverwritten) {
  Stroll(2);
  Forge("run.mcap", "old.mcap", [](TraceHeader& header) { header.revision.game += 1; });
  EXPECT_THAT(sh_("afield report old.mcap -o page.html"), Exits(0, "was recorded by revision"));
  EXPECT_EQ(SizeAt(PageData("page.html"), "paths"), 0U);
  EXPECT_THAT(sh_("afield report run.mcap -o run.mcap"), Exits(2, "run.mcap"));
  EXPECT_THAT(sh_("afield replay run.mcap"), Passes());
}

TEST_F(ReportTest, TheRealWalkFitsInFiveMegabytes) {
  AFIELD_NEEDS_REAL_DATA();
  ASSERT_THAT(sh_("afield import $DATA/walks/belval_crosscall_phone.nmea --bot gun -o walk.mcap"),
              Passes());
  EXPECT_LT(NumberAt(sh_("afield report walk.mcap -o walk.html --json").Json(), "size_bytes"), 5e6);
  const Value report = PageData("walk.html");
  EXPECT_EQ(SizeAt(report, "recorded/0/points"), 3U * 2627);
  EXPECT_NEAR(NumberAt(report, "streams/0/rate_hz/median"), 1, 0.01);
}

}  // namespace
}  // namespace afield
