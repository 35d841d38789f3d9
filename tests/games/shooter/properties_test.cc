#include <rapidcheck.h>

#include <algorithm>
#include <array>
#include <set>

#include "afield/text.h"
#include "tests/games/shooter/arena.h"
#include "tests/games/shooter/oracle.h"

namespace afield {
namespace {

// A case within this of grazing something may go either way.
constexpr double kGrazeM = 0.003;

double Between(double low, double high) {
  constexpr int kSteps = 1'000'000;
  return low +
         (high - low) * *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, kSteps)) / kSteps;
}

Vec3 Within(Vec3 low, Vec3 high) {
  return {Between(low.x, high.x), Between(low.y, high.y), Between(low.z, high.z)};
}

double AnySpeed() { return std::pow(10, Between(1, 5)); }

// A gun with one pellet of that radius, which is a projectile if it has a speed.
void ArmWithProbe(Arena& arena, double radius_m, std::optional<double> speed_mps) {
  Value& probe = arena.level()["content"]["weapons"]["probe"];
  probe = Json(R"({"damage": 1, "period_s": 0.1, "range_m": 30})");
  probe["radius_m"] = radius_m;
  if (speed_mps) {
    probe["projectile"] =
        Value::Object{{"model", "nail"}, {"speed_mps", *speed_mps}, {"lasts_s", 30 / *speed_mps}};
  }
  arena.Arm("probe");
}

// What the shot that is now fired hits, or "".
std::string Struck(Arena& arena) {
  arena.Tap(Button::kFire);
  for (int tick = 0; tick < 400; ++tick) {
    for (const Event& event : arena.Step()) {
      if (event.name == "shot_hit") return event.object.name;
      if (event.name == "shot_missed") return "";
    }
  }
  return "neither a hit nor a miss";
}

struct Range3 {
  std::vector<Vec3> dummies_m;
  std::vector<std::pair<Vec3, Vec3>> boxes_m;  // Centre and size.

  // With every dummy swollen by one amount, and the boxes and ground by another.
  std::string FirstMet(Vec3 from_m, Vec3 direction, double dummies_by_m, double boxes_by_m) const {
    double least_m = direction.z < 0 ? std::min(30.0, (boxes_by_m - from_m.z) / direction.z) : 30;
    for (const auto& [centre_m, size_m] : boxes_m) {
      const Vec3 swollen_m = size_m + Vec3{2, 2, 2} * boxes_by_m;
      least_m =
          std::min(least_m, oracle::RayToBox(from_m, direction, centre_m, swollen_m).value_or(30));
    }
    std::string first;
    for (size_t i = 0; i < dummies_m.size(); ++i) {
      const HitCapsule capsule{dummies_m[i] + kUp * kDummyRadiusM,
                               dummies_m[i] + kUp * (kDummyHeightM - kDummyRadiusM),
                               kDummyRadiusM + dummies_by_m};
      const std::optional<double> distance_m = oracle::RayToCapsule(from_m, direction, capsule);
      if (distance_m && *distance_m < least_m) {
        least_m = *distance_m;
        first = Cat("dummy", i);
      }
    }
    return first;
  }
};

// Boxes and dummies stand in separate rows, so that none is in another.
Range3 SetOutRange(Arena& arena) {
  Range3 range;
  for (int row = 0; row < 3; ++row) {
    const double x_m = 2 + 4 * row;
    range.boxes_m.emplace_back(Within({x_m, -2, 0}, {x_m + 0.5, 2, 2}),
                               Within({0.01, 0.2, 0.2}, {1, 1.5, 1.5}));
    arena.AddBox("box", range.boxes_m.back().first, range.boxes_m.back().second);
    range.dummies_m.push_back(Within({x_m + 2, -1.5, 0}, {x_m + 2.5, 1.5, 0}));
    arena.Add("dummy", Cat("dummy", row), range.dummies_m.back());
  }
  return range;
}

