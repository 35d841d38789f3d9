#include "afield/testing/generators.h"

#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <set>

#include "harness/commands/program.h"
#include "io/base/json.h"
#include "tests/harness/testing/bell_game.h"
#include "tests/support/built_in_games.h"

namespace afield {
namespace {

using Legs = std::vector<PathLeg>;
using Samples = std::vector<Sample>;

// What the failing cases of thirty seeds shrink to, as rapidcheck would show them.
template <typename T>
std::set<std::string> Smallest(const rc::Gen<T>& generator,
                               const std::function<bool(const std::type_identity_t<T>&)>& fails) {
  std::set<std::string> smallest;
  for (uint64_t seed = 0, found = 0; found < 30 && seed < 3000; ++seed) {
    const rc::Shrinkable<T> start = generator(rc::Random(seed), rc::kNominalSize);
    if (!fails(start.value())) continue;
    ++found;
    smallest.insert(rc::toString(rc::shrinkable::findLocalMin(start, fails).first));
  }
  return smallest;
}

// The value, and those on one random way down from it.
template <typename T>
std::vector<T> WithSomeShrinks(const rc::Gen<T>& generator, uint64_t seed) {
  Random random(seed, "shrinks");
  std::vector<T> values;
  for (rc::Maybe<rc::Shrinkable<T>> next = generator(rc::Random(seed), rc::kNominalSize); next;) {
    values.push_back(next->value());
    next = rc::seq::at(next->shrinks(), static_cast<size_t>(random.Integer(0, 20)));
  }
  return values;
}

bool HasWildValue(const Sample& sample) {
  const std::string text = rc::toString(sample);
  return sample.device_time || text.find("nan") != std::string::npos ||
         text.find("inf") != std::string::npos || text.find("e+") != std::string::npos;
}

TEST(Generators, PointShrinksToTheEdgeOfTheFailure) {
  EXPECT_THAT(Smallest(AnyPoint(), [](const Vec3& p) { return p.x > 3.33 && p.y <= -5; }),
              testing::ElementsAre("{3.34, -5, 0}"));
  EXPECT_THAT(Smallest(AnyPose({{1.1, -9, 2}, {4, -7, 2}}), [](const Pose&) { return true; }),
              testing::ElementsAre("{1.1, -7, 2}"));
}

TEST(Generators, PathShrinksToTheOneLegThatMatters) {
  const auto lost_far_north = [](const Legs& path) {
    return std::any_of(path.begin(), path.end(),
                       [](const PathLeg& leg) { return !leg.tracked && leg.to.position_m.y >= 8; });
  };
  // It gets there untracked at the full 4 m/s, or is there already and pauses.
  EXPECT_THAT(Smallest(AnyPath({.max_speed_mps = 4, .dropouts = true}), lost_far_north),
              testing::AllOf(
                  testing::Not(testing::IsEmpty()),
                  testing::IsSubsetOf({"[to {0, 0, 0} in 0 s, untracked to {0, 8, 0} in 2 s]",
                                       "[to {0, 8, 0} in 0 s, untracked to {0, 8, 0} in 0 s]"})));
}

TEST(Generators, PathsKeepToTheirAreaAndSpeedAsTheyShrink) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    for (const Legs& path : WithSomeShrinks(AnyPath({{{2, -3, 1}, {6, -1, 1.5}}, 1.5}), seed)) {
      Vec3 from_m = path.at(0).to.position_m;
      for (const PathLeg& leg : path) {
        const Vec3 p = leg.to.position_m;
        ASSERT_TRUE(p.x >= 2 && p.x <= 6 && p.y >= -3 && p.y <= -1 && p.z >= 1 && p.z <= 1.5) << p;
        ASSERT_LE(Distance(from_m, p), 1.5 * leg.takes.seconds() + 1e-9);
        ASSERT_TRUE(leg.tracked);
        from_m = p;
      }
    }
  }
}

