#include <cmath>

#include "tests/games/stage/staging.h"

namespace afield {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;

// The thing "a", of 2 kg, runs into the still thing "b", of 1 kg, at 3 m/s after about 0.3 s.
std::vector<std::string> TwoThings() {
  return {Entity("thing", "a", {}, {Velocity({3, 0, 0}), R"("mass_kg": 2)"}),
          Entity("thing", "b", {1, 0, 0})};
}

std::unique_ptr<Studio> Played(const std::string& level, double seconds = 1) {
  auto studio = std::make_unique<Studio>(level);
  studio->RunUntil(seconds);
  EXPECT_EQ(studio->FindUnpaired(), std::nullopt);
  return studio;
}

// Which of the two things a rule with these conditions acts for.
std::string WhoResponds(std::string_view conditions, std::string_view settings = "") {
  const std::string rule =
      Cat(R"({"on": "hit", "do": [{"action": "raise", "event": "ping"}], )", conditions, "}");
  std::string names;
  const auto studio = Played(Staging(rule, TwoThings(), "", settings));
  for (const Event& event : studio->log()) {
    if (event.name == "ping") names += event.subject.name;
  }
  return names;
}

std::unique_ptr<Studio> OnHit(std::string_view actions, std::string_view classes = "") {
  const std::string rule =
      Cat(R"({"on": "hit", "as": "object", "replace_response": true, "do": [)", actions, "]}");
  return Played(Staging(rule, TwoThings(), classes));
}

TEST(Filters, ChooseByPartCategoryClassNameStateAndMode) {
  EXPECT_EQ(WhoResponds(R"("as": "either")"), "ab");
  EXPECT_EQ(WhoResponds(R"("as": "subject")"), "a");
  EXPECT_EQ(WhoResponds(R"("as": "object")"), "b");
  EXPECT_EQ(WhoResponds(R"("other": {"category": "actor", "class": "actor"})"), "ab");
  EXPECT_EQ(WhoResponds(R"("other": {"category": "surface"})"), "");
  EXPECT_EQ(WhoResponds(R"("other": {"class": "marker"})"), "");
  EXPECT_EQ(WhoResponds(R"("other": {"name": "a"})"), "b");
  EXPECT_EQ(WhoResponds(R"("self": {"state": "new", "mode": "free"})"), "ab");
  EXPECT_EQ(WhoResponds(R"("self": {"state": "used"})"), "");
  EXPECT_EQ(WhoResponds(R"("self": {"mode": "held"})"), "");
}

// Afterwards both move at 2 m/s, by the conservation of momentum.
TEST(Filters, ChooseByQuantity) {
  EXPECT_EQ(WhoResponds(R"("self": {"mass_kg": {"min": 1.5}})"), "a");
  EXPECT_EQ(WhoResponds(R"("self": {"speed_mps": {"min": 1.9, "max": 2.1}})"), "ab");
  EXPECT_EQ(WhoResponds(R"("self": {"momentum_ns": {"max": 3}})"), "b");
  EXPECT_EQ(WhoResponds(R"("self": {"tilt_deg": "low", "mass_kg": "medium"})"), "ab");
  EXPECT_EQ(WhoResponds(R"("self": {"tilt_deg": "high"})"), "");
  EXPECT_EQ(WhoResponds(R"("event": {"momentum_ns": {"min": 5.9, "max": 6.1}})"), "ab");
}

TEST(Filters, BandsBelongToTheLevel) {
  const std::string_view bands = R"(, "bands": {"speed_mps": {"low_below": 4, "high_from": 9}})";
  EXPECT_EQ(WhoResponds(R"("event": {"speed_mps": "high"})"), "ab");
  EXPECT_EQ(WhoResponds(R"("event": {"speed_mps": "high"})", bands), "");
  EXPECT_EQ(WhoResponds(R"("event": {"speed_mps": "low"})", bands), "ab");
}

TEST(Filters, SeeGeometryAsASurfaceWithAName) {
  const std::string wall =
      R"("geometry": [{"name": "wall", "box_m": [1, 1, 1], "position_m": [1, 0, 0]}], )";
  const auto studio =
      Played(wall + Staging(R"({"on": "bumped", "other": {"category": "surface", "name": "wall"},
      "do": [{"action": "raise", "event": "ping"}, {"action": "push", "away_ns": 4}]})",
                            {TwoThings()[0]}));
  EXPECT_THAT(studio->Lines({"ping"}), ElementsAre("ping a wall"));
  EXPECT_THAT((*studio)["a"].velocity_mps, IsNear(Vec3{-2, 0, 0}, 0.05));
}