TEST(Properties, ShotHitsExactlyWhatItsRayOrSweepMeetsFirst) {
  std::map<bool, int> outcomes;
  EXPECT_TRUE(rc::check([&outcomes] {
    Arena arena;
    const Range3 range = SetOutRange(arena);
    const double radius_m = *rc::gen::arbitrary<bool>() ? Between(0.01, 0.2) : 0;
    const bool flies = *rc::gen::arbitrary<bool>();
    ArmWithProbe(arena, radius_m, flies ? std::optional(AnySpeed() / 2 + 50) : std::nullopt);
    for (int shot = 0; shot < 6; ++shot) {
      const Vec3 from_m = Within({-1, -1, 0.5}, {0, 1, 2});
      const Vec3 to_m = *rc::gen::elementOf(range.dummies_m) + Within({0, -0.6, -0.2}, {0, 0.6, 2});
      arena.player().head.position_m = from_m;
      arena.AimAt(to_m);
      arena.Run(0.11);
      // A swept ball meets a box somewhere between the box itself and the box swollen squarely.
      const Vec3 direction = Normalized(to_m - from_m);
      const std::string at_best = range.FirstMet(from_m, direction, radius_m + kGrazeM, -kGrazeM);
      const std::string at_worst =
          range.FirstMet(from_m, direction, radius_m - kGrazeM, (flies ? 0 : radius_m) + kGrazeM);
      const std::string struck = Struck(arena);
      if (at_best != at_worst) continue;
      RC_ASSERT(struck == at_best);
      ++outcomes[struck.empty()];
    }
  }));
  EXPECT_GT(outcomes[true], 100);
  EXPECT_GT(outcomes[false], 100);
}

TEST(Properties, NoProjectileLeavesAClosedRoomOfThinWalls) {
  EXPECT_TRUE(rc::check([] {
    Arena arena(R"({"settings": {"demonstration": true}, "ground_m": false})");
    const double thick_m = std::pow(10, Between(-3, -1));
    for (const Vec3 axis : {kForward, kLeft, kUp}) {
      const Vec3 size_m = Vec3{6.5, 6.5, 6.5} - axis * (6.5 - thick_m);
      for (const double side : {-1, 1})
        arena.AddBox("wall", axis * (side * (3 + thick_m / 2)), size_m);
    }
    arena.Arm("grenade_launcher");
    Value& flight = arena.level()["content"]["weapons"]["grenade_launcher"]["projectile"];
    flight = Value::Object{
        {"speed_mps", AnySpeed()}, {"bounce", Between(0, 1)}, {"lift_mps", 0}, {"lasts_s", 1}};
    // Corners and edges are where a ray is likeliest to slip through.
    const Vec3 anywhere_m = Within({-3, -3, -3}, {3, 3, 3});
    arena.AimAt(
        *rc::gen::element(anywhere_m, Vec3{3, 3, 3}, Vec3{-3, 3, anywhere_m.z}, Vec3{3, 0, 0}));
    arena.Run(0.05);
    arena.Tap(Button::kFire);
    const Events exploded = Named(arena.Run(1.1), "exploded");
    RC_ASSERT(exploded.size() == 1U);
    const Vec3 end_m = *exploded[0].Get<Vec3>("point_m");
    RC_ASSERT(std::max({std::abs(end_m.x), std::abs(end_m.y), std::abs(end_m.z)}) <= 3 + 1e-5);
  }));
}

// Seen from the runner, the projectile flies straight at a body that stands still.
TEST(Properties, ProjectileHitsARunnerExactlyWhenTheirPathsMeet) {
  std::map<bool, int> outcomes;
  EXPECT_TRUE(rc::check([&outcomes] {
    Arena arena(R"({"settings": {"mode": "deathmatch"}})");
    const double speed_mps = AnySpeed();
    const double radius_m = Between(0, 0.1);
    ArmWithProbe(arena, radius_m, speed_mps);
    const Vec3 running_mps{0, Between(-10, 10), 0};
    const Vec3 meeting_m = Within({3, -0.4, 0}, {8, 0.4, 0});
    arena.player().head.position_m.z = Between(0.3, 2);
    arena.StandAt(meeting_m - running_mps * (0.25 + meeting_m.x / speed_mps), 2);
    arena.player(2).velocity_mps = running_mps;
    arena.Run(0.25);

    const World& world = arena.world();
    const Vec3 from_m = arena.player().head.position_m - arena.PositionOf("player2");
    const auto meets = [&](double slack_m) {
      const auto body = world.HitShapesOf(world.Find("player2"), world.now());
      return std::any_of(body.begin(), body.end(), [&](HitCapsule part) {
        part.radius_m += radius_m + slack_m;
        return oracle::RayToCapsule(from_m, Normalized(kForward * speed_mps - running_mps), part)
            .has_value();
      });
    };
    const bool expected = meets(kGrazeM);
    RC_PRE(expected == meets(-kGrazeM));
    RC_ASSERT(Struck(arena) == (expected ? "player2" : ""));
    ++outcomes[expected];
  }));
  EXPECT_GT(outcomes[true], 20);
  EXPECT_GT(outcomes[false], 20);
}

