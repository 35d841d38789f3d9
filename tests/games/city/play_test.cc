#include <gmock/gmock.h>

#include "afield/testing/matchers.h"
#include "tests/games/city/site.h"

namespace afield {
namespace {

using ::testing::AllOf;
using ::testing::Contains;

auto Refused(const std::string& why) {
  return Contains(AllOf(IsEvent("refused"), HasField<std::string>("why", why)));
}

class CityPlay : public ::testing::Test {
 protected:
  explicit CityPlay(const std::string& settings = "{}") : site(settings) {
    site.ScanSheet("floor", {0, 0, 0}, 4, 4);
    site.Settle();
  }

  Vec3 FootOf(const std::string& building, size_t skipped = 0) const {
    for (const CityTile& tile : site.tiles()) {
      if (tile.building == building && skipped-- == 0) return tile.world_from_tile.position_m;
    }
    throw std::runtime_error("There is no " + building);
  }
  std::optional<std::string> WhatIsAt(Vec3 foot_m) const {
    for (const CityTile& tile : site.tiles()) {
      if (tile.world_from_tile.position_m == foot_m) return tile.building;
    }
    return std::nullopt;
  }

  void PointDownAt(Vec3 foot_m, const std::string& role = "gun", double height_m = 1.2) {
    site.world.Place(role, {foot_m + kUp * height_m, Quat::Facing(-kUp)});
    site.world.Wait(Seconds(0.1));
  }
  std::vector<Event> Click(const std::string& action, const std::string& role = "gun") {
    site.world.Press(role, action);
    site.world.Release(role, action);
    return site.world.Step();
  }
  Scene Seen() const {
    Scene scene;
    site.world.simulation().Present({1}, scene);
    return scene;
  }
  int Status(const std::string& label) const {
    for (const HudItem& item : Seen().hud) {
      if (item.label == label) return std::stoi(item.text);
    }
    return -1;
  }

