// The shooter in a room that arrives as scan patches.
#include "afield/simulation.h"
#include "games/shooter/rules/shooter.h"
#include "io/base/json.h"
#include "sim/rooms/synthetic_room.h"
#include "tests/support/files.h"
#include "tests/support/matchers.h"

namespace afield {
namespace {

using ::testing::IsEmpty;

constexpr double kScannedFloorM = -1.6;

// A player who stands still in a level, whose invariants every tick checks.
class ScannedMatch {
 public:
  explicit ScannedMatch(const Value& changes = Value::Object{}) {
    const GameDefinition game = ShooterGame();
    RunSetup setup{
        .game = game.name,
        .content = ParseJson(game.content_json, "content").value(),
        .level = ReadJsonFile(InSourceTree("games/shooter/levels/scanned.json")).value()};
    setup.level.Merge(changes);
    simulation = Simulation::Create(game, setup).value();
    queued_ = {{.stream = 0, .payload = StreamDeclaration{"head"}},
               {.stream = 1, .payload = StreamDeclaration{"scanner", {1, "scan"}}}};
  }

  void Scan(const GeometryChunk& chunk) {
    queued_.push_back(
        {.stream = 1, .payload = ScanPatch{chunk.name, chunk.vertices_m, chunk.triangles}});
  }
  // Six by four metres about the origin.
  std::vector<SyntheticFurniture> ScanRoom(int furniture) {
    const SyntheticRoom room = MakeSyntheticRoom({.size_m = {6, 4, 2.6},
                                                  .world_from_room = {kUp * kScannedFloorM},
                                                  .furniture = furniture,
                                                  .edge_m = 0.25,
                                                  .noise_m = 0.003,
                                                  .mixed_winding = true});
    for (const GeometryChunk& chunk : room.chunks) Scan(chunk);
    return room.furniture;
  }
  // Right across the room.
  void ScanPartition(double x_m) {
    Scan({.name = "partition",
          .vertices_m = {{x_m, -2, -1.7}, {x_m, 2, -1.7}, {x_m, 2, 1}, {x_m, -2, 1}},
          .triangles = {0, 1, 2, 0, 2, 3}});
  }
  void Fire() {
    for (const bool pressed : {true, false}) queued_.push_back({.payload = ButtonEdge{0, pressed}});
  }

  // Returns the names of the events.
  std::vector<std::string> Run(double seconds) {
    std::vector<std::string> names;
    const TickRate rate = world().level().rate;
    for (Tick left = rate.TickAt(Time{} + Seconds(seconds)); left > 0; --left) {
      std::vector<Sample> samples = std::exchange(queued_, {});
      samples.push_back({.payload = PoseSample{head_m, Quat{}}});
      for (Sample& sample : samples) sample.arrival = rate.StartOf(simulation->ticks());
      simulation->Step(samples);
      EXPECT_THAT(simulation->CheckInvariants(), IsEmpty());
      for (const Event& event : simulation->events()) names.push_back(event.name);
    }
    return names;
  }

  std::vector<Vec3> Shown(PointOfInterest::Kind kind) const {
    Scene scene;
    simulation->Present({}, scene);
    std::vector<Vec3> places_m;
    for (const PointOfInterest& point : scene.points) {
      if (point.kind == kind) places_m.push_back(world().PoseOf(point.entity).position_m);
    }
    return places_m;
  }
  const World& world() const { return simulation->world(); }

  std::unique_ptr<Simulation> simulation;
  Vec3 head_m{-2, 0, 0.1};

 private:
  std::vector<Sample> queued_;
};

Value Changes(std::string_view json) { return ParseJson(json, "changes").value(); }

TEST(ScannedShooter, ItemsLieOnOpenFloorOnThePlayersSideOfAnyWall) {
  ScannedMatch match(Changes(R"({"settings": {"roaming": null}})"));
  const std::vector<SyntheticFurniture> furniture = match.ScanRoom(3);
  const auto expect_items_west_of = [&](double east_m) {
    match.Run(1.1);
    const std::vector<Vec3> items_m = match.Shown(PointOfInterest::Kind::kPickup);
    EXPECT_GE(items_m.size(), 3U);
    double furthest_m = -3;
    for (const Vec3& at_m : items_m) {
      furthest_m = std::max(furthest_m, at_m.x);
      EXPECT_NEAR(at_m.z, kScannedFloorM, 0.02);
      EXPECT_TRUE(at_m.x > -3 && at_m.x < east_m && std::abs(at_m.y) < 2)
          << at_m.x << " " << at_m.y;
      for (const auto& [low_m, high_m, closed] : furniture) {
        EXPECT_FALSE(at_m.x > low_m.x && at_m.x < high_m.x && at_m.y > low_m.y &&
                     at_m.y < high_m.y);
      }
    }
    return furthest_m;
  };
  EXPECT_GT(expect_items_west_of(3), 2);
  match.ScanPartition(1);
  expect_items_west_of(1);
}

TEST(ScannedShooter, WhatIsScannedStopsShotsUntilItIsGone) {
  ScannedMatch match(Changes(R"({"settings": {"roaming": null},
      "entities": [{"class": "grunt", "position_m": [2, 0, -1.6]}],
      "ground_m": -1.6})"));
  match.head_m.z = -0.3;
  match.ScanRoom(0);
  match.ScanPartition(0);
  match.Run(0.5);
  match.Fire();
  std::vector<std::string> events = match.Run(3);
  EXPECT_THAT(events, ::testing::Contains("shot_missed"));
  EXPECT_THAT(events, ::testing::Not(::testing::Contains("damaged")));
  match.Scan({"partition"});
  match.Fire();
  EXPECT_THAT(match.Run(1), ::testing::Contains("shot_hit"));
}

TEST(ScannedShooter, MonstersArriveIndoorsAndMakeWayForWhatIsScannedLater) {
  ScannedMatch match;
  match.ScanRoom(1);
  match.Run(1.6);
  const std::vector<Vec3> monsters_m = match.Shown(PointOfInterest::Kind::kHostile);
  ASSERT_FALSE(monsters_m.empty());
  for (const Vec3& at_m : monsters_m) {
    EXPECT_TRUE(std::abs(at_m.x) < 3 && std::abs(at_m.y) < 2);
    EXPECT_NEAR(at_m.z, kScannedFloorM, 0.03);
  }
  match.ScanPartition(monsters_m[0].x);
  match.Run(0.5);
  for (const Vec3& at_m : match.Shown(PointOfInterest::Kind::kHostile)) {
    EXPECT_GT(std::abs(at_m.x - monsters_m[0].x), 0.3);
  }
}

TEST(ScannedShooter, GoesOnAlikeFromACheckpoint) {
  ScannedMatch whole;
  whole.ScanRoom(2);
  whole.Run(5);
  whole.ScanPartition(1.5);
  whole.Run(5);
  ScannedMatch restored;
  restored.Run(0.1);
  ASSERT_EQ(restored.simulation->Restore(whole.simulation->Save().value()), absl::OkStatus());
  for (ScannedMatch* match : {&whole, &restored}) {
    match->Run(2);
    match->Scan({"partition"});
    match->Run(8);
  }
  EXPECT_EQ(restored.simulation->hash(), whole.simulation->hash());
}

}  // namespace
}  // namespace afield