// What one of three people does for a quarter of a second.
struct Move {
  Vec3 velocity_mps;
  size_t aims_at = 0;
  Vec3 aim_error_m;
  int button = 0;
};
using Script = std::vector<std::array<Move, 3>>;

Script AnyScript() {
  Script script(24);
  for (auto& moves : script) {
    for (Move& move : moves) {
      move = {Within({-2, -2, 0}, {2, 2, 0}), static_cast<size_t>(Between(0, 3)),
              Within({-0.3, -0.3, -1}, {0.3, 0.3, 0}), static_cast<int>(Between(0, 4))};
    }
  }
  return script;
}

// Three people with these numbers fight among items and monsters. They all press at the same
// instants, so many shots share a tick. `after` sees the arena after each move.
template <typename After>
Events Brawl(const Script& script, std::array<int, 3> numbers, After after) {
  Arena arena(R"({
    "settings": {"mode": "deathmatch", "respawn": {"delay_s": 0.3, "protection_s": 0.2}},
    "content": {
      "player": {"health": 40, "weapons": ["axe", "nailgun", "grenade_launcher", "rocket_launcher", "super_shotgun"]},
      "ammo": {"shells": {"start": 5, "max": 12}, "nails": {"start": 3}, "rockets": {"start": 1}},
      "items": {"health": {"returns_s": 0.5}, "armour": {"returns_s": 1, "amount": 15},
                "shells": {"returns_s": 1}, "rocket_launcher": {"returns_s": 1}}}})");
  arena.Add("health", "health", {0, 0, 0});
  arena.Add("armour", "armour", {1, 1, 0});
  arena.Add("shells", "shells", {-1, 1, 0});
  arena.Add("rocket_launcher", "launcher", {0, -1, 0});
  arena.Add("grunt", "grunt", {4, 0, 0}, "{}", 180);
  arena.Add("ogre", "ogre", {0, 4, 0}, "{}", -90);
  // The first two are equally far from the health and from the ogre.
  const std::array<Vec3, 3> starts_m{{{-1.5, 0, 0}, {1.5, 0, 0}, {0, -2, 0}}};
  for (size_t i = 0; i < 3; ++i) {
    arena.StandAt(starts_m[i], numbers[i]);
    arena.player(numbers[i]).sigma_m = 0.6;
    arena.AimAt({}, numbers[i]);
  }
  arena.Run(0.2);
  for (const auto& moves : script) {
    for (size_t i = 0; i < 3; ++i) {
      arena.player(numbers[i]).velocity_mps = moves[i].velocity_mps;
      arena.AimAt(arena.player(numbers[moves[i].aims_at]).head.position_m + moves[i].aim_error_m,
                  numbers[i]);
    }
    arena.Run(0.05);
    for (size_t i = 0; i < 3; ++i) {
      arena.Tap(moves[i].button == 0 ? Button::kNextWeapon : Button::kFire, numbers[i]);
    }
    arena.Run(0.2);
    after(arena);
  }
  return arena.events();
}

using Ledger = std::map<std::string, std::map<std::string, double>>;