  BuildingSite site;
};

TEST_F(CityPlay, ADemolishedLotStaysEmptyUntilSomeoneBuildsOnIt) {
  const Vec3 foot_m = FootOf("flats");
  PointDownAt(foot_m);
  EXPECT_THAT(Click("demolish"), Contains(AllOf(IsEvent("demolished", "player1", ""),
                                                HasField<std::string>("what", "flats"))));
  EXPECT_THAT(Click("demolish"), Refused("nothing_there"));
  site.ScanSheet("annexe", {4, 0, 0}, 5, 4);
  site.ScanSheet("floor", {0, 0, 0}, 4, 4);
  site.Settle();
  EXPECT_EQ(WhatIsAt(foot_m), std::nullopt);
  EXPECT_THAT(Click("build"), Contains(AllOf(IsEvent("built"), HasField<int64_t>("funds", 180))));
  EXPECT_EQ(WhatIsAt(foot_m), "house");
}

TEST_F(CityPlay, TwoPlayersHaveTheirOwnToolsAndOneTreasury) {
  const Vec3 first_m = FootOf("flats");
  const Vec3 second_m = FootOf("flats", 5);
  PointDownAt(first_m, "head");
  PointDownAt(second_m, "player2/hand");
  Click("next_tool", "player2/hand");
  site.world.Press("head", "build");
  EXPECT_THAT(Click("build", "player2/hand"), AllOf(Contains(IsEvent("built", "player1", "")),
                                                    Contains(IsEvent("built", "player2", ""))));
  EXPECT_EQ(WhatIsAt(first_m), "house");
  EXPECT_EQ(WhatIsAt(second_m), "shop");
  EXPECT_EQ(Status("funds"), 200 - 20 - 30);
}

TEST_F(CityPlay, TheRoomHidesTilesAndLimitsTheirHeight) {
  const Vec3 foot_m = FootOf("house", 20);
  site.ScanSheet("stool", foot_m + Vec3{-0.05, -0.05, 0.3}, foot_m.x + 0.05, foot_m.y + 0.05);
  site.Settle();
  PointDownAt(foot_m);
  EXPECT_THAT(Click("demolish"), Refused("nothing_there"));
  PointDownAt(foot_m, "gun", 0.25);
  for (int i = 0; i < 4; ++i) Click("next_tool");
  EXPECT_THAT(Click("build"), Refused("no_headroom"));
}

// The invariants see that the network holds and no building is stranded.
TEST_F(CityPlay, OnlyRoadsThatNothingNeedsCanBeDemolished) {
  for (const CityTile& tile : site.tiles()) {
    if (!tile.building.empty()) continue;
    PointDownAt(tile.world_from_tile.position_m);
    Click("demolish");
  }
  EXPECT_THAT(site.world.events(), Refused("road_needed"));
  EXPECT_THAT(site.world.events("demolished"), Contains(HasField<std::string>("what", "road")));
  EXPECT_EQ(site.Inspect(0).Faults(), "");
  site.world.CheckRestoring();
}

TEST_F(CityPlay, PeopleFillTheJobsAndDriveToThem) {
  site.world.Wait(Seconds(120));
  int jobs = 0;
  int homes = 0;
  const std::map<std::string, std::pair<int, int>> homes_and_jobs{{"house", {3, 0}},
                                                                  {"flats", {8, 0}},
                                                                  {"tower", {20, 0}},
                                                                  {"shop", {0, 2}},
                                                                  {"office", {0, 10}}};
  for (const CityTile& tile : site.tiles()) {
    if (!homes_and_jobs.contains(tile.building)) continue;
    homes += homes_and_jobs.at(tile.building).first;
    jobs += homes_and_jobs.at(tile.building).second;
  }
  EXPECT_NEAR(Status("people"), std::min(homes, 20 + 2 * jobs), 10);
  EXPECT_THAT(site.world.events("population_reached"), Contains(HasField<int64_t>("people", 200)));
  int64_t trips = 0;
  for (const Event& event : site.world.events("fares_paid")) trips += *event.Get<int64_t>("trips");
  EXPECT_GT(trips, 100);
  EXPECT_EQ(Status("funds"), 200 + 3 * trips);

  const std::vector<CityTile> tiles = site.tiles();
  int cars = 0;
  for (const SceneModel& model : Seen().models) {
    if (model.model != "car") continue;
    ++cars;
    EXPECT_TRUE(std::any_of(tiles.begin(), tiles.end(), [&model](const CityTile& tile) {
      return tile.building.empty() &&
             Distance(tile.world_from_tile.position_m, model.pose.position_m) < 0.085;
    }));
  }
  EXPECT_GT(cars, 5);
}

TEST_F(CityPlay, AKeyboardPlayerIsSetDownOnTheFloorAndWalks) {
  site.ScanSheet("floor", {2, 2, -1.5}, 6, 6);
  site.Settle();
  for (int i = 0; i < 120; ++i) {
    site.world.Send("head", OrientationSample{});
    site.world.Send("head", AxesSample{{1, 0}});
    site.world.Step();
  }
  const Vec3 feet_m = site.world.world().PlaySpaceOf(1).world_from_space.position_m;
  EXPECT_THAT(feet_m, IsNear({3.3, 2.3, -1.5}, 0.35));
}

TEST(CityFounding, AKeyHeldFromTheStartWalksOnceThereIsARoadToStandOn) {
  BuildingSite site;
  site.ScanSheet("floor", {2, 2, -1.5}, 6, 6);
  site.world.Send("head", AxesSample{{1, 0}});
  for (int i = 0; i < 60; ++i) {
    site.world.Send("head", OrientationSample{});
    site.world.Step();
  }
  EXPECT_NEAR(site.world.world().PlaySpaceOf(1).world_from_space.position_m.z, -1.5, 0.01);
}

class PoorCityPlay : public CityPlay {
 protected:
  PoorCityPlay() : CityPlay(R"({"funds": 19})") {}
};

TEST_F(PoorCityPlay, BuildingNeedsFundsAndALot) {
  PointDownAt(FootOf("flats"));
  EXPECT_THAT(Click("build"), Refused("no_funds"));
  PointDownAt(FootOf(""));
  EXPECT_THAT(Click("build"), Refused("occupied"));
}

}  // namespace
}  // namespace afield
