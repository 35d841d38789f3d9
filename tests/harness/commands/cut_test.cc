#include <complex>

#include "absl/strings/str_format.h"
#include "afield/random.h"
#include "afield/text.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

double RealAt(const Value& tree, std::string_view path) { return *At(tree, path).number(); }

class CutTest : public CliTest {
 protected:
  // A synthetic GPS walk, from a file whose name tells where it was.
  void SetUp() override {
    ASSERT_THAT(
        sh_("afield simulate stroll --sensors rtk --duration 60 -o made.mcap && "
            "afield export made.mcap samples --role head | grep '\"fix\"' >elm-street.jsonl && "
            "afield import elm-street.jsonl --units m --bot gun -o run.mcap"),
        Passes());
  }

  Value Last(const std::string& export_arguments) {
    return sh_(Cat("afield export ", export_arguments, " | tail -1")).Json();
  }
};

TEST_F(CutTest, ALevelThatIsFarAwayOrStillAMapIsPointedOut) {
  sh_.folder.Write(
      "far.json",
      R"({"afield_level": 1, "game": "shooter", "anchor": {"lat_deg": -12, "lon_deg": 34}})");
  EXPECT_THAT(sh_("afield import elm-street.jsonl --level far.json -o x.mcap"),
              Exits(0, "km from the level's anchor"));
  EXPECT_THAT(sh_("afield cut run.mcap --fresh --from 50 -o x.mcap").err, Not(HasSubstr("anchor")));
  sh_.folder.Write("town.osm", "<osm/>");
  EXPECT_THAT(sh_("afield simulate stroll --level town.osm -o x.mcap"),
              Exits(2, "level town.osm -o"));
}

TEST_F(CutTest, AWindowIsPlayedWhereItHappenedInTheLevel) {
  ASSERT_THAT(
      sh_("afield cut run.mcap --fresh --from 40 --to 55 -o part.mcap && afield replay part.mcap"),
      Exits(0, "1800 ticks"));
  ASSERT_THAT(sh_("afield cut run.mcap --to 55 -o start.mcap"), Passes());
  for (const char* role : {"head", "gun"}) {
    const Value whole = Last(Cat("start.mcap poses --role ", role));
    const Value part = Last(Cat("part.mcap poses --role ", role));
    for (const char* axis : {"position_m/0", "position_m/1"}) {
      EXPECT_NEAR(RealAt(part, axis), RealAt(whole, axis), 0.01) << role;
    }
  }
  EXPECT_THAT(sh_("afield cut run.mcap --from 70 -o none.mcap"), Exits(2, "nothing lies between"));
}

TEST_F(CutTest, AReceiversZerosDoNotGiveAwayWhereAMovedRunWas) {
  // The first and third fixes are zeros.
  ASSERT_THAT(
      sh_(R"(sed -E '1s/"(lat|lon)_deg":[-0-9.]+/"\1_deg":0/g; 3s/"(lat|lon)_deg":[-0-9.]+/"\1_deg":0/g' )"
          "elm-street.jsonl >zeros.jsonl && afield import zeros.jsonl -o zeros.mcap"),
      Passes());
  for (const char* window : {"", "--from 5"}) {
    ASSERT_THAT(
        sh_(Cat("afield cut zeros.mcap --fresh --force --move-to 20,30 -o moved.mcap ", window)),
        Passes());
    const TraceReader trace = TraceReader::Open(sh_.folder.Path("moved.mcap")).value();
    const Value anchor = At(trace.header().setup.level, "anchor/lat_deg");
    if (!anchor.is_null()) {
      EXPECT_NEAR(*anchor.number(), 20, 0.01);
    }
    int fixes = 0;
    TraceCursor cursor = trace.Read({.samples = true});
    while (const TraceRecord* record = cursor.Next()) {
      const auto* fix = std::get_if<GnssFix>(&std::get<Sample>(*record).payload);
      if (fix == nullptr || fix->kind == FixKind::kNone) continue;
      ++fixes;
      ASSERT_NEAR(fix->lat_deg, 20, 0.01);
      ASSERT_NEAR(fix->lon_deg, 30, 0.01);
    }
    EXPECT_GT(fixes, 50);
  }
}

TEST_F(CutTest, SurveyedMarkersMoveEvenInARunWithNoFix) {
  sh_.folder.Write("rig.json",
                   R"({"afield_rig": 1, "markers": {"door": {"lat_deg": 51.5, "lon_deg": 7.25}}})");
  ASSERT_THAT(sh_("afield simulate stroll --duration 1 --rig rig.json -o run.mcap && afield cut "
                  "run.mcap --move-to 20,30 -o moved.mcap"),
              Passes());
  const Value rig = TraceReader::Open(sh_.folder.Path("moved.mcap"))->header().setup.rig;
  EXPECT_NEAR(RealAt(rig, "markers/door/lat_deg"), 20, 1e-9);
}

