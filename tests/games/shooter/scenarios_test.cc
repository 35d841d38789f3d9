// Whole games, played by bots.
#include <map>

#include "afield/shooter.h"
#include "afield/text.h"
#include "games/shooter/rules/shooter.h"
#include "harness/run/run_options.h"
#include "io/base/json.h"
#include "io/levels/maps/world_import.h"
#include "tests/games/shooter/arena.h"
#include "tests/games/shooter/oracle.h"
#include "tests/support/files.h"

namespace afield {
namespace {

// Checks the invariants, and counts events by name, and also as "NAME player" if that is their
// object.
class Referee : public Sink {
 public:
  absl::Status OnTick(const Simulation& simulation) override {
    for (const Violation& violation : simulation.CheckInvariants()) {
      return BadInput("tick ", simulation.ticks(), ": ", violation.detail);
    }
    for (const Event& event : simulation.events()) {
      ++counts[event.name];
      if (event.object.name.starts_with("player")) ++counts[event.name + " player"];
    }
    return absl::OkStatus();
  }

  std::map<std::string, int> counts;
};

// Restores each checkpoint into a new simulation, and steps that beside the run until the next.
class Understudy : public Sink {
 public:
  explicit Understudy(const PreparedRun& prepared) : prepared_(prepared) {}

  absl::Status OnInputs(Tick /*tick*/, std::span<const Sample> samples) override {
    if (restored_ != nullptr) restored_->Step(samples);
    return absl::OkStatus();
  }

  absl::Status OnTick(const Simulation& simulation) override {
    if (restored_ != nullptr && restored_->hash() != simulation.hash()) {
      return BadInput("the restored run differs at tick ", simulation.ticks() - 1);
    }
    if (!simulation.at_checkpoint()) return absl::OkStatus();
    ++restores;
    restored_ = Simulation::Create(*prepared_.game, prepared_.run.setup()).value();
    return restored_->Restore(*simulation.Save());
  }

  int restores = 0;

 private:
  const PreparedRun& prepared_;
  std::unique_ptr<Simulation> restored_;
};

// Judges the monsters without the game's own idea of the terrain: by the engine's casts between
// every two glances, and now and then by the oracle.
class Surveyor : public Sink {
 public:
  absl::Status OnTick(const Simulation& simulation) override {
    if (simulation.ticks() % 7 != 0) return absl::OkStatus();
    simulation.Present({0}, scene_);
    for (const PointOfInterest& point : scene_.points) {
      if (point.kind != PointOfInterest::Kind::kHostile) continue;
      const Vec3 feet_m = simulation.world().PoseOf(point.entity).position_m;
      if (const char* fault = FaultOf(simulation.world(), point.entity, feet_m)) {
        return BadInput(simulation.world().NameOf(point.entity), " ", fault, " at ", feet_m.x, ", ",
                        feet_m.y, ", ", feet_m.z, " in tick ", simulation.ticks());
      }
    }
    return absl::OkStatus();
  }

  double walked_m = 0;

 private:
  struct Trail {
    Vec3 feet_m;
    double unjudged_m = 0;
  };

  const char* FaultOf(const World& world, EntityId id, Vec3 feet_m) {
    constexpr double kJudgeEveryM = 5;
    constexpr Vec3 kWaist{0, 0, 0.9};
    Trail& trail = trails_.try_emplace(id, Trail{feet_m, kJudgeEveryM}).first->second;
    const Vec3 was_m = std::exchange(trail.feet_m, feet_m);
    walked_m += Distance(was_m, feet_m);
    trail.unjudged_m += Distance(was_m, feet_m);
    if (feet_m.z < world.level().ground_m.value_or(feet_m.z)) return "is under the ground";
    if (was_m != feet_m &&
        world.FirstHit({was_m + kWaist, feet_m + kWaist, 0, 0, kBlocksWalking})) {
      return "went through a wall";
    }
    if (trail.unjudged_m < kJudgeEveryM) return nullptr;
    trail.unjudged_m = 0;
    if (oracle::Enclosure(world.level(), feet_m + kWaist) > 0.5) return "is inside a solid";
    if (oracle::Clearance(world.level(), feet_m + kWaist) < 0.25) return "is partly in a wall";
    const auto floor_under = [&](double x_m, double y_m) {
      const Vec3 from_m = feet_m + kWaist + Vec3{x_m, y_m};
      return world.FirstHit({from_m, from_m - kUp * 1.6, 0.28, 0, kBlocksWalking}).has_value();
    };
    const bool stands = floor_under(0.3, 0.3) || floor_under(-0.3, 0.3) || floor_under(0.3, -0.3) ||
                        floor_under(-0.3, -0.3) || floor_under(0, 0);
    return stands ? nullptr : "stands on nothing";
  }

