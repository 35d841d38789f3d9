// Planning, failing and planning again.
#include "tests/games/story/rehearsal.h"

namespace afield {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::ThrowsMessage;

constexpr char kTakeOrMoan[] = R"([
  {"name": "take", "do": [{"action": "take", "prop": "key"}]},
  {"name": "moan", "do": [{"action": "say", "lines": ["Bother."]}]}])";

TEST(Plans, AMethodIsPassedOverIfALaterStepCouldNotFollowIt) {
  TestWorld world(StoryGame(), Sketch{.ann = Only(R"("prepare", "stow")"), .tasks = R"(,
    "prepare": [{"name": "lazily", "do": []},
                {"name": "properly", "do": [{"action": "take", "prop": "key"}]}],
    "stow": [{"name": "safe", "do": [{"action": "put", "prop": "key", "at": "safe"}]}])"}
                                   .Json());
  world.Wait(Seconds(8));
  EXPECT_THAT(world.events("planned").at(0),
              HasField<std::string>("actions", "take key, put key safe"));
  EXPECT_THAT(Told(world, {"planned", "plan_failed", "took", "put", "story_ended"}),
              ElementsAre("planned ann ann only", "planned ann prepare properly",
                          "planned bob bob idle", "took ann key", "planned ann stow safe",
                          "put ann key safe", "story_ended over Over."));
  EXPECT_THAT(PositionOf(world, "key"), IsNear(Vec3{3, -2, 0.8}, 1e-9));
}

TEST(Plans, TheNearerActorGetsThePropAndTheOtherReplans) {
  TestWorld world(StoryGame(), Sketch{kTakeOrMoan, kTakeOrMoan}.Json());
  world.Wait(Seconds(8));
  EXPECT_THAT(Told(world, {"took", "plan_failed", "replanned", "said"}),
              ElementsAre("took ann key", "plan_failed bob key bob take taken",
                          "replanned bob bob moan", "said bob Bother."));
}

TEST(Plans, AnActorIsOnePartnersAtATime) {
  const std::string dance =
      Only(R"({"action": "perform", "gesture": "dance", "with": "cat", "for_s": 12})");
  TestWorld world(StoryGame(), Sketch{.ann = dance,
                                      .bob = dance,
                                      .tasks = Cat(R"(, "cat": )", Only("")),
                                      .entities = R"(, {"class": "actor", "name": "cat",
                                        "position_m": [2, 0, 0], "properties": {"task": "cat"}})"}
                                   .Json());
  world.Wait(Seconds(15));
  EXPECT_THAT(Told(world, {"met", "plan_failed", "gave_up"}),
              ElementsAre("met ann cat", "plan_failed bob cat bob only busy", "gave_up bob"));
}

TEST(Plans, TwoWhoSeekEachOtherTakeTurns) {
  TestWorld world(StoryGame(),
                  Sketch{Only(R"({"action": "say", "to": "bob", "lines": ["A", "B"]})"),
                         Only(R"({"action": "say", "to": "ann", "lines": ["C", "D"]})")}
                      .Json());
  world.Wait(Seconds(10));
  EXPECT_THAT(Told(world, {"said", "plan_failed"}),
              ElementsAre("said ann bob A", "said bob ann B", "said bob ann C", "said ann bob D"));
}

TEST(Plans, AFailureClimbsToTheNearestTaskThatHasAnotherWay) {
  TestWorld world(StoryGame(), Sketch{.ann = R"([{"name": "first", "do": ["inner"]},
                                                 {"name": "second", "do": []}])",
                                      .tasks = R"(, "inner": [{"name": "hope", "tries": 2, "do": [
                                        {"action": "wait", "until": ["red"], "for_s": 1}]}])"}
                                   .Json());
  world.Wait(Seconds(6));
  EXPECT_THAT(Told(world, {"plan_failed", "replanned"}),
              ElementsAre("plan_failed ann inner hope timed_out", "replanned ann inner hope",
                          "plan_failed ann inner hope timed_out",
                          "plan_failed ann ann first no_plan", "replanned ann ann second"));
}

TEST(Plans, ATaskCanRepeatUntilAFactChanges) {
  TestWorld world(StoryGame(), Sketch{R"([{"name": "stop", "if": ["red"], "do": []},
                    {"name": "again", "do": [{"action": "say", "lines": ["Tick"]}, "ann"]}])",
                                      Only(R"({"action": "wait", "for_s": 3, "set": ["red"]})")}
                                   .Json());
  world.Wait(Seconds(6));
  // Each line takes 1.2 s.
  EXPECT_EQ(world.events("said").size(), 3U);
  EXPECT_THAT(Told(world, {"finished"}), ElementsAre("finished bob", "finished ann"));
}

TEST(Plans, AHopelessSearchIsCutShort) {
  // 2^40 ways to reach a step that can never be done.
  std::string steps;
  for (int i = 0; i < 40; ++i) steps += R"("either", )";
  TestWorld world(
      StoryGame(),
      Sketch{.ann = Only(steps + R"({"action": "put", "prop": "key", "at": "safe"})"),
             .tasks = R"(, "either": [{"name": "a", "do": []}, {"name": "b", "do": []}])"}
          .Json());
  world.Wait(Seconds(1));
  EXPECT_THAT(Told(world, {"gave_up"}), ElementsAre("gave_up ann"));
}

Sketch Standoff() {
  return {Only(R"({"action": "wait", "until": ["red"], "set": ["blue"]})"),
          Only(R"({"action": "wait", "until": ["blue"], "set": ["red"]})")};
}

TEST(Plans, WaitingForEachOtherBreaksAnInvariant) {
  TestWorld world(StoryGame(), Standoff().Json());
  EXPECT_THAT([&] { world.Wait(Seconds(1)); },
              ThrowsMessage<std::runtime_error>(AllOf(HasSubstr("no_deadlock"),
                                                      HasSubstr("ann waits for red in ann"),
                                                      HasSubstr("bob waits for blue in bob"))));
}

TEST(Plans, WaitingForWhatAVisitorCanSayIsNoDeadlock) {
  Sketch sketch = Standoff();
  sketch.phrases = R"([{"name": "go", "words": ["go"], "set": ["red"]}])";
  TestWorld world(StoryGame(), sketch.Json());
  world.Wait(Seconds(5));
  EXPECT_THAT(world.events("story_ended"), IsEmpty());
  Speak(world, "Go!");
  EXPECT_THAT(world.Wait(Seconds(1)), testing::Contains(IsEvent("story_ended")));
}

TEST(Plans, RestartWorksOnlyAfterTheEnd) {
  TestWorld world(StoryGame(), Sketch{kTakeOrMoan}.Json());
  world.Step();
  for (int press = 0; press < 2; ++press) {
    EXPECT_EQ(world.events("story_began").size(), 1U);
    world.Press("head", "restart");
    world.Step();
    world.Release("head", "restart");
    world.Wait(Seconds(6));
  }
  EXPECT_THAT(Told(world, {"story_began", "took"}),
              ElementsAre("story_began", "took ann key", "story_began", "took ann key"));
  world.CheckRestoring();
}

}  // namespace
}  // namespace afield
