// Location games: places on Earth, geofences and counters.
#include <gmock/gmock.h>

#include "afield/geofence.h"
#include "tests/games/stage/staging.h"
#include "tests/support/program.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

constexpr std::string_view kEquator = R"("lat_deg": 0, "lon_deg": 0)";

std::string OnEarth(std::string_view anchor, std::string_view place) {
  return Cat(R"("anchor": {)", anchor, R"(}, "entities": [{"class": "volume", "name": "oak", )",
             place, R"(, "properties": {"geofence_m": 10}}])");
}

TEST(Places, EntityLiesWhereWgs84Says) {
  // At the equator a degree is 110,574.3 m northward and 111,319.5 m eastward.
  Studio studio(OnEarth(R"("lat_deg": 0, "lon_deg": 179.9995)",
                        R"("lat_deg": -0.001, "lon_deg": -179.9995, "position_m": [1, 0, 2])"));
  studio.RunUntil(0.1);
  EXPECT_LT(Distance(studio.PositionOf("oak"), {112.3195, -110.5743, 2}), 0.001);
}

TEST(Places, PlaceThatCannotBeMeantIsRefused) {
  const std::string_view near = R"("lat_deg": 0.001, "lon_deg": 0)";
  EXPECT_THAT(Studio::MistakeIn(OnEarth("", near)), HasSubstr("entities[0].lat_deg: needs the"));
  EXPECT_THAT(Studio::MistakeIn(OnEarth(Cat(kEquator, R"(, "start_yaw_deg": 90)"), near)),
              HasSubstr("start_yaw_deg"));
  EXPECT_THAT(Studio::MistakeIn(OnEarth(kEquator, R"("lat_deg": 0)")),
              HasSubstr("lon_deg: is missing"));
  // The far side of the Earth is straight below.
  EXPECT_THAT(Studio::MistakeIn(OnEarth(kEquator, R"("lat_deg": 0, "lon_deg": 180)")),
              HasSubstr("over 100 km from the anchor"));
}

TEST(Places, EntitiesGoAlongWhenTheLevelIsMoved) {
  const Shell shell;
  shell.folder.Write("a.json", Cat(R"({"afield_level": 1, "game": "stage", )",
                                   OnEarth(kEquator, R"("lat_deg": 0.001, "lon_deg": 0)"), "}"));
  for (const std::string_view move : {"--here", "--anchor 60,25"}) {
    const Outcome moved =
        shell(Cat("afield level a.json ", move, " -o b.json --force >&2 && cat b.json"));
    ASSERT_EQ(moved.status, 0) << moved.err;
    EXPECT_TRUE(At(moved.Json(), "entities/0/lat_deg").is_null());
    EXPECT_NEAR(*At(moved.Json(), "entities/0/position_m/1").number(), 110.5743, 0.001);
  }
}

TrackedPose StandingAt(double east_m, double sigma_m) {
  return {.world_from_body = {{east_m, 0, 50}},
          .position_sigma_m = sigma_m,
          .has_position = true,
          .position_quality = PoseQuality::kMeasured};
}

TEST(Geofence, IsEnteredAtItsRadiusAndLeftThreeSigmasBeyond) {
  const Geofence fence{.radius_m = 10};
  EXPECT_FALSE(fence.Holds(StandingAt(10.1, 4), false));
  EXPECT_TRUE(fence.Holds(StandingAt(9.9, 4), false));
  EXPECT_TRUE(fence.Holds(StandingAt(21.9, 4), true));
  EXPECT_FALSE(fence.Holds(StandingAt(22.1, 4), true));
  EXPECT_TRUE(fence.Holds(StandingAt(10.9, 0), true));
  EXPECT_FALSE(fence.Holds(StandingAt(11.1, 0), true));
}

TEST(Geofence, PlayerWhoIsNotTrackedStaysAsTheyWere) {
  EXPECT_FALSE(Geofence().Holds({}, false));
  TrackedPose lost = StandingAt(100, 1);
  lost.position_quality = PoseQuality::kLost;
  EXPECT_TRUE(Geofence().Holds(lost, true));
}

TEST(Fences, EachPlayerEntersAndLeavesByThemselves) {
  Studio studio(OnEarth(kEquator, kEquator));
  studio.Track("head", [](double t_s) { return Pose{{2 * t_s - 15, 0, 1.7}}; });
  studio.Track("player2/head", [](double t_s) { return Pose{{0, 10 + 0.4 * Cos(t_s / 2), 1.7}}; });
  studio.RunUntil(25);
  EXPECT_THAT(studio.Lines({"fence_entered", "fence_left"}),
              ElementsAre("fence_entered player1 oak", "fence_entered player2 oak",
                          "fence_left player1 oak"));
  EXPECT_TRUE(studio.RestoresExactly());
}

constexpr std::string_view kScore = R"(, "counters": {"score": {"start": 1, "label": "Score"}})";

TEST(Counters, RulesChangeAndTestThem) {
  Studio studio(Staging(R"(
      {"on": ["spawned", "ping"], "counters": {"score": {"max": 6}}, "do": [
        {"action": "count", "counter": "score", "by": 2},
        {"action": "start_timer", "event": "ping", "after_s": 4}]},
      {"on": "ping", "counters": {"score": 7}, "do": [
        {"action": "destroy"}, {"action": "count", "counter": "score", "to": -4}]})",
                        {Entity("thing", "a")}, "", kScore));
  studio.RunUntil(21);
  std::vector<int64_t> values;
  for (const Event& event : studio.log()) {
    if (event.name != "counted") continue;
    values.push_back(*event.Get<int64_t>("value"));
    EXPECT_EQ(event.subject.name, "a");
  }
  EXPECT_THAT(values, ElementsAre(3, 5, 7, -4));
  Scene scene;
  studio.simulation().Present({}, scene);
  ASSERT_EQ(scene.hud.size(), 1U);
  EXPECT_EQ(scene.hud[0].label + scene.hud[0].text, "Score-4");
  EXPECT_TRUE(studio.RestoresExactly());
}

TEST(Counters, MisspeltOneIsRefused) {
  for (const std::string_view rule :
       {R"({"on": "hit", "counters": {"scor": 1}})",
        R"({"on": "hit", "do": [{"action": "count", "counter": "scor"}]})"}) {
    EXPECT_THAT(Studio::MistakeIn(Staging(rule, {}, "", kScore)), HasSubstr(R"(mean "score"?)"));
  }
  EXPECT_THAT(Studio::MistakeIn(Staging("", {}, "", R"(, "counters": {"a.b": {}})")),
              HasSubstr("only letters"));
}

}  // namespace
}  // namespace afield
