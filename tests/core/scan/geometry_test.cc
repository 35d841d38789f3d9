// Geometry that is replaced during a run, by scan patches and by games.
#include "afield/room.h"
#include "core/world/world_geometry.h"
#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

const Value kNoGround = Value::Object{{"ground_m", false}};

// Four metres square.
ScanPatch LevelPatch(std::string name, double height_m) {
  return {std::move(name),
          {{-2, -2, height_m}, {2, -2, height_m}, {2, 2, height_m}, {-2, 2, height_m}},
          {0, 1, 2, 0, 2, 3}};
}

Sample Scanner(StreamId stream = 0, int player = 1) {
  return {.stream = stream, .payload = StreamDeclaration{"scanner", {player, "scan"}}};
}

void Feed(Simulation& simulation, const std::vector<Sample>& samples) { simulation.Step(samples); }

void StepUntil(Tick ticks, Simulation& simulation) {
  while (simulation.ticks() < ticks) simulation.Step({});
}

void DropCrate(World& world) {
  if (world.tick() != 1) return;
  world.Spawn({"thing",
               "crate",
               {{0, 0, 1.5}},
               BodyDef{.shape = {{Box{{0.2, 0.2, 0.2}}}}, .category = Category::kActor}});
}

TEST(ScanPatches, BecomeGeometryThatIsReplacedAndRemovedByName) {
  const auto simulation = StartScript({}, kNoGround).value();
  const World& world = simulation->world();
  Feed(*simulation, {Scanner(), {.payload = LevelPatch("floor", -1.5)}});
  EXPECT_NEAR(world.FloorBelow({}).value_or(0), -1.5, 1e-9);
  EXPECT_NEAR(world.room().floor_m().value_or(0), -1.5, 1e-4);
  EXPECT_EQ(world.level().geometry.at(0).name, "player1/scan/floor");

  Feed(*simulation, {{.payload = LevelPatch("floor", -1)}});
  EXPECT_NEAR(world.FloorBelow({}).value_or(0), -1, 1e-9);
  ASSERT_EQ(world.geometry_changes().size(), 1U);
  EXPECT_EQ(world.geometry_changes()[0].low_m, (Vec3{-2, -2, -1.5}));
  EXPECT_EQ(world.geometry_changes()[0].high_m, (Vec3{2, 2, -1}));

  Feed(*simulation, {{.payload = LevelPatch("floor", -1)}, {.payload = ScanPatch{"unknown"}}});
  EXPECT_THAT(world.geometry_changes(), IsEmpty());

  Feed(*simulation, {{.payload = ScanPatch{"floor"}}});
  EXPECT_EQ(world.FloorBelow({}), std::nullopt);
  EXPECT_EQ(world.room().floor_m(), std::nullopt);
  Feed(*simulation, {{.payload = LevelPatch("another", -1)}});
  EXPECT_EQ(world.level().geometry.size(), 1U) << "a vacant index is used again";
}

TEST(ScanPatches, CountOnlyOnAScanStreamAndOnlyAgainstTheirOwnPlayers) {
  const auto simulation = StartScript({}, kNoGround).value();
  Feed(*simulation, {Scanner(0, 1),
                     Scanner(1, 2),
                     {.stream = 2, .payload = StreamDeclaration{"head"}},
                     {.stream = 0, .payload = LevelPatch("0", -1)},
                     {.stream = 1, .payload = LevelPatch("0", -2)},
                     {.stream = 2, .payload = LevelPatch("1", -3)}});
  EXPECT_EQ(simulation->world().level().geometry.size(), 2U);
  EXPECT_EQ(simulation->world().EntityOf(2), simulation->world().Find("player2"));
  EXPECT_FALSE(simulation->world().EntityOf(3));
}

TEST(ScanPatches, GoThroughTheRigButAreNotSteered) {
  RunSetup setup{.game = "scripted",
                 .level = Value::Object{{"afield_level", 1}, {"game", "scripted"}}};
  setup.level["anchor"]["start_m"] = Vec3{10, 0, 0};
  setup.rig["afield_rig"] = 1;
  setup.rig["streams"]["scanner"] = Value::Object{{"axes", "unity"}, {"units", "cm"}};
  const auto steer = [](World& world) { world.SetPlaySpace(1, {{{0, 50, 0}}}); };
  const auto simulation = Simulation::Create(ScriptedGame({steer}), setup).value();
  Feed(*simulation, {Scanner()});
  // Clockwise from above, as Unity's floors are.
  Feed(*simulation,
       {{.payload = ScanPatch{"", {{0, 20, 0}, {0, 20, 100}, {100, 20, 0}}, {0, 1, 2}}}});
  const GeometryChunk& chunk = simulation->world().level().geometry.at(0);
  const auto corner = [&chunk](size_t k) { return chunk.vertices_m[chunk.triangles[k]]; };
  EXPECT_LT(Distance(corner(0), {10, 0, 0.2}), 1e-9);
  EXPECT_LT(Distance(Cross(corner(1) - corner(0), corner(2) - corner(0)), kUp), 1e-9);
}

TEST(ScanPatches, LoseTheirBadTrianglesAndAreRefusedAloudPastALimit) {
  const auto simulation = StartScript({}, kNoGround).value();
  ScanPatch bad = LevelPatch("bad", 0);
  bad.vertices_m[3].x = std::nan("");
  bad.triangles.insert(bad.triangles.end(), {0, 1, 9, 0});
  ScanPatch vast = LevelPatch("vast", 1);
  vast.triangles.resize(3 * WorldGeometry::kMostTriangles);
  Feed(*simulation, {Scanner(), {.payload = bad}, {.payload = vast}});
  ASSERT_EQ(simulation->world().level().geometry.size(), 1U);
  EXPECT_EQ(simulation->world().level().geometry[0].triangles.size(), 3U);
  EXPECT_EQ(simulation->events().back().name, "patch_refused");
  EXPECT_THAT(simulation->CheckInvariants(), IsEmpty());
}