  Scene scene_;
  std::map<EntityId, Trail> trails_;
};

class Scenarios : public testing::Test {
 protected:
  PreparedRun Prepare(const ScenarioOptions& options) {
    return PrepareScenario(games_, options).value();
  }

  GameCatalog games_{ShooterProgram()};
  ScratchFolder folder_;
  Referee referee_;
};

TEST_F(Scenarios, EachShowsItsModeAndRestoresFromEveryCheckpoint) {
  const std::map<std::string, std::vector<std::string>> expected = {
      {"patrol", {"killed", "damaged player", "picked_up", "door_opened", "reached_goal"}},
      {"deathmatch", {"killed player", "shot_missed", "picked_up", "switched_weapon"}},
      {"coop", {"killed", "damaged player", "picked_up"}},
      {"teams", {"killed player", "round_ended"}},
      {"demonstration", {"killed", "attacked player", "exploded", "switched_weapon"}},
      {"gallery", {"killed", "round_ended"}},
      {"keyboard", {"button_pressed", "door_opened", "triggered", "reached_goal"}},
      {"cave", {"button_pressed", "door_opened", "triggered", "reached_goal"}}};
  for (const auto& [name, events] : expected) {
    SCOPED_TRACE(name);
    PreparedRun prepared = Prepare({name});
    Referee referee;
    Understudy understudy(prepared);
    ASSERT_THAT(prepared.run.Play({&referee, &understudy}), IsOk());
    EXPECT_GE(understudy.restores, 2);
    for (const std::string& event : events) EXPECT_GT(referee.counts[event], 0) << event;
  }
}

TEST_F(Scenarios, BotThatEvadesIsHitFarLess) {
  for (const char* monster : {"zombie", "enforcer"}) {
    std::map<bool, int> hits;
    for (const bool evades : {false, true}) {
      Value scenario = Json(R"({"afield_scenario": 1, "duration_s": 30, "level": {
        "afield_level": 1, "game": "shooter", "content": {"player": {"health": 1000},
        "monsters": {"zombie": {"speed_mps": 0}, "enforcer": {"speed_mps": 0}}}}})");
      scenario["level"]["entities"].Append(
          Value::Object{{"class", monster}, {"position_m", Vec3{7, 0, 0}}, {"yaw_deg", 180}});
      scenario["sources"].Append(Value::Object{{"kind", "fighter"},
                                               {"range_m", 0},
                                               {"evades", evades},
                                               {"area_m", Json("[0, 0, 0, 0]")}});
      Referee referee;
      ASSERT_THAT(Prepare({folder_.Write("duel.json", ToJson(scenario))}).run.Play({&referee}),
                  IsOk());
      hits[evades] = referee.counts["damaged player"];
    }
    EXPECT_GE(hits[false], 8) << monster;
    EXPECT_LE(hits[true], 2) << monster;
  }
}

TEST_F(Scenarios, RoamBringsAFightAndSuppliesToAnyHeadWhateverTheSeed) {
  for (
      const char* source :
      {R"({"kind": "walker", "speed_mps": 1.5, "radius_m": 500})",
       R"({"kind": "walker", "speed_mps": 0.7, "radius_m": 1.5})",
       R"({"kind": "keyframes", "rate_hz": 30, "poses": [{"t_s": 0, "position_m": [0, 0, 0]}]})",
       R"({"kind": "keyframes", "rate_hz": 30, "poses": [{"t_s": 0, "position_m": [9e3, -4e3, -2]}]})",
       R"({"kind": "keyframes", "rate_hz": 30, "poses": [{"t_s": 0, "position_m": [3, 1, 4]}]})"}) {
    const std::string path = folder_.Write(
        "head.json", Cat(R"({"afield_scenario": 1, "duration_s": 25, "sources": [)", source, "]}"));
    for (uint64_t seed = 1; seed <= 10; ++seed) {
      SCOPED_TRACE(Cat(source, " seed ", seed));
      Referee referee;
      ASSERT_THAT(Prepare({path, {.seed = seed, .bot = "gun"}}).run.Play({&referee}), IsOk());
      EXPECT_GT(referee.counts["killed"], referee.counts["killed player"]);
      EXPECT_GT(referee.counts["damaged player"], 0);
      EXPECT_GT(referee.counts["picked_up"], 0);
    }
  }
}

