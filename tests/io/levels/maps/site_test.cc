// Keep-out areas, boundaries and safe stocking. The expected places come from each map's drawing.
#include <gmock/gmock.h>

#include "afield/bounds.h"
#include "afield/keep_out.h"
#include "afield/text.h"
#include "core/world/level_reader.h"
#include "io/base/json.h"
#include "io/levels/maps/level_preview.h"
#include "tests/io/levels/maps/map_text.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

// 200 m square, with a shed in its south-west corner.
std::string Town() {
  return absl::StrFormat("<bounds minlat='%f' minlon='%f' maxlat='%f' maxlon='%f'/>",
                         -100 / kDegreeNorthM, -100 / kDegreeEastM, 100 / kDegreeNorthM,
                         100 / kDegreeEastM) +
         OsmWay(99, Plot(-95, -95, -90, -90), "building=shed");
}

std::string Street(const std::string& tags = "highway=residential") {
  return OsmWay(50, {{-150, 30}, {0, 30}, {150, 30}}, tags);
}

Level LevelOf(const Imported& world) { return ReadLevel(ValueReader(world.level, "level")); }

std::string_view KindAt(const Imported& world, Vec3 point_m) {
  const std::optional<Hazard> hazard = KeepOut(LevelOf(world)).Near(point_m);
  return hazard ? NameOf(hazard->kind) : "";
}

// The box round everything in a level that is stocked thickly.
Bounds StockedPart(const std::string& body, WorldOptions options = {}) {
  options.counts = {{"monster", 60}, {"item", 200}};
  Bounds box;
  for (const Value& entity : ImportOsm(body, options).Entities()) {
    box.Add(VectorIn(entity, "position_m"));
  }
  return box;
}

std::string Feature(const Corners& ring, const std::string& properties) {
  return Cat(R"({"type": "Feature", "properties": )", properties,
             R"(, "geometry": {"type": "Polygon", "coordinates": [)", GeoJsonRing(ring), "]}}");
}

std::string Collection(const std::string& features) {
  return Cat(R"({"type": "FeatureCollection", "features": [)", features, "]}");
}

TEST(SiteSurvey, AreasAreKnownByTheirTagsAndHaveAMargin) {
  const std::map<std::string, std::string> cases = {{"amenity=parking", "car_park"},
                                                    {"amenity=parking;parking=underground", ""},
                                                    {"natural=water", "water"},
                                                    {"leisure=swimming_pool", "water"},
                                                    {"landuse=construction", "building_site"},
                                                    {"landuse=railway", "railway"},
                                                    {"highway=service;area=yes", "road"},
                                                    {"landuse=residential", "private"},
                                                    {"leisure=park;access=private", "private"},
                                                    {"leisure=park;access=private;foot=yes", ""},
                                                    {"landuse=grass", ""},
                                                    {"highway=pedestrian;area=yes", ""},
                                                    {"landuse=highway", "road"},
                                                    {"parking=surface", "car_park"},
                                                    {"hazard=minefield", "other"},
                                                    {"leisure=pitch;sport=archery", "other"},
                                                    {"landuse=quarry", "other"}};
  for (const auto& [tags, kind] : cases) {
    const Imported world = ImportOsm(Town() + OsmWay(1, Plot(20, 20, 60, 60), tags));
    EXPECT_EQ(KindAt(world, {40, 40}), kind) << tags;
    EXPECT_EQ(KindAt(world, {19.2, 40}), kind) << tags;
    EXPECT_EQ(KindAt(world, {14, 40}), "") << tags;
    EXPECT_EQ(KindAt(world, {0, 101}), "outside");
  }
}

