// What a visitor's hands and words do, and what they are shown.
#include "games/story/rules/visitors.h"

#include "afield/utf8.h"
#include "tests/games/story/rehearsal.h"

namespace afield {
namespace {

constexpr Vec3 kOverDeskM{3, 0, 0.9};
constexpr Vec3 kOverSafeM{3, -2, 1};

// Ann waits for 2 s, and then goes for the key.
Sketch Fetching(std::string_view otherwise = "") {
  return {.ann = Only(R"({"action": "wait", "for_s": 2}, "fetch")"),
          .tasks = Cat(R"(, "fetch": [{"name": "take", "do": [{"action": "take", "prop": "key"}]},
                          {"name": "otherwise", "do": [)",
                       otherwise, "]}]")};
}

// A screen just east of Ann and Bob, which keeps the desk and the safe from their sight.
constexpr char kScreen[] = R"([{"box_m": [0.1, 6, 2.5], "position_m": [1, 1, 1.25]}])";

std::vector<std::string> HudOf(const TestWorld& world) {
  Scene scene;
  world.simulation().Present({}, scene);
  std::vector<std::string> texts;
  for (const HudItem& item : scene.hud) {
    if (item.kind != HudItem::Kind::kCrosshair) texts.push_back(item.label + item.text);
  }
  return texts;
}

TEST(Visitors, AnActorLearnsOfATheftOnlyByLookingAndCanSearch) {
  Sketch sketch = Fetching(R"({"action": "search", "prop": "key", "at": "safe"},
                              {"action": "take", "prop": "key"})");
  sketch.geometry = kScreen;
  TestWorld world(StoryGame(), sketch.Json());
  Carry(world, kOverDeskM, kOverSafeM);
  while (world.events("plan_failed").empty() && world.world().now().seconds() < 20) world.Step();
  EXPECT_LT(Distance(PositionOf(world, "ann"), {3, 0, 0}), 1.8);
  world.Wait(Seconds(8));
  EXPECT_THAT(Told(world, {"took", "hid", "plan_failed", "found"}),
              testing::ElementsAre("took player1 key", "hid player1 key safe",
                                   "plan_failed ann key fetch take missing", "found ann key safe",
                                   "took ann key"));
}

TEST(Visitors, APropThatIsMovedInPlainSightIsFetchedFromThere) {
  TestWorld world(StoryGame(), Fetching().Json());
  Carry(world, kOverDeskM, {4, 2, 1});
  world.Wait(Seconds(1));
  EXPECT_THAT(PositionOf(world, "key"), IsNear(Vec3{4, 2, 0}, 0.02));
  world.Wait(Seconds(7));
  EXPECT_THAT(Told(world, {"took", "put", "hid", "plan_failed"}),
              testing::ElementsAre("took player1 key", "put player1 key", "took ann key"));
}

TEST(Visitors, CanSnatchFromOneActorAndGiveToAnother) {
  TestWorld world(StoryGame(), Sketch{Only(R"({"action": "take", "prop": "key"},
    {"action": "wait", "for_s": 4}, {"action": "put", "prop": "key", "at": "safe"})")}
                                   .Json());
  world.Wait(Seconds(4));
  // Bob is behind Ann, so she does not see who gets it.
  Carry(world, PositionOf(world, "key"), {0.3, 3, 1.1});
  world.Wait(Seconds(4));
  EXPECT_THAT(Told(world, {"took", "gave", "plan_failed"}),
              testing::ElementsAre("took ann key", "took player1 key", "gave player1 key bob",
                                   "plan_failed ann key ann only missing"));
}

TEST(Visitors, WithKeyboardAndMouseWalkUpAndTakeWhatTheyLookAt) {
  TestWorld world(StoryGame(),
                  Sketch{.ann = Only(R"({"action": "wait", "for_s": 60})"),
                         .geometry = R"([{"box_m": [1, 1, 0.8], "position_m": [3, 0, 0.4]}])"}
                      .Json());
  const auto hold = [&world](double forward, double pitch_deg, int ticks) {
    for (int tick = 0; tick < ticks; ++tick) {
      world.Send("head", OrientationSample{Quat::FromYawPitchRoll(0, Radians(pitch_deg)), true});
      world.Send("head", AxesSample{{forward, 0}});
      world.Step();
    }
  };
  hold(1, 0, 360);
  // The desk's near side is at 2.5 m.
  EXPECT_NEAR(PositionOf(world, "player1").x, 2.22, 0.1);
  EXPECT_THAT(HudOf(world), testing::IsEmpty());
  hold(0, -45, 30);
  EXPECT_THAT(HudOf(world), testing::ElementsAre("grabkey"));
  world.Press("head", "grab");
  hold(0, -45, 30);
  EXPECT_THAT(HudOf(world), testing::ElementsAre("holdingkey"));
}

TEST(Visitors, APhraseStopsAMethodAndGetsAReplyInTheSubtitles) {
  TestWorld world(StoryGame(),
                  Sketch{.ann = R"([{"name": "walk", "while": [{"not": "red"}], "do": [
    {"action": "go", "to": "gate"}]}, {"name": "stay", "do": [{"action": "wait", "for_s": 9}]}])",
                         .phrases = R"([{"name": "halt", "words": ["Ann", ["stop", "hold on"]],
    "unless": "don't", "set": ["red"], "actor": "ann", "reply": "What?"}])"}
                      .Json());
  for (const char* text : {"Stop", "Ann is unstoppable", "Ann, don’t stop", "", "\xff\xf0"}) {
    Speak(world, text);
  }
  world.Send("head", Command{"say", Value::Object{{"txt", "Ann, stop"}}});
  world.Wait(Seconds(1));
  EXPECT_EQ(world.events("not_understood").size(), 6U);
  Speak(world, "HOLD  on, Ann!");
  world.Wait(Milliseconds(200));
  EXPECT_THAT(Told(world, {"heard", "plan_failed", "replanned"}),
              testing::ElementsAre("heard player1 ann HOLD  on, Ann! halt",
                                   "plan_failed ann ann walk changed", "replanned ann ann stay"));
  EXPECT_THAT(HudOf(world), testing::ElementsAre("You: HOLD  on, Ann!", "Ann: What?"));
  world.Wait(Seconds(2));
  EXPECT_THAT(HudOf(world), testing::IsEmpty());
}

TEST(Visitors, AnActorBelievesALie) {
  Sketch sketch = Fetching();
  sketch.geometry = kScreen;
  sketch.entities = R"(, {"class": "place", "name": "bin", "position_m": [-2, 0, 0.5],
                          "properties": {"hides": true}})";
  sketch.phrases = R"([{"name": "bin", "words": ["bin"], "tells": {"prop": "key", "at": "bin"}}])";
  TestWorld world(StoryGame(), sketch.Json());
  Speak(world, "It's in the bin");
  world.Wait(Seconds(8));
  EXPECT_THAT(Told(world, {"plan_failed"}),
              testing::ElementsAre("plan_failed ann key fetch take missing"));
  EXPECT_LT(PositionOf(world, "ann").x, -1);
}

TEST(Visitors, WordsAreFoundWhateverTheirCaseAndPunctuation) {
  EXPECT_EQ(story::PlainWords("  Bram—DON’T… (go)\t2"), " bram dont go 2 ");
  EXPECT_EQ(story::PlainWords("¡Él GÂTEAU! «Торт»"), " él gâteau торт ");
  EXPECT_EQ(story::PlainWords("?!"), "");
  EXPECT_EQ(ClipUtf8("aé", 2), "a");
}

}  // namespace
}  // namespace afield