TEST_F(Scenarios, BotsFightWhereverALevelStartsAndWhicheverWayItFaces) {
  const std::string level = folder_.Write("far.json", R"({"afield_level": 1, "game": "shooter",
    "anchor": {"start_m": [300, -200, 0], "start_yaw_deg": 120},
    "settings": {"steering": {"play_space": true}},
    "entities": [{"class": "start", "position_m": [300, -200, 0], "yaw_deg": 120},
                 {"class": "knight", "position_m": [306, -196, 0]}]})");
  for (const char* name : {"keyboard", "cave", "gallery", "coop", "patrol"}) {
    Referee referee;
    ASSERT_THAT(
        Prepare({.scenario = name, .run = {.level = level}, .duration_s = 10}).run.Play({&referee}),
        IsOk());
    EXPECT_EQ(referee.counts["killed"], 1) << name;
    EXPECT_EQ(referee.counts["killed player"], 0) << name;
  }
}

class Maps : public Scenarios, public testing::WithParamInterface<const char*> {
 protected:
  // Three bots: one at the start, and two among the things farther in, to which only a teleporter
  // may lead. More monsters come to each, so that a deathmatch map has some too.
  std::string ScenarioFor(Value level) {
    level["settings"].Merge(Json(R"({"mode": "coop", "roaming": {
      "monsters": ["dog", "knight", "ogre", "grunt"], "supplies": ["shells", "health"],
      "max_monsters": 2, "wave_period_s": 30, "crate_period_s": 1000}})"));
    const Vec3 start_m = ValueReader(level["anchor"]["start_m"], "").Vector();
    std::vector<Value> places;
    for (const Value& entity : *level["entities"].array()) {
      if (*entity.Find("class") == Value("health") || *entity.Find("class") == Value("shells")) {
        places.emplace_back(ValueReader(*entity.Find("position_m"), "").Vector() - start_m);
      }
    }
    Value scenario = Json(R"({"afield_scenario": 1, "duration_s": 300})");
    for (size_t player = 1; player <= 3; ++player) {
      Value bot = Json(R"({"kind": "fighter", "speed_mps": 2.5, "rate_hz": 30})");
      bot["player"] = player;
      if (player > 1) bot["start_m"] = places.at(places.size() * (player - 1) / 3);
      scenario["sources"].Append(bot);
    }
    scenario["level"] = std::move(level);
    return folder_.Write("raid.json", ToJson(scenario));
  }
};

TEST_P(Maps, ArePlayedForFiveMinutesWithNoMonsterInAWallOrUnderTheGround) {
  AFIELD_NEEDS_REAL_DATA();
  PreparedRun prepared = Prepare({ScenarioFor(
      ImportWorld({.path = RealData(GetParam()), .stocking = ShooterProgram().stockings[0]})
          .value()
          .level)});
  Surveyor surveyor;
  // A restored run starts with no paths remembered, and must still find the same ones.
  Understudy understudy(prepared);
  const Tick minute = TicksIn(Seconds(60), prepared.run.rate());
  ASSERT_THAT(prepared.run.PlayTo(4 * minute + minute / 2, {&referee_, &surveyor}), IsOk());
  ASSERT_THAT(prepared.run.Play({&referee_, &surveyor, &understudy}), IsOk());
  EXPECT_GT(surveyor.walked_m, 100);
  EXPECT_GT(referee_.counts["killed"], 5);
  EXPECT_GT(referee_.counts["picked_up"], 10);
  RecordProperty("walked_m", Cat(surveyor.walked_m));
  RecordProperty("left_out", referee_.counts["left_out"]);
}

INSTANTIATE_TEST_SUITE_P(Real, Maps,
                         testing::Values("quake/lq_e0m3.map", "quake/lqdm13.map",
                                         "quake/old-start.map", "osm/colorado_college.geojson",
                                         "osm/german_village.osm", "osm/montgomery_college.osm"));

}  // namespace
}  // namespace afield