TEST(SiteSurvey, LinesAreAsWideAsTheirTagsSay) {
  // From the middle to the edge of the margin.
  const std::map<std::string, double> reaches_m = {
      {"highway=residential", 5.5},
      {"highway=residential;width=20", 12},
      {"highway=primary;lanes=6", 12.9},
      {"highway=residential;width=3,5", 3.75},
      {"highway=residential;width=40 ft", 8.1},
      {"highway=residential;width=0.5", 3.65},
      {"highway=residential;width=14-20", 12},
      {"highway=residential;est_width=20", 12},
      {"highway=residential;lanes:forward=3;lanes:backward=3", 11.9},
      {"highway=pedestrian;motor_vehicle=yes", 5.5},
      {"highway=service;bridge=yes", 4.5},
      {"highway=service;tunnel=building_passage", 4.5},
      {"highway=unheard_of", 5.5},
      {"railway=rail", 7},
      {"waterway=stream", 3},
      {"highway=footway;access=private", 2.25}};
  for (const auto& [tags, reach_m] : reaches_m) {
    const Imported world = ImportOsm(Town() + Street(tags));
    EXPECT_NE(KindAt(world, {10, 30 - reach_m + 0.1}), "") << tags;
    EXPECT_EQ(KindAt(world, {10, 30 - reach_m - 0.1}), "") << tags;
  }
  for (const char* tags : {"highway=primary;tunnel=yes", "waterway=stream;tunnel=culvert",
                           "railway=abandoned", "highway=proposed", "highway=footway"}) {
    EXPECT_EQ(KindAt(ImportOsm(Town() + Street(tags)), {10, 30}), "") << tags;
  }
  const Imported loop = ImportOsm(Town() + OsmWay(1, Plot(20, 20, 80, 80), "highway=residential"));
  EXPECT_EQ(KindAt(loop, {20, 50}), "road");
  EXPECT_EQ(KindAt(loop, {50, 50}), "");
}

TEST(SiteSurvey, NothingStandsInOrNearAnAreaWhateverTheSeed) {
  const std::string town = Town() + Street() + OsmWay(1, Plot(10, -60, 70, 0), "amenity=parking") +
                           OsmWay(2, Plot(-70, -50, -20, 0)) + OsmWay(3, Plot(-60, -40, -30, -10)) +
                           OsmRelation({2}, 3, ";natural=water");
  for (uint64_t seed = 1; seed <= 20; ++seed) {
    const Imported world =
        ImportOsm(town, {.seed = seed, .counts = {{"monster", 30}, {"item", 50}}});
    EXPECT_EQ(world.Entities().size(), 81);
    for (const Value& entity : world.Entities()) {
      const Vec3 at = VectorIn(entity, "position_m");
      EXPECT_LT(at.y, 30 - 3.5 - 6) << "beyond or near the street";
      EXPECT_GT(std::max(std::abs(at.x - 40), std::abs(at.y + 30)), 30 + 6) << "the car park";
      EXPECT_GT(std::max(std::abs(at.x + 45), std::abs(at.y + 25)), 25 + 6)
          << "the lake, or its island";
      EXPECT_LT(std::max(std::abs(at.x), std::abs(at.y)), 96);
    }
  }
}

TEST(SiteSurvey, TheFarSideOfARoadIsStockedOnlyIfThereIsACrossing) {
  const auto path = [](const std::string& tags) {
    return OsmWay(1, {{0, 10}, {0, 30}, {0, 50}}, tags);
  };
  const auto node = [](const std::string& tags) {
    return absl::StrFormat("<node id='30' lat='%.10f' lon='0'>%s</node>", 30 / kDegreeNorthM,
                           OsmTags(tags));
  };
  const std::map<std::string, bool> cases = {
      {"", false},
      {path("highway=footway"), false},
      {path("highway=footway;footway=crossing"), true},
      {path("highway=path;path=crossing;crossing=informal"), false},
      {path("highway=footway;bridge=yes"), true},
      {path("highway=footway;bridge=yes;foot=no"), false},
      {node("highway=crossing"), true},
      {node("highway=crossing;crossing=no"), false}};
  for (const auto& [extra, crosses] : cases) {
    EXPECT_EQ(StockedPart(Town() + Street() + extra).high.y > 30, crosses) << extra;
    const KeepOut keep_out(LevelOf(ImportOsm(Town() + Street() + extra)));
    EXPECT_EQ(keep_out.OnFootway({0, 30}), crosses) << extra;
    EXPECT_TRUE(keep_out.Near({0, 30})) << "a crossing is still a road";
  }
  EXPECT_GT(
      StockedPart(Town() + Street("highway=primary;bridge=yes") + path("highway=path")).high.y, 30);
  EXPECT_LT(StockedPart(Town() + Street("barrier=fence")).high.y, 30);
  EXPECT_GT(StockedPart(Town() + Street("barrier=fence") + path("highway=path")).high.y, 30);
  EXPECT_LT(StockedPart(Town() + Street("barrier=fence") + path("highway=path") +
                        node("barrier=gate;access=private"))
                .high.y,
            30);
}