TEST_F(CutTest, AMovedRunKeepsItsShapeAndNothingOfItsPlace) {
  ASSERT_THAT(sh_("afield cut run.mcap --fresh --from 20 -o here.mcap && afield cut run.mcap "
                  "--fresh --from 20 "
                  "--move-to -70,179.9999 -o moved.mcap"),
              Passes());
  const Value first = sh_("afield export moved.mcap samples --role head | head -1").Json();
  EXPECT_NEAR(RealAt(first, "lat_deg"), -70, 1e-9);
  EXPECT_NEAR(RealAt(first, "lon_deg"), 179.9999, 1e-9);
  const Value here = Last("here.mcap poses --role head");
  const Value moved = Last("moved.mcap poses --role head");
  for (const char* axis : {"position_m/0", "position_m/1"})
    EXPECT_NEAR(RealAt(moved, axis), RealAt(here, axis), 0.01);

  const TraceHeader header = TraceReader::Open(sh_.folder.Path("moved.mcap"))->header();
  EXPECT_NEAR(RealAt(header.setup.level, "anchor/lat_deg"), -70, 0.01);
  EXPECT_THAT(ToJson(header.setup.rig) + sh_("afield info moved.mcap").out,
              Not(HasSubstr("elm-street")));
  EXPECT_THAT(sh_("afield info here.mcap").out, HasSubstr("elm-street"));
}

// A walk to the north-east at 60 degrees north, with minutes rounded to four decimals.
std::string NmeaWalk() {
  std::string log;
  Random dice(1, "walk");
  for (int s = 0; s < 600; ++s) {
    const double north = 10 + 0.0004 * s + dice.Uniform(0, 0.0002);
    const double east = 20 + 0.001 * s + dice.Uniform(0, 0.0006);
    const std::string body =
        absl::StrFormat("GPRMC,12%02d%02d.00,A,60%07.4f,N,010%07.4f,E,2.3,50.0,140324,,,A", s / 60,
                        s % 60, north, east);
    int sum = 0;
    for (const char c : body) sum ^= c;
    log += absl::StrFormat("$%s*%02X\r\n", body, sum);
  }
  return log;
}

// How strongly the fixes' longitudes gather on a grid of this step: 1 if all do, and near 0 if
// none.
double Gathering(const std::vector<Value>& fixes, double step_deg) {
  std::complex<double> sum;
  for (const Value& fix : fixes)
    sum += std::polar(1.0, 2 * kPi * RealAt(fix, "lon_deg") / step_deg);
  return std::abs(sum) / static_cast<double>(fixes.size());
}

TEST_F(CutTest, AMovedWalkKeepsNoNoteNoDateAndNoRounding) {
  sh_.folder.Write("walk.nmea", NmeaWalk());
  ASSERT_THAT(sh_("afield import walk.nmea --level empty -o plain.mcap"), Passes());
  bool marked = false;
  Forge("plain.mcap", "walk.mcap", nullptr, [&marked](TraceRecord& record) {
    auto* sample = std::get_if<Sample>(&record);
    if (sample == nullptr || !sample->is_data()) return;
    if (sample->arrival > Time{} + Seconds(100) && !std::exchange(marked, true)) {
      sample->payload = Command{"bookmark", Value::Object{{"note", "by the school"}}};
    }
  });
  ASSERT_THAT(sh_("afield info walk.mcap"), Exits(0, "by the school"));
  ASSERT_THAT(sh_("afield cut walk.mcap --move-to 0,0 -o moved.mcap"), Passes());

  EXPECT_THAT(sh_("afield info moved.mcap").out,
              testing::AllOf(HasSubstr("bookmarks"), Not(HasSubstr("school"))));
  TraceCursor cursor = TraceReader::Open(sh_.folder.Path("moved.mcap"))->Read({.samples = true});
  while (const TraceRecord* record = cursor.Next()) {
    const auto& sample = std::get<Sample>(*record);
    ASSERT_LT(std::abs(sample.device_time.value_or(Time{}).seconds()), 700);
    const auto* fix = std::get_if<GnssFix>(&sample.payload);
    ASSERT_TRUE(fix == nullptr || !fix->utc_ns);
  }
  // On the equator, the old grid would have a step of about its own times the cosine of 60 degrees.
  const double step_deg = 1e-4 / 60;
  EXPECT_GT(Gathering(sh_("afield export walk.mcap samples | grep lon_deg").Lines(), step_deg),
            0.99);
  const std::vector<Value> moved = sh_("afield export moved.mcap samples | grep lon_deg").Lines();
  double most = 0;
  for (int i = 0; i < 400; ++i)
    most = std::max(most, Gathering(moved, step_deg * (0.495 + i * 2e-5)));
  EXPECT_LT(most, 0.2);
}