TEST(Generators, LevelShrinksToTheOneThingThatMatters) {
  const rc::Gen<std::string> levels = AnyLevel({.entity_classes = {"coin", "gem"}});
  const auto holding = [](const char* word) {
    return [word](const std::string& json) { return json.find(word) != std::string::npos; };
  };
  const std::string gem = R"({"entities":[{"class":"gem","name":"gem1","position_m":[0,0,0]}]})";
  const std::string box = R"({"geometry":[{"box_m":[0.01,0.01,0.01],"position_m":[0,0,0]}]})";
  EXPECT_THAT(Smallest(levels, holding("gem")), testing::ElementsAre(rc::toString(gem)));
  EXPECT_THAT(Smallest(levels, holding("box_m")), testing::ElementsAre(rc::toString(box)));
}

TEST(Generators, BrokenSamplesShrinkToOneFlawAndItsDeclaration) {
  const auto has_nan_position = [](const Samples& samples) {
    return std::any_of(samples.begin(), samples.end(), [](const Sample& sample) {
      const auto* pose = std::get_if<PoseSample>(&sample.payload);
      return pose != nullptr && std::isnan(pose->position_m.x + pose->position_m.y);
    });
  };
  EXPECT_THAT(Smallest(BrokenSamples(), has_nan_position),
              testing::ElementsAre(R"([(0 s: stream 0 is "player1/head" for player1/head), )"
                                   "(0 s: stream 0 pose {nan, 0, 0})]"));
}

TEST(Generators, SamplesAreOfEveryKindAndOnlyBrokenOnesAreWild) {
  std::set<size_t> kinds;
  double broken = 0;
  double wild = 0;
  for (uint64_t seed = 0; seed < 30; ++seed) {
    for (const Sample& sample : SoundSamples()(rc::Random(seed)).value()) {
      kinds.insert(sample.payload.index());
      EXPECT_FALSE(HasWildValue(sample)) << sample;
    }
    for (const Sample& sample : BrokenSamples()(rc::Random(seed)).value()) {
      ++broken;
      wild += HasWildValue(sample) ? 1 : 0;
    }
  }
  // All but scans, commands, a game's own data and the end of the run.
  EXPECT_EQ(kinds.size(), std::variant_size_v<Payload> - 4);
  EXPECT_NEAR(wild / broken, 0.27, 0.07);
}

TEST(Generators, ImpossibleOptionsAreRefused) {
  EXPECT_THROW(AnyPoint({{1, 0, 0}, {0, 0, 0}}), std::invalid_argument);
  EXPECT_THROW(AnyPath({.max_speed_mps = 0}), std::invalid_argument);
  EXPECT_THROW(AnyLevel({.geometry = false}), std::invalid_argument);
  EXPECT_THROW(SoundSamples({.roles = {}}), std::invalid_argument);
  EXPECT_THROW(SoundSamples({.roles = {"player0/head"}}), std::invalid_argument);
}

RC_GTEST_PROP(Generators, EngineGivesFinitePosesAndRestoresWhateverItIsFed, ()) {
  GameDefinition game = BellGame::Definition();
  game.vocabulary.actions = {"ring"};
  game.invariants = {{"finite", [](const Game& /*game*/, const World& world) {
                        std::optional<std::string> wrong;
                        for (const Role& role : world.roles()) {
                          const TrackedPose seen = world.PoseAt(role, world.now());
                          if (IsFinite(seen.world_from_body) && IsFinite(seen.velocity_mps))
                            continue;
                          wrong = role.ToString();
                        }
                        return wrong;
                      }}};
  TestWorld world(game, *AnyLevel({.entity_classes = {"coin"}}));
  world.Feed(*BrokenSamples({.roles = {"head", "gun", "player2/foot", "marker/tag"}}));
  world.Wait(Seconds(12));
  world.Play();
  world.CheckRestoring();
}

RC_GTEST_PROP(Generators, BuiltInLevelsKeepTheirInvariantsWhateverTheyAreFed, ()) {
  std::vector<std::string> names;
  const GameCatalog games = BuiltInGames();
  for (const EmbeddedFile& file : games.program().levels) names.emplace_back(file.name);
  const Document level = games.FindLevel(*rc::gen::elementOf(names)).value();
  TestWorld world(*games.GameFor(level).value(), ToJson(level.value));
  world.Feed(*BrokenSamples({.area = {{-2, -2, 0}, {2, 2, 2}},
                             .roles = {"head", "gun", "hand", "marker/left", "player2/head"}}));
  world.Play();
}

}  // namespace
}  // namespace afield