TEST(SiteSurvey, WhatTheEdgeOfAnExtractCutsIsStillKeptOutOf) {
  const Imported lake =
      ImportOsm(Town() + Street("") + OsmRelation({50, 77}, 78, ";natural=water"));
  EXPECT_EQ(KindAt(lake, {0, 80}), "water");
  EXPECT_EQ(KindAt(lake, {0, 0}), "");
  const std::string road = absl::StrReplaceAll(OsmWay(1, {{-150, 30}, {20, 30}}, "highway=primary"),
                                               {{"<tag", "<nd ref='7'/><tag"}});
  EXPECT_EQ(KindAt(ImportOsm(Town() + road), {90, 30}), "road");
  const std::string crescent = absl::StrReplaceAll(
      OsmWay(1, {{-60, -50}, {-60, 30}, {60, 30}, {60, -50}}, "highway=primary"),
      {{"<nd ref='600030'/>", "<nd ref='7'/><nd ref='600030'/>"}});
  for (const double x : {-60, 60}) EXPECT_EQ(KindAt(ImportOsm(Town() + crescent), {x, 80}), "road");
}

// OpenStreetMap draws a coast with the land on its left.
TEST(SiteSurvey, TheSeaIsOnTheRightOfACoastHoweverItIsCutUpOrBuiltOn) {
  const std::string west = OsmWay(2, {{0, 30}, {-150, 30}}, "natural=coastline");
  const std::string east = OsmWay(1, {{150, 30}, {0, 30}}, "natural=coastline");
  const std::string pavilion = OsmWay(3, Plot(0, 50, 30, 80), "building=yes");
  for (const std::string& rest : {east, east + pavilion, std::string()}) {
    const Imported world = ImportOsm(Cat(Town(), west, rest));
    EXPECT_EQ(KindAt(world, {-50, 80}), "water");
    EXPECT_EQ(KindAt(world, {-50, 0}), "");
  }
  const Imported island =
      ImportOsm(Town() + OsmWay(1, Plot(-50, -50, 50, 50), "natural=coastline"));
  EXPECT_EQ(KindAt(island, {80, 0}), "water");
  EXPECT_EQ(KindAt(island, {0, 0}), "");
}

TEST(SiteSurvey, NothingIsPlayedOnAPierThoughTheShoreIsDrawnRoundIt) {
  const std::string coast =
      OsmWay(1, {{150, 30}, {20, 30}, {20, 90}, {-20, 90}, {-20, 30}, {-150, 30}},
             "natural=coastline") +
      OsmWay(2, {{0, 0}, {0, 85}}, "highway=footway");
  ASSERT_GT(StockedPart(Town() + coast).high.y, 40);
  for (const char* tags : {"man_made=pier", "man_made=breakwater;area=yes", "man_made=groyne",
                           "man_made=pier;highway=pedestrian;area=yes"}) {
    const std::string harbour = Town() + coast + OsmWay(3, Plot(-20, 30, 20, 90), tags);
    EXPECT_EQ(KindAt(ImportOsm(harbour), {0, 60}), "water") << tags;
    EXPECT_LT(StockedPart(harbour).high.y, 30 - 6) << tags;
  }
  const Imported line = ImportOsm(Town() + Street("man_made=pier;highway=footway;width=10"));
  EXPECT_EQ(KindAt(line, {10, 23.1}), "water");
  EXPECT_EQ(KindAt(line, {10, 22.9}), "");
}

TEST(SiteSurvey, GardensArePresumedButNotInAPark) {
  const Imported world =
      ImportOsm(Town() + Street() + OsmWay(1, Plot(0, 45, 10, 55), "building=yes") +
                OsmWay(2, Plot(0, -60, 10, -50), "building=yes") +
                OsmWay(3, Plot(-90, -70, -20, 0), "landuse=residential") +
                OsmWay(4, Plot(-70, -50, -40, -20), "leisure=park"));
  EXPECT_EQ(KindAt(world, {5, 63}), "private");
  EXPECT_EQ(KindAt(world, {5, -45}), "") << "no street leads to it";
  EXPECT_EQ(KindAt(world, {-80, -35}), "private");
  EXPECT_EQ(KindAt(world, {-55, -35}), "");
}