TEST(ScanPatches, ASleepingBodyStaysOnARescannedShelfAndFallsWhenItGoes) {
  const auto simulation = StartScript({DropCrate}).value();
  const World& world = simulation->world();
  std::vector<std::string> heard;
  const auto run = [&](const std::vector<Sample>& samples) {
    heard.clear();
    for (int tick = 0; tick < 360; ++tick) {
      Feed(*simulation, tick == 0 ? samples : std::vector<Sample>());
      for (const Event& event : simulation->events()) {
        heard.push_back(event.name + " " + event.object.name);
      }
    }
    return world.PoseOf(world.Find("crate")).position_m.z;
  };
  EXPECT_NEAR(run({Scanner(), {.payload = LevelPatch("shelf", 1)}}), 1.1, 0.005);
  EXPECT_THAT(heard, Contains("landed player1/scan/shelf"));
  EXPECT_NEAR(run({{.payload = LevelPatch("shelf", 0.999)}}), 1.099, 0.005);
  EXPECT_THAT(heard, IsEmpty());
  EXPECT_NEAR(run({{.payload = ScanPatch{"shelf"}}}), 0.1, 0.005);
  EXPECT_THAT(heard, Contains("separated player1/scan/shelf"));
  EXPECT_THAT(heard, Contains("landed ground"));
}

// The level's own bench is taken away at 15 s, and patches come and go before and after.
std::unique_ptr<Simulation> StartRemodelling() {
  Value level;
  level["geometry"].Append(Value::Object{{"name", "bench"},
                                         {"kind", "real"},
                                         {"box_m", Vec3{1, 1, 0.1}},
                                         {"position_m", Vec3{0, 0, 1}}});
  const auto act = [](World& world) {
    DropCrate(world);
    if (world.tick() == 1800) world.ReplaceGeometry({"bench"});
  };
  return StartScript({act}, level).value();
}

void Remodel(Tick until, Simulation& simulation) {
  while (simulation.ticks() < until) {
    const Tick tick = simulation.ticks();
    std::vector<Sample> samples;
    if (tick == 0) samples = {Scanner(), {.payload = LevelPatch("a", 0.5)}};
    if (tick == 1300) samples = {{.payload = LevelPatch("b", 0.3)}};
    if (tick == 2000) samples = {{.payload = ScanPatch{"a"}}, {.payload = LevelPatch("c", 2.5)}};
    if (tick == 2500) samples = {{.payload = ScanPatch{"b"}}, {.payload = LevelPatch("a", 0.1)}};
    Feed(simulation, samples);
  }
}

TEST(ReplacedGeometry, AnySimulationGoesOnAlikeFromAnyCheckpoint) {
  const auto whole = StartRemodelling();
  std::vector<Checkpoint> checkpoints;
  std::vector<std::optional<double>> floors_m;
  for (const Tick ticks : {1200, 2400, 3600}) {
    Remodel(ticks, *whole);
    checkpoints.push_back(whole->Save().value());
    floors_m.push_back(whole->world().room().floor_m());
  }
  EXPECT_NEAR(whole->world().PoseOf(whole->world().Find("crate")).position_m.z, 0.2, 0.005);
  const auto used = StartRemodelling();
  for (const size_t from : {1U, 0U, 1U, 2U}) {
    const auto fresh = StartRemodelling();
    for (Simulation* simulation : {fresh.get(), used.get()}) {
      ASSERT_EQ(simulation->Restore(checkpoints[from]), absl::OkStatus());
      EXPECT_EQ(simulation->world().room().floor_m(), floors_m[from]);
      Remodel(3600, *simulation);
      EXPECT_TRUE(simulation->Save().value() == checkpoints[2]) << from;
    }
  }
}

TEST(ReplacedGeometry, ACheckpointWhoseGeometryIsLostOrAlteredIsRefused) {
  const auto simulation = StartRemodelling();
  Remodel(1200, *simulation);
  Checkpoint checkpoint = simulation->Save().value();
  ASSERT_EQ(checkpoint.geometry.size(), 1U);
  ++checkpoint.geometry.begin()->second.back();
  EXPECT_THAT(std::string(StartRemodelling()->Restore(checkpoint).message()),
              HasSubstr("geometry"));
  checkpoint.geometry.clear();
  EXPECT_THAT(std::string(StartRemodelling()->Restore(checkpoint).message()),
              HasSubstr("geometry"));
}

TEST(ReplacedGeometry, AGamesChunkIsInItsTicksHashAndANamelessOneIsAMistake) {
  const auto build = [](const std::string& name, double height_m) {
    auto simulation = StartScript({[=](World& world) {
                        const ScanPatch patch = LevelPatch(name, height_m);
                        world.ReplaceGeometry({name, {}, {}, patch.vertices_m, patch.triangles});
                      }}).value();
    StepUntil(1, *simulation);
    return simulation;
  };
  EXPECT_NE(build("stage", 1)->hash(), build("stage", 1.001)->hash());
  EXPECT_EQ(build("stage", 1)->world().room().floor_m(), std::nullopt) << "it is not real";
  EXPECT_EQ(build("", 1)->CheckInvariants().at(0).invariant, "sound_commands");
}

}  // namespace
}  // namespace afield
