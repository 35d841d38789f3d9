#include <cfenv>

#include "core/base/words.h"
#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

using Array = Value::Array;
using Object = Value::Object;

constexpr Tick kCheckpointTicks = 1200;

// Keeps crates falling and a ball gliding.
void Bustle(World& world) {
  const double phase = Sin(static_cast<double>(world.tick()) / 3);
  if (world.tick() % 170 == 0) {
    world.Spawn(
        {"thing", "", {{phase, 0, 3}}, BodyDef{.shape = {{Box{}}}, .spin_radps = {1, 2, 3}}});
  }
  if (world.tick() == 0) world.Spawn({"thing", "ball", {}, {}, {{.radius_m = 1}}});
  if (world.tick() % 7 == 0) world.Move(world.Find("ball"), {{phase, 1, 0}}, {0, phase, 0});
  if (world.tick() == 900) world.Destroy(world.Find("thing2"));
}

std::vector<Sample> HeadAt(double x_m) {
  return {{.payload = StreamDeclaration{"head"}}, {.payload = PoseSample{{x_m, 0, 1.7}, Quat{}}}};
}

uint64_t HashAfter(Tick ticks, Simulation& simulation) {
  while (simulation.ticks() < ticks) simulation.Step({});
  return simulation.hash();
}

TEST(Simulation, AMillimetreInASampleChangesThatTicksHashAndAllAfter) {
  const auto a = StartScript().value();
  const auto b = StartScript().value();
  a->Step(HeadAt(1));
  b->Step(HeadAt(1.001));
  EXPECT_NE(a->hash(), b->hash());
  EXPECT_NE(HashAfter(50, *a), HashAfter(50, *b));
}

TEST(Simulation, AMoveChangesTheHashOfItsOwnTick) {
  const auto moved_by = [](double x_m) {
    return StartScript({.act =
                            [x_m](World& world) {
                              if (world.tick() == 5)
                                world.Move(world.players()[0].entity, {{x_m, 0, 0}});
                            }})
        .value();
  };
  const auto a = moved_by(1);
  const auto b = moved_by(2);
  EXPECT_EQ(HashAfter(5, *a), HashAfter(5, *b));
  EXPECT_NE(HashAfter(6, *a), HashAfter(6, *b));
}

TEST(Simulation, TheCallersRoundingModeNeitherMattersNorChanges) {
  const uint64_t usual = HashAfter(300, *StartScript({Bustle}).value());
  ASSERT_EQ(std::fesetround(FE_UPWARD), 0);
  const uint64_t upward = HashAfter(300, *StartScript({Bustle}).value());
  volatile double tiny = 1e-30;
  const double rounded = 1 + tiny;
  std::fesetround(FE_TONEAREST);
  EXPECT_EQ(upward, usual);
  EXPECT_GT(rounded, 1);
}

TEST(Simulation, ACheckpointGoesOnExactlyInANewSimulationAndInAUsedOne) {
  const auto original = StartScript({Bustle}).value();
  original->Step(HeadAt(1));
  HashAfter(kCheckpointTicks, *original);
  ASSERT_TRUE(original->at_checkpoint());
  const Checkpoint checkpoint = original->Save().value();
  const uint64_t expected = HashAfter(2 * kCheckpointTicks + 10, *original);

  const auto fresh = StartScript({Bustle}).value();
  for (Simulation* simulation : {fresh.get(), original.get()}) {
    ASSERT_THAT(simulation->Restore(checkpoint), IsOk());
    EXPECT_EQ(simulation->Save().value(), checkpoint);
    EXPECT_EQ(HashAfter(2 * kCheckpointTicks + 10, *simulation), expected);
  }
}

TEST(Simulation, RefusesACheckpointThatWasAlteredOrIsOfAnotherShape) {
  const auto simulation = StartScript().value();
  HashAfter(kCheckpointTicks, *simulation);
  Checkpoint checkpoint = simulation->Save().value();
  checkpoint.state.pop_back();
  EXPECT_THAT(StartScript().value()->Restore(checkpoint), FailsWith("does not match its hash"));
  checkpoint.hash = HashWords(checkpoint.state);
  EXPECT_THAT(StartScript().value()->Restore(checkpoint), FailsWith("does not fit"));
}

TEST(Simulation, ASecondPlayerJoinsWithTheirFirstStream) {
  const auto simulation = StartScript().value();
  simulation->Step({});
  simulation->Step(std::vector<Sample>{{.payload = StreamDeclaration{"wand", {3, "gun"}}}});
  ASSERT_EQ(simulation->events().size(), 1);
  EXPECT_THAT(simulation->events()[0], IsEvent("player_joined", "player3", ""));
}

TEST(Simulation, AnEndlessCascadeIsStoppedAndReported) {
  for (const int fan_out : {1, 2}) {
    const auto simulation = StartScript({.react = [fan_out](World& world, const Event&) {
                              for (int i = 0; i < fan_out; ++i) world.Raise(Event("ping"));
                            }}).value();
    simulation->Step({});
    const std::span<const Event> events = simulation->events();
    EXPECT_EQ(std::count_if(events.begin(), events.end(),
                            [](const Event& e) { return e.name == "cascade_stopped"; }),
              1);
  }
}

TEST(Simulation, RefusesALevelsMistakesByPath) {
  const auto with = [](std::string key, Value value) {
    return StartScript({}, Object{{std::move(key), std::move(value)}});
  };
  EXPECT_THAT(with("afield_level", 2), FailsWith("Upgrade afield"));
  EXPECT_THAT(with("game", "chess"), FailsWith("for the game \"chess\""));
  EXPECT_THAT(with("rate", 60), FailsWith("rate: unknown key. Did you mean \"rate_hz\"?"));
  EXPECT_THAT(with("anchor", Object{{"lat_deg", 1}}), FailsWith("anchor.lon_deg: is missing"));
  EXPECT_THAT(with("entities", Array{Object{{"class", "thign"}, {"properties", Object{{"a", 1}}}}})
                  .status()
                  .message(),
              "level: entities[0].class: \"thign\" is not known. Did you mean \"thing\"?");
  EXPECT_THAT(with("entities", Array{Object{{"class", "thing"}, {"name", "player2"}}}),
              FailsWith("a player's name"));
  EXPECT_THAT(with("geometry",
                   Array{Object{{"vertices_m", Array{0, 0, 0}}, {"triangles", Array{0, 0, 1}}}}),
              FailsWith("geometry[0].triangles[2]: is 1"));
}

}  // namespace
}  // namespace afield
