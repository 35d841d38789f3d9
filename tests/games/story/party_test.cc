// The built-in level and scenario.
#include <set>

#include "absl/strings/str_replace.h"
#include "tests/games/story/rehearsal.h"
#include "tests/support/program.h"

namespace afield {
namespace {

std::string PartyLevel() { return ContentsOf(InSourceTree("games/story/levels/party.json")); }

std::string EndingOf(TestWorld& world) {
  for (int second = 0; second < 120; ++second) {
    for (const Event& event : world.Wait(Seconds(1))) {
      if (event.name == "story_ended") return *event.Get<std::string>("ending");
    }
  }
  return "none";
}

// Whether the lines come in this order, with anything between them.
bool InOrder(const std::vector<std::string>& told, const std::vector<std::string>& lines) {
  auto next = told.begin();
  for (const std::string& line : lines) {
    next = std::find(next, told.end(), line);
    if (next++ == told.end()) return false;
  }
  return true;
}

TEST(Party, HidingTheCakeFailsAPlanMakesANewOneAndChangesTheEnding) {
  std::set<std::string> undisturbed;
  for (uint64_t seed = 1; seed <= 12; ++seed) {
    SCOPED_TRACE(seed);
    TestWorld alone(StoryGame(), PartyLevel(), {.seed = seed});
    const std::string ending = EndingOf(alone);
    undisturbed.insert(ending);
    EXPECT_THAT(Told(alone, {"put"}), testing::Contains("put odile cake table"));

    TestWorld world(StoryGame(), PartyLevel(), {.seed = seed});
    // While Odile is talking to Juno, with her back to the kitchen.
    world.Wait(Seconds(2));
    Carry(world, {-2.7, 2.62, 1}, {-1.9, -2.68, 0.8});
    EXPECT_EQ(EndingOf(world), "crackers");
    const std::vector<std::string> told = Told(world, {"hid", "plan_failed", "replanned", "put"});
    EXPECT_TRUE(InOrder(
        told, {"hid player1 cake basket", "plan_failed odile cake serve_cake on_the_table missing",
               "replanned odile dessert hunt", "plan_failed odile cake dessert hunt missing",
               "replanned odile dessert crackers", "put odile crackers table"}))
        << testing::PrintToString(told);
  }
  EXPECT_THAT(undisturbed, testing::ElementsAre("letters_to_bram", "letters_to_felix"));
}

TEST(Party, TellingOdileWhereTheCakeIsSavesTheEvening) {
  TestWorld world(StoryGame(), PartyLevel());
  world.Wait(Seconds(2));
  Carry(world, {-2.7, 2.62, 1}, {-1.9, -2.68, 0.8});
  world.Wait(Seconds(20));
  Speak(world, "Your cake is under the washing.");
  EXPECT_THAT(EndingOf(world), testing::StartsWith("letters_to"));
  EXPECT_TRUE(InOrder(Told(world, {"put"}), {"put odile crackers table", "put odile cake table"}));
  world.CheckRestoring();
}

TEST(Party, ASpeechRecognisersLineChangesTheEnding) {
  const Shell shell;
  shell.folder.Write(
      "speech.jsonl",
      R"({"t_s": 0, "role": "head", "kind": "command", "name": "say", "arguments": {"text": "Please stay, Juno."}}
{"t_s": 70, "role": "head", "kind": "command", "name": "say", "arguments": {"text": "Hooray"}}
)");
  const Outcome run = shell(
      "afield import speech.jsonl --level party -o run.mcap && afield export run.mcap events");
  EXPECT_THAT(run.out, testing::HasSubstr(R"("ending":"juno_stays")")) << run.err;
}

constexpr char kMustEnd[] = R"({"expect": [{"event": "story_ended", "count": 1}]})";

// Seeds 1 to 200, each with a visitor and faults of its own, in four parts.
class PartySeeds : public testing::TestWithParam<int> {};
INSTANTIATE_TEST_SUITE_P(Shards, PartySeeds, testing::Range(1, 5));

TEST_P(PartySeeds, NoneDeadlocksAndEachReachesAnEnding) {
  const Shell shell;
  shell.folder.Write("ends.json", kMustEnd);
  const Outcome run = shell(Cat(
      "afield explore party --seeds 1..200 --expect ends.json --json --shard ", GetParam(), "/4"));
  EXPECT_EQ(run.status, 0) << run.out << run.err;
  EXPECT_EQ(At(run.Json(), "runs"), Value(50));
}

TEST(Party, ExploringFindsADeadlockThatOnlySomeSeedsHave) {
  const Shell shell;
  shell.folder.Write("ends.json", kMustEnd);
  // Felix now waits for music that he can be kept from playing.
  shell.folder.Write(
      "flawed.json",
      absl::StrReplaceAll(PartyLevel(), {{R"("until": ["packed"]})", R"("until": ["music"]})"}}));
  const Outcome run =
      shell("afield explore party --level flawed.json --seeds 1..20 --expect ends.json --json");
  EXPECT_EQ(run.status, 1) << run.err;
  EXPECT_THAT(run.out, testing::HasSubstr("felix waits for music in play_and_court"));
  EXPECT_NE(At(run.Json(), "failures"), Value(20));
}

TEST(Party, ReplaysFromEveryCheckpointUnderARoomTracker) {
  const Outcome run = Shell()("afield explore party --seeds 1..6 --sensors is900 --check sync");
  EXPECT_EQ(run.status, 0) << run.out << run.err;
}

}  // namespace
}  // namespace afield
