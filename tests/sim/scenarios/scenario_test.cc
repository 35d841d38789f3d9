#include "sim/scenarios/scenario.h"

#include "tests/support/files.h"
#include "tests/support/matchers.h"
#include "tests/support/scripted_game.h"

namespace afield {
namespace {

// The samples of a scenario's only source, which is given as JSON.
absl::StatusOr<std::vector<Sample>> Generate(const std::string& source, double seconds,
                                             uint64_t seed = 1) {
  const ScratchFolder folder;
  const auto scenario = LoadScenario(
      folder.Write("s.json", R"({"afield_scenario": 1, "sources": [)" + source + "]}"));
  if (!scenario.ok()) return scenario.status();
  const GameDefinition game = ScriptedGame({});
  const auto sources = MakeSources(*scenario, game, std::nullopt, seed);
  if (!sources.ok()) return sources.status();
  std::vector<Sample> samples;
  const absl::Status polled =
      sources->front()->Poll(Time{} + Seconds(seconds), *StartScript().value(), samples);
  if (!polled.ok()) return polled;
  return samples;
}

std::map<Time, Vec3> PositionsIn(const std::vector<Sample>& samples) {
  std::map<Time, Vec3> positions;
  for (const Sample& sample : samples) {
    if (const auto* pose = std::get_if<PoseSample>(&sample.payload))
      positions[sample.arrival] = pose->position_m;
  }
  return positions;
}

TEST(Walker, VisitsEachPointOfItsRouteAtAWalkingPace) {
  const auto path = PositionsIn(
      Generate(R"({"kind": "walker", "route_m": [[0,0,0], [10,0,0], [10,8,0]]})", 40).value());
  for (const Vec3 point : {Vec3{10, 0, 1.65}, Vec3{10, 8, 1.65}}) {
    EXPECT_THAT(path, testing::Contains(testing::Pair(testing::_, IsNear(point, 0.25))));
  }
  double fastest_mps = 0;
  for (auto at = path.begin(), next = std::next(at); next != path.end(); ++at, ++next) {
    fastest_mps = std::max(fastest_mps, Distance(at->second, next->second) * 60);
  }
  EXPECT_NEAR(fastest_mps, 1.4, 0.1);
}

TEST(Walker, WandersWithinItsRadiusAsItsSeedSays) {
  const std::string walker = R"({"kind": "walker", "start_m": [100, 0, 0], "radius_m": 5})";
  const auto path = PositionsIn(Generate(walker, 120).value());
  EXPECT_THAT(path, testing::Each(testing::Pair(testing::_, IsNear(Vec3{100, 0, 1.65}, 5.5))));
  EXPECT_EQ(path, PositionsIn(Generate(walker, 120).value()));
  EXPECT_NE(path, PositionsIn(Generate(walker, 120, 2).value()));
}

TEST(Keyframes, InterpolateFallSilentAndHoldTheLastPose) {
  const auto path = PositionsIn(Generate(R"({"kind": "keyframes", "rate_hz": 4, "poses": [
      {"t_s": 0, "position_m": [0, 0, 1]}, {"t_s": 1, "position_m": [4, 0, 1], "tracked": false},
      {"t_s": 2}, {"t_s": 3, "position_m": [8, 0, 1], "smooth": true}]})",
                                         5)
                                    .value());
  const auto at = [](double s) { return Time{} + Seconds(s); };
  EXPECT_EQ(path.at(at(0.25)), (Vec3{1, 0, 1}));
  EXPECT_FALSE(path.contains(at(1.5)));
  EXPECT_EQ(path.at(at(2.25)), (Vec3{4.625, 0, 1}));
  EXPECT_EQ(path.at(at(4.75)), (Vec3{8, 0, 1}));
}

TEST(Keyframes, APressShorterThanASampleKeepsBothEdges) {
  const auto samples =
      Generate(R"({"kind": "keyframes", "presses": [{"t_s": 0.5, "hold_s": 0.001}]})", 1).value();
  ASSERT_EQ(samples.size(), 3);
  EXPECT_EQ(samples[2], (Sample{0, Time{501'000'000}, {}, ButtonEdge{0, false}}));
}

TEST(Scenario, MistakesHaveTheirPathAndTheNearestName) {
  EXPECT_THAT(Generate(R"({"kind": "wakler", "radius_m": 1})", 1),
              FailsWith("sources[0].kind: \"wakler\" is not known. Did you mean \"walker\"?"));
  EXPECT_THAT(Generate(R"({"kind": "walker", "speed": 1})", 1),
              FailsWith("Did you mean \"speed_mps\"?"));
  EXPECT_THAT(Generate(R"({"kind": "keyframes", "poses": [{"t_s": 2}, {"t_s": 1}]})", 1),
              FailsWith("poses[1].t_s: is before"));
}

TEST(Scenario, FindsItsLevelBesideItself) {
  const ScratchFolder folder;
  const std::string level = folder.Write("sub/yard.json", R"({"name": "yard"})");
  const auto scenario =
      LoadScenario(folder.Write("sub/s.json", R"({"afield_scenario": 1, "level": "yard.json"})"));
  ASSERT_THAT(scenario, IsOk());
  EXPECT_EQ(*scenario->level->value.Find("name"), Value("yard"));
}

}  // namespace
}  // namespace afield
