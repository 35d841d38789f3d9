// A mistake in a stage's level gets its path, its cause and a remedy.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "games/stage/rules/spheres.h"
#include "io/host/documents.h"
#include "tests/games/stage/staging.h"
#include "tests/support/built_in_games.h"

namespace afield {
namespace {

using ::testing::HasSubstr;

std::string MistakeInRule(std::string_view rule) {
  return Studio::MistakeIn(Staging(rule, {Entity("thing", "a"), Entity("marker", "left")}));
}

std::string MistakeInActions(std::string_view actions) {
  return MistakeInRule(Cat(R"({"on": "hit", "do": [)", actions, "]}"));
}

std::string MistakeInEntity(const std::string& entity) {
  return Studio::MistakeIn(Staging("", {entity, Entity("marker", "left")}));
}

TEST(Mistakes, MisspeltNamesGetTheNearestValidOne) {
  EXPECT_EQ(
      MistakeInRule(R"({"on": "tiltd"})"),
      R"(level: settings.classes.thing.rules[0].on: "tiltd" is not known. Did you mean "tilted"?)");
  EXPECT_THAT(MistakeInRule(R"({"on": "hit", "other": {"class": "thng"}})"),
              HasSubstr(R"(other.class: "thng" is not known. Did you mean "thing"?)"));
  EXPECT_THAT(MistakeInRule(R"({"on": "hit", "self": {"state": "usd"}})"),
              HasSubstr(R"(mean "used"?)"));
  EXPECT_THAT(MistakeInRule(R"({"on": "hit", "self": {"speed_mps": "hihg"}})"),
              HasSubstr(R"(mean "high"?)"));
  EXPECT_THAT(MistakeInRule(R"({"on": "hit", "other": {"name": "lefft"}})"),
              HasSubstr(R"(mean "left"?)"));
  EXPECT_EQ(
      MistakeInActions(R"({"action": "shater", "fragments": 3})"),
      R"(level: settings.classes.thing.rules[0].do[0].action: "shater" is not known. Did you mean "shatter"?)");
  EXPECT_THAT(MistakeInActions(R"({"action": "raise", "event": "pingg"})"),
              HasSubstr(R"(mean "ping"?)"));
  EXPECT_THAT(MistakeInEntity(Entity("thingg", "a")), HasSubstr(R"(entities[0].class: "thingg")"));
  EXPECT_THAT(MistakeInEntity(Entity("thing", "a", {}, {R"("held_by": "handd")"})),
              HasSubstr(R"(mean "hand"?)"));
  EXPECT_EQ(
      MistakeInEntity(Entity("actor", "a", {}, {R"("shape": {"type": "spere", "radius_m": 1})"})),
      R"(level: entities[0].properties.shape.type: "spere" is not known. Did you mean "sphere"?)");
}

TEST(Mistakes, RulesThatCouldNeverWorkAreRefused) {
  EXPECT_THAT(MistakeInRule(R"({"on": "tilted", "replace_response": true})"),
              HasSubstr("a response to replace"));
  EXPECT_THAT(MistakeInRule(R"({"on": "tilted", "event": {"speed_mps": "high"}})"),
              HasSubstr("no such field"));
  EXPECT_THAT(MistakeInRule(R"({"on": "hit", "self": {"mass_kg": {"min": 2, "max": 1}}})"),
              HasSubstr("never hold"));
  EXPECT_THAT(MistakeInActions(R"({"action": "shatter"}, {"action": "pass_impact"})"),
              HasSubstr(R"(do[1]: comes after "shatter")"));
  EXPECT_THAT(MistakeInActions(R"({"action": "spawn", "class": "actor"})"),
              HasSubstr("missing a shape"));
  EXPECT_THAT(MistakeInActions(R"({"action": "merge", "class": "volume"})"),
              HasSubstr("not a class of actors"));
}

TEST(Mistakes, ObjectsThatCouldNotExistAreRefused) {
  EXPECT_THAT(MistakeInEntity(Entity("actor", "a")), HasSubstr("missing a shape"));
  EXPECT_THAT(MistakeInEntity(Entity("flow", "a", {}, {SphereShape(1)})), HasSubstr("flow_mps"));
  EXPECT_THAT(MistakeInEntity(Entity("marker", "")), HasSubstr("no name to find its role by"));
  EXPECT_THAT(MistakeInEntity(Entity("thing", "a", {}, {R"("supported_by": "a")"})),
              HasSubstr("left"));
  EXPECT_THAT(MistakeInEntity(Entity("surface", "a", {}, {SphereShape(1), Velocity(kUp)})),
              HasSubstr("velocity_mps: unknown key"));
  EXPECT_THAT(
      MistakeInEntity(Entity("actor", "a", {}, {R"("shape": [{"type": "sphere", "radius_m": 1},
                  {"type": "hull", "points_m": [0,0,0, 1,0,0, 0,1,0, 1,1,0]}])"})),
      HasSubstr("shape[1]: a hull must be at least 1 mm thick."));
}

TEST(Classes, ExtendOneAnotherInAnyOrderButNotInACircle) {
  Studio studio(
      Staging("", {Entity("anvil", "a")},
              R"(, "anvil": {"extends": "iron"}, "iron": {"extends": "thing", "mass_kg": 7})"));
  studio.RunUntil(0.1);
  EXPECT_EQ(studio.world().bodies().DefOf(studio.world().Find("a"))->mass_kg, 7);
  EXPECT_THAT(Studio::MistakeIn(
                  Staging("", {}, R"(, "egg": {"extends": "hen"}, "hen": {"extends": "egg"})")),
              HasSubstr("egg.extends: leads round in a circle"));
}

TEST(Mistakes, RuleInCppForAClassThatTheLevelLacksIsRefused) {
  EXPECT_THAT(
      Studio::MistakeIn(Staging("", {}), {{.object_class = "things", .on = {"hit"}}}),
      HasSubstr(
          R"(a rule for the class "things", which this level does not define. Did you mean "thing"?)"));
}

// A copy in which `change` has been made to the member that `countdown` reaches.
template <typename Change>
Value Changed(const Value& value, int64_t& countdown, Change change) {
  if (const Value::Array* items = value.array()) {
    Value::Array copy;
    for (const Value& item : *items) copy.push_back(Changed(item, countdown, change));
    return copy;
  }
  if (value.object() == nullptr) return value;
  Value::Object copy;
  for (const Value::Member& member : *value.object()) {
    const bool chosen = countdown-- == 0;
    copy.push_back({member.key, Changed(member.value, countdown, change)});
    if (chosen) change(copy.back());
  }
  return copy;
}

absl::StatusOr<std::unique_ptr<Simulation>> CreateFrom(const std::string& name,
                                                       const Value& level) {
  const GameDefinition game = name == "spheres" ? SpheresGame() : StageGame();
  return Simulation::Create(game,
                            {.content = ParseJson(game.content_json, "").value(), .level = level});
}

constexpr std::array<const char*, 3> kStageLevels = {"marker-transfer", "hammer-glass", "spheres"};

TEST(Mistakes, NoMisspeltKeyOfABuiltInLevelIsIgnored) {
  for (const char* name : kStageLevels) {
    const Value level = BuiltInGames().FindLevel(name).value().value;
    ASSERT_THAT(CreateFrom(name, level), IsOk());
    for (int64_t index = 0;; ++index) {
      int64_t countdown = index;
      std::string key;
      const Value misspelt = Changed(level, countdown, [&key](Value::Member& member) {
        key = member.key;
        member.key += "x";
      });
      if (key.empty()) break;
      EXPECT_THAT(CreateFrom(name, misspelt), FailsWith(key)) << name;
    }
  }
}

RC_GTEST_PROP(Mistakes, AnyValueAnywhereIsRefusedOrRuns, (uint64_t seed)) {
  Random random(seed, "values");
  const std::vector<Value> values = {
      Value(), true, -1, 0, 1e300, "", "actor", Value::Array{}, Value::Object{}, Vec3{}};
  for (const char* name : kStageLevels) {
    int64_t countdown = random.Integer(0, 100);
    const Value level = Changed(
        BuiltInGames().FindLevel(name).value().value, countdown,
        [&](Value::Member& member) { member.value = values[random.Bits() % values.size()]; });
    const auto simulation = CreateFrom(name, level);
    if (!simulation.ok()) continue;
    for (int tick = 0; tick < 3; ++tick) {
      (*simulation)->Step({});
      RC_ASSERT((*simulation)->CheckInvariants().empty());
    }
  }
}

}  // namespace
}  // namespace afield