// Works out what everyone has from the events alone, and checks that each death is told once.
Ledger Audit(const Events& events) {
  Ledger ledger{{"grunt", {{"health", 30}}}, {"ogre", {{"health", 200}}}};
  std::set<std::string> dying;
  for (const Event& event : events) {
    auto& subject = ledger[event.subject.name];
    auto& object = ledger[event.object.name];
    if (event.name == "spawned") {
      RC_ASSERT(subject["health"] == 0);
      for (const char* name : {"health", "armour", "shells", "nails", "rockets"})
        subject[name] = NumberIn(event, name);
    } else if (event.name == "fired") {
      subject[TextIn(event, "ammo")] -= NumberIn(event, "ammo_used");
    } else if (event.name == "picked_up") {
      subject["health"] += NumberIn(event, "health_gained");
      subject["armour"] += NumberIn(event, "armour_gained");
      subject[TextIn(event, "ammo")] += NumberIn(event, "ammo_gained");
    } else if (event.name == "damaged") {
      RC_ASSERT(object["health"] > 0);
      RC_ASSERT(
          NumberIn(event, "health_lost") ==
          std::min(object["health"], NumberIn(event, "damage") - NumberIn(event, "armour_lost")));
      object["health"] -= NumberIn(event, "health_lost");
      object["armour"] -= NumberIn(event, "armour_lost");
      if (object["health"] == 0) dying.insert(event.subject.name + ">" + event.object.name);
    } else if (event.name == "killed") {
      RC_ASSERT(dying.erase(event.subject.name + ">" + event.object.name) == 1U);
      if (!event.object.name.starts_with("player")) continue;
      const bool by_rival =
          event.subject.name.starts_with("player") && event.subject != event.object;
      (by_rival ? subject : object)["score"] += by_rival ? 1 : -1;
    }
  }
  RC_ASSERT(dying.empty());
  return ledger;
}

rc::detail::TestParams Quick(int cases) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  params.maxSuccess = cases;
  params.disableShrinking = true;
  return params;
}

template <typename Property>
void CheckSlowProperty(int cases, Property property) {
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata{}, Quick(cases));
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

TEST(Properties, BooksBalanceWithTheEventsAndEachDeathIsCreditedOnce) {
  size_t deaths = 0;
  CheckSlowProperty(30, [&deaths] {
    const Events events = Brawl(AnyScript(), {1, 2, 3}, [](const Arena& arena) {
      Ledger ledger = Audit(arena.events());
      for (int number = 1; number <= 3; ++number) {
        for (const char* name : {"health", "armour", "shells", "nails", "rockets", "score"}) {
          RC_ASSERT(ledger[Cat("player", number)][name] == arena.Shown(name, number));
        }
      }
    });
    deaths += Named(events, "killed").size();
  });
  EXPECT_GT(deaths, 100);
}

// Every event with its fields, with each player called by who they are instead of their number.
std::multiset<std::string> Story(const Events& events, std::array<int, 3> numbers) {
  const auto person = [numbers](const std::string& name) {
    for (size_t i = 0; i < 3; ++i) {
      if (name.starts_with(Cat("player", numbers[i]))) return Cat("person", i);
    }
    return name;
  };
  std::multiset<std::string> story;
  for (const Event& event : events) {
    std::string line =
        Cat(event.name, " ", person(event.subject.name), " ", person(event.object.name));
    for (const EventField& field : event.fields) {
      const Vec3* point = event.Get<Vec3>(field.name);
      line += point != nullptr
                  ? Cat(" ", point->x, ",", point->y, ",", point->z)
                  : Cat(" ", NumberIn(event, field.name), person(TextIn(event, field.name)));
    }
    story.insert(line);
  }
  return story;
}

TEST(Properties, SwappingThePlayersNumbersSwapsTheOutcome) {
  CheckSlowProperty(30, [] {
    using Numbers = std::array<int, 3>;
    const Script script = AnyScript();
    const Numbers swapped = *rc::gen::element(Numbers{2, 1, 3}, Numbers{3, 2, 1}, Numbers{2, 3, 1});
    const auto play = [&script](Numbers numbers) {
      return Story(Brawl(script, numbers, [](const Arena& /*arena*/) {}), numbers);
    };
    const auto a = play({1, 2, 3});
    const auto b = play(swapped);
    std::vector<std::string> differences;
    std::set_symmetric_difference(a.begin(), a.end(), b.begin(), b.end(),
                                  std::back_inserter(differences));
    RC_ASSERT(differences == std::vector<std::string>());
  });
}

}  // namespace
}  // namespace afield
