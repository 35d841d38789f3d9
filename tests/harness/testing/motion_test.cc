// The generators of hand swings, and of variations of a recording.
#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "afield/testing/generators.h"
#include "afield/testing/matchers.h"
#include "afield/testing/test_world.h"
#include "afield/testing/variations.h"
#include "afield/text.h"
#include "tests/harness/testing/bell_game.h"
#include "tests/support/files.h"

namespace afield {
namespace {

template <typename T>
T SmallestWhere(const rc::Gen<T>& generator, const std::function<bool(const T&)>& fails) {
  for (uint64_t seed = 0; seed < 1000; ++seed) {
    const rc::Shrinkable<T> start = generator(rc::Random(seed), rc::kNominalSize);
    if (fails(start.value())) return rc::shrinkable::findLocalMin(start, fails).first;
  }
  throw std::runtime_error("No case failed.");
}

RC_GTEST_PROP(Swings, BladePassesThroughTheMiddleAtItsFastest, ()) {
  const HandSwing swing = *AnySwing({.min_speed_mps = 2, .max_speed_mps = 40, .blade_m = 0.8});
  RC_ASSERT(swing.speed_mps >= 2 && swing.speed_mps <= 40);
  const std::vector<PathLeg> path = swing.Path();
  double fastest_mps = 0;
  double nearest_m = 1;
  for (size_t i = 1; i < path.size(); ++i) {
    const Vec3 point_m = path[i].to * Vec3{0.8};
    const double step_m = Distance(path[i - 1].to * Vec3{0.8}, point_m);
    fastest_mps = std::max(fastest_mps, step_m / path[i].takes.seconds());
    nearest_m = std::min(nearest_m, Distance(point_m, swing.middle.position_m));
  }
  RC_ASSERT(nearest_m < 1e-9);
  RC_ASSERT(std::abs(fastest_mps / swing.speed_mps - 1) < 0.01);
  const Quat& start = path.front().to.orientation;
  RC_ASSERT(std::abs(Degrees(AngleBetween(start, path.back().to.orientation)) - swing.arc_deg) <
            1e-3);
}

TEST(Swings, ShrinkToTheSlowestLevelStrokeThatFails) {
  EXPECT_EQ(SmallestWhere<HandSwing>(AnySwing(), [](auto& it) { return it.speed_mps >= 17; }),
            (HandSwing{.middle = {{0.8, 0, 0.8}}, .speed_mps = 17, .arc_deg = 60}));
  EXPECT_THROW(AnySwing({.min_speed_mps = 0}), std::invalid_argument);
}

// A head that goes north at 1 m/s for 20 s, from a y-up tracker that counts centimetres.
RecordedPlay NorthwardWalk(const ScratchFolder& folder) {
  std::vector<Sample> samples = {{.payload = StreamDeclaration{.name = "headset"}}};
  for (int step = 0; step <= 1000; ++step) {
    samples.push_back({.arrival = Time{} + Milliseconds(20 * step),
                       .payload = PoseSample{{0, 170, 2.0 * step}, Quat{}}});
  }
  TestWorld world(BellGame::Definition(), "{}", {.rig_json = R"(
      {"afield_rig": 1, "streams": {"headset": {"axes": "unity", "units": "cm"}}})"});
  world.Feed(std::move(samples));
  world.Play();
  world.Save(folder.Path("walk.mcap"));
  return RecordedPlay(folder.Path("walk.mcap"));
}

TEST(Variations, PlayAPartOfTheRecordingShiftedInMetres) {
  const ScratchFolder folder;
  const RecordedPlay walk = NorthwardWalk(folder);
  EXPECT_EQ(walk.length(), Seconds(20));
  const auto end_of = [&walk](const Variation& variation) {
    TestWorld world(BellGame::Definition(), walk.level_json(), {.rig_json = walk.rig_json()});
    world.Feed(walk.Varied(variation));
    world.Play();
    EXPECT_NEAR(world.world().now().seconds(), 3, 0.05);
    return world.world().PoseAt({}, world.world().now()).world_from_body.position_m;
  };
  Variation variation{Time{} + Seconds(5), Seconds(3), {0.5, -0.25, 0}};
  EXPECT_THAT(end_of(variation), IsNear(Vec3{0.5, 7.75, 1.7}, 0.02));
  variation.faults = "freeze@1";
  EXPECT_THAT(end_of(variation), IsNear(Vec3{0.5, 5.75, 1.7}, 0.1));
}

TEST(Variations, ALatePartOfALongRecordingKeepsWhatStandsFromItsOpening) {
  const ScratchFolder folder;
  TestWorld recorded(BellGame::Definition());
  recorded.Place("head", {{0, 0, 1.7}});
  recorded.Send("head", AxesSample{{0.5}});
  recorded.Move("head", {{60, 0, 1.7}}, Seconds(60));
  recorded.Save(folder.Path("walk.mcap"));
  const RecordedPlay walk(folder.Path("walk.mcap"));
  for (const double from_s : {0.0, 17.0, 17.05, 17.1, 58.0}) {
    std::vector<Sample> part;
    ASSERT_THAT(walk.Varied({Time{} + Seconds(from_s), Seconds(1)})
                    ->Poll(Time{} + Seconds(2), recorded.simulation(), part),
                IsOk());
    ASSERT_EQ(part.size(), 2U + 120) << from_s;
    EXPECT_TRUE(std::holds_alternative<StreamDeclaration>(part[0].payload));
    EXPECT_EQ(part[from_s == 0 ? 2 : 1].payload, Payload(AxesSample{{0.5}}));
    EXPECT_NEAR(std::get<PoseSample>(part.back().payload).position_m.x, from_s + 1, 0.001);
  }
}

TEST(Variations, ShrinkToTheLeastChangeThatFails) {
  const ScratchFolder folder;
  const rc::Gen<Variation> any = AnyVariation(NorthwardWalk(folder));
  EXPECT_EQ(SmallestWhere<Variation>(any, [](auto& it) { return it.shift_m.x >= 0.05; }),
            (Variation{.lasts = Milliseconds(1), .shift_m = {0.05, 0, 0}}));
  EXPECT_NE(SmallestWhere<Variation>(any, [](auto& it) { return !it.faults.empty(); }).faults, "");
  EXPECT_THROW(RecordedPlay(folder.Path("absent.mcap")), std::runtime_error);
}

}  // namespace
}  // namespace afield
