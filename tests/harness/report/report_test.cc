#include "harness/report/report.h"

#include <algorithm>
#include <csignal>

#include "afield/text.h"
#include "harness/commands/program.h"
#include "tests/harness/commands/cli_test.h"
#include "tests/harness/report/scripted_trace.h"

namespace afield {
namespace {

using ::testing::AllOf;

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
    return GatherReport(games, trace, trace.Survey());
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

TEST_F(ReportTest, AClockThatRestartsIsNotTakenForLatency) {
  // After the silence, in mid-flow, and after less than a second of running.
  for (const auto& [from, back_s] : {std::pair{60, 6.0}, {25, 2.5}, {60, 2.2}}) {
    Walk(DeviceClock::kFree,
         [from = from, back_s = back_s](int i) { return i < from ? 0 : -back_s; });
    run_.samples[5].device_time = *run_.samples[5].device_time - Milliseconds(10);
    EXPECT_LT(NumberAt(Gather(), "streams/0/latency_s/p95"), 0.011) << from;
  }
}

TEST_F(ReportTest, AStreamThatStartsLateHasAGapAndNoPathUntilThen) {
  Walk(DeviceClock::kSynchronised, [](int) { return 0; });
  run_.samples.erase(run_.samples.begin() + 1, run_.samples.begin() + 30);
  const Value report = Gather();
  EXPECT_EQ(ToJson(At(report, "streams/0/gaps")), "[[0,3],[4,2]]");
  EXPECT_NEAR(NumberAt(report, "paths/0/points/0"), 3, 0.05);
}

TEST_F(ReportTest, ABodyThatTheGameDoesNotDrawHasItsShapeAndItsFall) {
  run_.script.act = [](World& world) {
    if (world.tick() > 0) return;
    world.Spawn({.entity_class = "thing",
                 .name = "brick",
                 .pose = {{2, 3, 50}},
                 .body = BodyDef{.shape = {{Box{{0.4, 0.2, 0.1}}}}}});
  };
  const Value report = Gather();
  ASSERT_EQ(SizeAt(report, "things"), 1U);
  EXPECT_EQ(At(report, "things/0/2"), Value("brick"));
  double z_mm = 0;
  for (size_t i = 3; i < SizeAt(report, "things/0/4"); i += 11)
    z_mm += NumberAt(report, Cat("things/0/4/", i));
  EXPECT_NEAR(z_mm / 1000, 50 - 9.81 / 2, 0.3);
  ASSERT_EQ(SizeAt(report, "looks/0/0/2"), 8U * 3);
  for (size_t i = 0; i < 24; ++i)
    EXPECT_EQ(std::abs(NumberAt(report, Cat("looks/0/0/2/", i))), 200 >> (i % 3));
}

TEST_F(ReportTest, ACrowdThatNeverRestsStillFitsThePage) {
  run_.duration_s = 30;
  run_.script.act = [](World& world) {
    for (int i = 0; i < 100 && world.tick() == 0; ++i) {
      world.Spawn(
          {.entity_class = "thing",
           .pose = {{i * 3.0, 0, 5}},
           .body = BodyDef{.shape = {{Sphere{}}}, .velocity_mps = {0, 1, 0}, .gravity_scale = 0}});
    }
  };
  const Value report = Gather();
  EXPECT_EQ(SizeAt(report, "things"), 100U);
  EXPECT_LT(RenderReportPage(report).size(), 1'500'000U);
  EXPECT_THAT(ToJson(At(report, "thinned")), HasSubstr("The scene has a frame every"));
}

TEST_F(ReportTest, EventsThatAreNewTodayAreListedBesideTheRecordedOnes) {
  const auto pings_in = [](Tick tick) {
    return Script{[tick](World& world) {
      if (world.tick() == tick) world.Raise(Event("ping"));
    }};
  };
  run_.script = pings_in(89);
  const TraceReader trace = RecordScript(run_, sh_.folder.Path("run.mcap"));
  const GameCatalog games({ScriptedGame(pings_in(59))}, "");
  const Value report =
      GatherReport(games, trace, trace.Survey(),
                   {.changes = {}, .verdict = ReplayTrace(games, trace.path(), {.changes = {}})});
  EXPECT_EQ(NumberAt(report, "verdict/failures/0/t_s"), 0.5);
  EXPECT_EQ(ToJson(At(report, "differences")), R"([["ping",0.5]])");
  EXPECT_THAT(ToJson(At(report, "events/kinds")),
              AllOf(HasSubstr("\"ping (now)\""), HasSubstr("\"ping\"")));
  EXPECT_THAT(ToJson(At(report, "notes")), HasSubstr("no longer does what was recorded"));
}

TEST_F(ReportTest, ACorpusHasReplaysVerdictsAndReplacesOnlyItsOwnPages) {
  Stroll(2);
  ASSERT_THAT(sh_("mkdir -p all/a && cp run.mcap all/a/b.mcap && cp run.mcap all/a-b.mcap"),
              Passes());
  sh_.folder.Write("all/a-b.expect.json",
                   R"({"expect": [{"event": "player_joined", "count": 0}]})");
  sh_.folder.Write("all/broken.mcap", "no trace");
  const Value corpus = At(sh_("afield report all -o all.html --json").Json(), "corpus");
  const Value replayed = sh_("afield replay all --json").Json();
  ASSERT_EQ(SizeAt(corpus, "traces"), 3U);
  for (const char* key : {"path", "ok", "failures", "error"}) {
    for (int i = 0; i < 3; ++i)
      EXPECT_EQ(At(corpus, Cat("traces/", i, "/", key)), At(replayed, Cat("traces/", i, "/", key)));
  }
  EXPECT_EQ(sh_("LC_ALL=C ls all.traces").out, "a-b-2.html\na-b.html\n");
  EXPECT_THAT(sh_("afield report all -o all.html"), Exits(0, "1 of 3 traces passed"));
  sh_.folder.Write("all.traces/a-b.html", "mine");
  EXPECT_THAT(sh_("afield report all -o all.html"), Exits(2, "a-b.html"));
  EXPECT_EQ(ContentsOf(sh_.folder.Path("all.traces/a-b.html")), "mine");
  EXPECT_THAT(sh_("afield report all -o all/a-b.expect.json --force"), Exits(2, "also an input"));
}

TEST_F(ReportTest, AGameThatCrashesTodayIsDrawnUpToItsCrash) {
  Walk(DeviceClock::kSynchronised, [](int) { return 0; });
  const std::string trace = RecordScript(run_, sh_.folder.Path("run.mcap")).path();
  const auto crash = [](World& world) {
    if (world.tick() == 239) std::raise(SIGKILL);
  };
  Console console(stdout, stderr);
  const std::vector<std::string> words{"game", "report", trace, "-o", sh_.folder.Path("page.html")};
  ASSERT_EQ(RunProgram(GameCatalog({ScriptedGame({crash})}, ""), words, console), 0);
  const Value report = PageData("page.html");
  EXPECT_EQ(At(report, "verdict/failures/0/kind"), Value("crash"));
  EXPECT_EQ(NumberAt(report, "verdict/failures/0/t_s"), 2);
  EXPECT_NEAR(NumberAt(report, "simulated_s"), 239 / 120.0, 1e-6);
}

TEST_F(ReportTest, AWatchedFieldThatDoesNotExistIsRefused) {
  Stroll(1);
  EXPECT_THAT(sh_("afield report run.mcap --watch game.nonesuch -o page.html"),
              Exits(2, "no such field"));
  EXPECT_THAT(sh_("test -e page.html"), Exits(1, ""));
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
  EXPECT_THAT(ToJson(At(report, "recorded/0/points")), HasSubstr("[0.1,0.1,0,1.7,1,0.2,0.2,0,"));
  EXPECT_THAT(ToJson(At(report, "recorded/0/points")), HasSubstr(",4,4,0,1.7,0,6,6,0,1.7,1,"));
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
  // The last fix, and the path at the same time: 19 s, at 30 points a second.
  EXPECT_NEAR(NumberAt(report, "recorded/0/points/96"),
              NumberAt(report, Cat("paths/0/points/", 19 * 30 * 7 + 1)), 0.5);
  EXPECT_NEAR(NumberAt(report, "recorded/0/points/97"),
              NumberAt(report, Cat("paths/0/points/", 19 * 30 * 7 + 2)), 0.5);
  EXPECT_GT(NumberAt(report, "recorded/0/points/96"), 115);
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
  EXPECT_EQ(SizeAt(plan, "faces"), 2U * 8);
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
  EXPECT_GT(NumberAt(report, Cat("recorded/0/points/", SizeAt(report, "recorded/0/points") - 5)),
            lost_until_s);
}

TEST_F(ReportTest, AnotherRevisionIsSaidToBeOneAndTheTraceIsNeverOverwritten) {
  Stroll(2);
  Forge("run.mcap", "old.mcap", [](TraceHeader& header) { header.revision.game += 1; });
  EXPECT_THAT(sh_("afield report old.mcap -o page.html"), Exits(0, "was recorded by revision"));
  EXPECT_THAT(ToJson(At(PageData("page.html"), "notes")), HasSubstr("show today's run"));
  EXPECT_THAT(sh_("afield report run.mcap -o run.mcap"), Exits(2, "run.mcap"));
  EXPECT_THAT(sh_("afield replay run.mcap"), Passes());
}

TEST_F(ReportTest, TheRealWalkFitsInFiveMegabytes) {
  AFIELD_NEEDS_REAL_DATA();
  ASSERT_THAT(sh_("afield import $DATA/walks/belval_crosscall_phone.nmea --bot gun -o walk.mcap"),
              Passes());
  EXPECT_LT(NumberAt(sh_("afield report walk.mcap -o walk.html --json").Json(), "size_bytes"), 5e6);
  const Value report = PageData("walk.html");
  EXPECT_EQ(SizeAt(report, "recorded/0/points"), 5U * 2627);
  EXPECT_NEAR(NumberAt(report, "streams/0/rate_hz/median"), 1, 0.01);
}

}  // namespace
}  // namespace afield