TEST(Rules, AreAllMatchedBeforeAnyActs) {
  const auto studio = Played(Staging(R"(
      {"on": "hit", "self": {"state": "new"}, "do": [{"action": "set_state", "state": "used"}]},
      {"on": "hit", "self": {"state": "used"}, "do": [{"action": "destroy"}]})",
                                     TwoThings()));
  EXPECT_THAT(studio->Lines({"state_changed", "destroyed"}),
              ElementsAre("state_changed a", "state_changed b"));
}

TEST(Rules, AreInheritedAndComeBeforeTheClassesOwn) {
  const auto studio = Played(Staging(
      R"({"on": "spawned", "do": [{"action": "raise", "event": "ping"}]})",
      {Entity("gem", "gem"), Entity("thing", "plain", kUp)},
      R"(, "gem": {"extends": "thing", "rules": [{"on": "spawned", "do": [{"action": "raise", "event": "pong"}]}]})"));
  EXPECT_THAT(studio->Lines({"ping", "pong"}), ElementsAre("ping gem", "pong gem", "ping plain"));
}

TEST(Rules, StillKnowAnObjectThatHasJustGone) {
  const auto studio = Played(Staging(R"(
      {"on": "hit", "as": "object", "do": [{"action": "destroy"}]},
      {"on": "separated", "other": {"class": "thing", "name": "b"}, "do": [{"action": "raise", "event": "ping"}]},
      {"on": "destroyed", "do": [{"action": "spawn", "class": "thing", "offset_m": [0, 0, 1]}]})",
                                     TwoThings()));
  EXPECT_THAT(studio->Lines({"ping"}), ElementsAre("ping a b"));
  EXPECT_THAT(studio->PositionOf("thing1"), IsNear(Vec3{1, 0, 1}, 0.03));
}

TEST(Rules, CanBeWrittenInCpp) {
  const Rule rule{.object_class = "thing",
                  .on = {"hit"},
                  .self = {.mass_kg = Range{.max = 1.5}},
                  .replace_response = true,
                  .respond = [](Stage& stage, const Notice& notice) {
                    stage.world().bodies().SetVelocity(
                        notice.self, kUp * Length(notice.BlowOn(notice.self)), {});
                  }};
  Studio studio(Staging("", TwoThings()), {rule});
  studio.RunUntil(1);
  EXPECT_THAT(studio["a"].velocity_mps, IsNear(Vec3{3, 0, 0}, 1e-9));
  EXPECT_THAT(studio["b"].velocity_mps, IsNear(Vec3{0, 0, 3}, 1e-9));
}

TEST(Actions, PushInTheWorldsFrameOrAway) {
  const auto studio = OnHit(R"({"action": "push", "impulse_ns": [0, 0, 2]},
                               {"action": "push", "who": "other", "away_ns": 8})");
  EXPECT_THAT((*studio)["b"].velocity_mps, IsNear(Vec3{0, 0, 2}, 1e-6));
  EXPECT_THAT((*studio)["a"].velocity_mps, IsNear(Vec3{-1, 0, 0}, 1e-6));
}

TEST(Actions, SpawnInTheParentsFrame) {
  const auto studio = Played(Staging(
      "", {R"({"class": "well", "position_m": [1, 0, 0], "yaw_deg": 90})"},
      R"(, "well": {"extends": "volume", "shape": {"type": "sphere", "radius_m": 1}, "rules": [{"on": "spawned",
          "do": [{"action": "spawn", "class": "thing", "offset_m": [2, 0, 0], "velocity_mps": [3, 0, 0]}]}]})"));
  EXPECT_THAT(studio->PositionOf("thing1"), IsNear(Vec3{1, 5, 0}, 1e-6));
}