TEST(SiteSurvey, GeoJsonGivesTheSameAreasAndSaysWhenItShowsNoRoads) {
  const std::string hall = Feature(Plot(-40, -40, -20, -20), R"({"building": "yes"})");
  const std::string street = Cat(R"({"type": "Feature", "properties": {"highway": "service"},
      "geometry": {"type": "LineString", "coordinates": )",
                                 GeoJsonRing({{-90, 10}, {90, 10}}), "}}");
  const Imported world(
      ImportContents("a.geojson", Collection(hall + "," + street), {.anchor = Geodetic{}}));
  EXPECT_EQ(KindAt(world, {0, 10}), "road");
  EXPECT_FALSE(LevelOf(world).uncharted);
  const std::string by_gdal = absl::StrReplaceAll(
      street, {{R"("highway": "service")",
                R"("other_tags": "\"gauge\"=>\"1435\",\"railway\"=>\"rail\"")"}});
  EXPECT_EQ(KindAt(Imported(ImportContents("a.geojson", Collection(hall + "," + by_gdal),
                                           {.anchor = Geodetic{}})),
                   {0, 10}),
            "railway");
  EXPECT_TRUE(LevelOf(Imported(ImportContents("a.geojson", Collection(hall)))).uncharted);
}

TEST(SiteSurvey, TheUsersBoundaryHoldsEverythingAndCanAddAreas) {
  ScratchFolder folder;
  const auto drawn = [&folder](const std::string& features) {
    return WorldOptions{.boundary_path = folder.Write("b.geojson", Collection(features))};
  };
  const std::string field = Feature(Plot(-60, -60, 0, 0), R"({"name": "our field"})");
  const Bounds box =
      StockedPart(Town() + Street(),
                  drawn(field + "," + Feature(Plot(-20, -70, 10, 10), R"({"natural": "water"})")));
  EXPECT_TRUE(box.low.x > -60 && box.low.y > -60 && box.high.x < -20 && box.high.y < 0);

  const auto with = [&](const std::string& feature) {
    return ImportContents("a.osm", OsmFile(Town()), drawn(Cat(feature, ",", field)));
  };
  for (const char* vague : {"{}", R"({"name": "pond"})", R"({"natural": "pond"})"}) {
    EXPECT_THAT(with(Feature(Plot(-20, -20, -10, -10), vague)),
                FailsWith("features[0]: it is not clear"));
  }
  EXPECT_THAT(
      with(
          R"({"properties": {"natural": "water"}, "geometry": {"type": "Point", "coordinates": [0, 0]}})"),
      FailsWith("a point has no size"));
  EXPECT_EQ(with(Feature(Plot(-20, -20, -10, -10), R"({"building": "yes"})"))->buildings, 2);

  const std::string estate =
      OsmFile(Town() + OsmWay(1, Plot(-120, -120, 120, 120), "landuse=residential"));
  EXPECT_THAT(ImportContents("a.osm", estate), FailsWith("no open ground"));
  EXPECT_THAT(ImportContents("a.osm", estate, drawn(field)), FailsWith("access=yes"));
  EXPECT_THAT(
      ImportContents("a.osm", estate, drawn(Feature(Plot(-60, -60, 0, 0), R"({"access": "yes"})"))),
      IsOk());
  EXPECT_THAT(ImportContents("a.osm", estate, drawn("")),
              FailsWith("b.geojson: there is no boundary"));
  EXPECT_THAT(ImportContents("a.osm", estate, drawn(Feature(Plot(5000, 0, 5100, 99), "{}"))),
              FailsWith("not on the map"));
  EXPECT_THAT(ImportContents("a.osm", estate, drawn(Feature(Plot(0, 0, 5100, 99), "{}"))),
              FailsWith("over 1000 m"));
}

TEST(SiteSurvey, ALevelThatIsMovedLeavesItsRoadsBehind) {
  const std::string level = ToJson(ImportOsm(Town() + Street()).level);
  const Level moved =
      LevelOf(Imported(ImportContents("a.json", level, {.anchor = Geodetic{5, 5}})));
  EXPECT_TRUE(moved.keep_out.empty() && moved.uncharted && !moved.boundary_m.empty());
  EXPECT_EQ(KindAt(Imported(ImportContents("a.json", level, {.anchor = Geodetic{}})), {0, 30}),
            "road");
}

TEST(SiteSurvey, ThePlanNamesItsAreasAndKeepsNamesAsText) {
  const std::string plan =
      PreviewOf(ImportOsm(Town() + absl::StrReplaceAll(Street("highway=service;name=@script> Row"),
                                                       {{"@", "&lt;"}})),
                {});
  EXPECT_THAT(plan, HasSubstr("<title>road: &lt;script&gt; Row (way 50)</title>"));
  EXPECT_THAT(plan, Not(HasSubstr("<script")));
  EXPECT_THAT(plan, HasSubstr("no substitute for a spotter"));
}

}  // namespace
}  // namespace afield