TEST_F(CutTest, AMovedWindowsAnchorIsOffTheGridAndItsHeightsCountFromTheFirstKnown) {
  std::string log;
  for (int s = 0; s < 40; ++s) {
    log += absl::StrFormat(
        R"({"t_s": %d, "role": "head", "kind": "fix", "lat_deg": %.5f, "lon_deg": %.5f%s})"
        "\n",
        s, 60 + 1e-5 * s, 10 + 1e-5 * ((s * s) % 3), s % 8 == 7 ? R"(, "height_m": 349)" : "");
  }
  sh_.folder.Write("walk.jsonl", log);
  ASSERT_THAT(sh_("afield import walk.jsonl --level empty -o walk.mcap && afield cut walk.mcap "
                  "--from 9.5 --fresh --move-to 60,50 -o moved.mcap"),
              Passes());
  const Value level = TraceReader::Open(sh_.folder.Path("moved.mcap"))->header().setup.level;
  EXPECT_GT(std::abs(std::remainder((RealAt(level, "anchor/lat_deg") - 60) / 1e-5, 1)), 1e-3);
  EXPECT_EQ(RealAt(level, "anchor/height_m"), 0);
  const std::vector<Value> fixes = sh_("afield export moved.mcap samples | grep height_m").Lines();
  ASSERT_EQ(fixes.size(), 4);
  for (const Value& fix : fixes) EXPECT_EQ(RealAt(fix, "height_m"), 0);
}

TEST_F(CutTest, AMonsterThatWasDeadDoesNotPassForTheOpeningOfARun) {
  ASSERT_THAT(sh_("afield simulate patrol --duration 8 -o patrol.mcap"), Exits(0, "killed"));
  EXPECT_THAT(sh_("afield cut patrol.mcap --from 5 --to 6.9 -o part.mcap"), Exits(2, "sentry"));
}

TEST_F(CutTest, AWindowThatPlaysDifferentlyIsRefusedWithAStartThatDoesNot) {
  // The armour is taken before 4 s, and is not there at 10 s, when the walker comes back to it.
  sh_.folder.Write("s.json", R"({"afield_scenario": 1, "duration_s": 12,
    "level": {"afield_level": 1, "game": "shooter", "entities": [{"class": "armour", "position_m": [3, 0, 0]}]},
    "sources": [{"kind": "keyframes", "poses": [{"t_s": 0, "position_m": [-3, 0, 1.7]},
      {"t_s": 2.2, "position_m": [-3, 0, 1.7]}, {"t_s": 3.9, "position_m": [3, 0, 1.7]}, {"t_s": 5, "position_m": [6, 0, 1.7]},
      {"t_s": 8, "position_m": [6, 0, 1.7]}, {"t_s": 10, "position_m": [3, 0, 1.7]}]}]})");
  ASSERT_THAT(sh_("afield simulate s.json -o there.mcap"), Exits(0, "picked_up 1"));
  EXPECT_THAT(sh_("afield cut there.mcap --from 7 -o part.mcap"),
              testing::AllOf(Exits(2, "The latest start that does is --from 3."),
                             Exits(2, "picked_up: recorded 0, now 1")));
  EXPECT_THAT(FilesIn(sh_.folder.path(), "part.mcap"), testing::IsEmpty());
  EXPECT_THAT(sh_("afield cut there.mcap --from 3 -o part.mcap"), Exits(0, "picked_up 1"));
  EXPECT_THAT(sh_("afield cut there.mcap --from 7 --fresh -o part.mcap"), Exits(0, "5 s"));
}

TEST_F(CutTest, StartsAreBisectedWhereEachWouldCostMostOfARun) {
  // The same, but the walker comes back after five minutes.
  sh_.folder.Write("s.json", R"({"afield_scenario": 1, "duration_s": 302,
    "level": {"afield_level": 1, "game": "shooter", "entities": [{"class": "armour", "position_m": [3, 0, 0]}]},
    "sources": [{"kind": "keyframes", "poses": [{"t_s": 0, "position_m": [-3, 0, 1.7]},
      {"t_s": 2.2, "position_m": [-3, 0, 1.7]}, {"t_s": 3.9, "position_m": [3, 0, 1.7]}, {"t_s": 5, "position_m": [6, 0, 1.7]},
      {"t_s": 298, "position_m": [6, 0, 1.7]}, {"t_s": 300, "position_m": [3, 0, 1.7]}]}]})");
  ASSERT_THAT(sh_("afield simulate s.json -o there.mcap"), Exits(0, "picked_up 1"));
  EXPECT_THAT(sh_("afield cut there.mcap --from 110 -o part.mcap"),
              Exits(2, "A start that does is --from 3."));
}

TEST_F(CutTest, ARealWalksHitsAreKeptOrTheCutIsRefused) {
  AFIELD_NEEDS_REAL_DATA();
  ASSERT_THAT(sh_("afield import \"$DATA\"/walks/belval_logger_may.nmea --bot gun -o walk.mcap"),
              Passes());
  EXPECT_THAT(sh_("afield cut walk.mcap --from 100 --to 160 -o part.mcap"),
              Exits(2, "The latest start that does is --from "));
}

}  // namespace
}  // namespace afield