TEST(Actions, ActOnEveryObjectThatAFilterMatches) {
  EXPECT_THAT(OnHit(R"({"action": "destroy", "who": {"class": "thing"}})")->Lines({"destroyed"}),
              ElementsAre("destroyed a", "destroyed b"));
}

TEST(Actions, ShatterKeepsTheMassAndThenClearsUp) {
  const auto studio = OnHit(R"({"action": "shatter", "fragments": 20, "lasts_s": 2})");
  const World& world = studio->world();
  double mass_kg = 0;
  for (const EntityId id : world.bodies().ids()) {
    if (world.ClassOf(id) == "fragment") mass_kg += world.bodies().DefOf(id)->mass_kg;
  }
  EXPECT_NEAR(mass_kg, 1, 1e-9);
  EXPECT_EQ(world.bodies().ids().size(), 21U);
  EXPECT_FALSE(world.Find("b"));
  studio->RunUntil(2.4);
  EXPECT_EQ(world.bodies().ids().size(), 1U);
}

TEST(Actions, ShardsWithAClassAreActors) {
  const auto studio =
      OnHit(R"({"action": "shatter", "fragments": 2, "class": "chip", "lasts_s": 0})",
            R"(, "chip": {"extends": "actor"})");
  studio->RunUntil(9);
  EXPECT_THAT(studio->Lines({"spawned"}),
              ElementsAre("spawned a", "spawned b", "spawned chip1", "spawned chip2"));
  EXPECT_TRUE(studio->world().Find("chip2"));
}

TEST(Actions, PassImpactReachesOnlyTheContents) {
  const std::string_view tray = R"(, "tray": {"extends": "surface", "shape": [
      {"type": "box", "size_m": [0.1, 1, 1], "position_m": [-0.5, 0, 0]},
      {"type": "box", "size_m": [1, 0.1, 1], "position_m": [0, 0.5, 0]}],
      "rules": [{"on": "hit", "do": [{"action": "pass_impact", "share": 0.1}]}]})";
  const auto studio = Played(
      Staging("",
              {TwoThings()[0], Entity("tray", "tray", {2, 0, 0}),
               Entity("thing", "inside", {2, 0, 0}), Entity("thing", "outside", {2, -0.6, 0})},
              tray));
  EXPECT_THAT(studio->Lines({"jolted"}), ElementsAre("jolted tray inside"));
  EXPECT_THAT((*studio)["inside"].velocity_mps, IsNear(Vec3{0.3, 0, 0}, 1e-3));
  EXPECT_EQ((*studio)["outside"].velocity_mps, Vec3{});
}

TEST(Actions, MergeKeepsMassVolumeAndMomentum) {
  const auto studio = OnHit(R"({"action": "merge"})");
  EXPECT_THAT(studio->Lines({"merged"}), ElementsAre("merged b a"));
  EXPECT_EQ(FieldOf<std::string>(studio->First("merged"), "into"), "thing1");
  const BodyDef& merged = *studio->world().bodies().DefOf(studio->world().Find("thing1"));
  EXPECT_EQ(merged.mass_kg, 3);
  EXPECT_NEAR(std::get<Sphere>(merged.shape[0].primitive).radius_m, 0.05 * std::cbrt(2), 1e-9);
  EXPECT_THAT((*studio)["thing1"].velocity_mps, IsNear(Vec3{2, 0, 0}, 1e-9));
  EXPECT_EQ(studio->world().bodies().ids().size(), 1U);
}

TEST(Actions, ExplosionFadesWithDistance) {
  const auto studio =
      Played(Staging(R"({"on": "spawned", "self": {"name": "bomb"},
      "do": [{"action": "explode", "radius_m": 2, "speed_mps": 8}]})",
                     {Entity("thing", "bomb"), Entity("thing", "near", {0, 0.55, 0}),
                      Entity("thing", "far", {2.06, 0, 0})}));
  EXPECT_THAT(studio->Lines({"exploded", "blasted"}),
              ElementsAre("exploded bomb", "blasted bomb near"));
  EXPECT_THAT((*studio)["near"].velocity_mps, IsNear(Vec3{0, 6, 0}, 1e-9));
  EXPECT_EQ((*studio)["far"].velocity_mps, Vec3{});
}

TEST(Actions, TimerRingsOnTimeAcrossACheckpointUnlessStopped) {
  Studio studio(Staging(R"(
      {"on": "spawned", "do": [{"action": "start_timer", "event": "ping", "after_s": 11}]},
      {"on": "hit", "as": "object", "do": [{"action": "stop_timer", "event": "ping"}]})",
                        TwoThings()));
  studio.RunUntil(11);
  EXPECT_THAT(studio.Lines({"ping"}), IsEmpty());
  studio.RunUntil(11.02);
  EXPECT_THAT(studio.Lines({"ping"}), ElementsAre("ping a"));
  EXPECT_TRUE(studio.RestoresExactly());
}

TEST(Actions, SetModeHandsAnActorToARoleWhereItIs) {
  Studio studio(
      Staging(R"({"on": "entered", "do": [{"action": "set_mode", "mode": "held", "by": "hand"}]})",
              {Entity("thing", "a", {1, 0, 0}),
               Entity("volume", "palm", {}, {SphereShape(0.15), R"("follows": "hand")"})}));
  studio.Track("hand", [](double t_s) { return Pose{kForward * std::min(t_s, 2.0)}; });
  studio.RunUntil(3);
  EXPECT_EQ(studio.ModeOf("a"), Mode::kHeld);
  EXPECT_THAT(studio.PositionOf("a"), IsNear(Vec3{2.2, 0, 0}, 0.02));
}

TEST(Cascades, EndlessChainIsCutAndReported) {
  const auto studio =
      Played(Staging(R"({"on": ["spawned", "ping"], "do": [{"action": "raise", "event": "ping"}]})",
                     {Entity("thing", "a")}));
  EXPECT_EQ(studio->Lines({"ping"}).size(), 64U);
  EXPECT_THAT(studio->Lines({"cascade_stopped"}), ElementsAre("cascade_stopped a"));
}

TEST(Cascades, DoublingIsCutAndReported) {
  const auto studio =
      Played(Staging(R"({"on": ["spawned", "ping"], "do": [
      {"action": "raise", "event": "ping"}, {"action": "raise", "event": "ping"}]})",
                     {Entity("thing", "a")}, "", R"(, "max_responses_per_tick": 100)"));
  EXPECT_EQ(studio->Lines({"ping"}).size(), 200U);
  EXPECT_EQ(FieldOf<std::string>(studio->First("cascade_stopped"), "unanswered"), "ping");
}

TEST(Cascades, BreedingIsCutAndReported) {
  const std::string_view breed = R"({"on": "spawned", "do": [
      {"action": "spawn", "class": "thing", "scatter_m": 9}, {"action": "spawn", "class": "thing", "scatter_m": 9}]})";
  const auto by_tick = Played(Staging(breed, {Entity("thing", "a")}), 0.1);
  EXPECT_EQ(by_tick->world().bodies().ids().size(), 501U);
  EXPECT_EQ(by_tick->Lines({"cascade_stopped"}).size(), 1U);
  const auto in_all =
      Played(Staging(breed, {Entity("thing", "a")}, "", R"(, "max_objects": 20)"), 0.1);
  EXPECT_EQ(in_all->world().bodies().ids().size(), 20U);
  EXPECT_FALSE(in_all->Lines({"spawn_refused"}).empty());
}

TEST(Presenting, ShowsWhatIsVisibleAndTracked) {
  const auto studio = Played(
      Staging("", {Entity("thing", "a", kUp, {R"("colour": [1, 0, 0])"}),
                   Entity("marker", "untracked"), Entity("volume", "room", {}, {SphereShape(1)})}));
  Scene scene;
  studio->simulation().Present({}, scene);
  ASSERT_EQ(scene.models.size(), 1U);
  EXPECT_EQ(scene.models[0].pose.position_m, kUp);
  EXPECT_EQ(scene.models[0].colour, (Colour{1, 0, 0}));
}

}  // namespace
}  // namespace afield
