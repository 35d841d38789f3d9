// export state, the totals of a corpus, --set, sweep and merge.
#include "afield/text.h"
#include "harness/checks/differences.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

// In each of three traces a player shoots at the sky: once, twice and three times, a second apart.
class CorpusTest : public CliTest {
 protected:
  void SetUp() override {
    std::string presses;
    for (int shots = 1; shots <= 3; ++shots) {
      presses += Cat(shots > 1 ? "," : "", R"({"t_s": )", shots, "}");
      sh_.folder.Write("s.json",
                       Cat(R"({"afield_scenario": 1, "level": "empty", "duration_s": 4, "sources": [
        {"kind": "keyframes", "poses": [{"t_s": 0, "position_m": [0, 0, 1.7], "pitch_deg": 30}]},
        {"kind": "keyframes", "role": "gun", "presses": [)",
                           presses, "]}]}"));
      ASSERT_THAT(sh_(Cat("mkdir -p all && afield simulate s.json -o all/", shots, ".mcap")),
                  Passes());
    }
  }
};

TEST_F(CorpusTest, StateIsGivenWheneverItChangesOrAtOneTime) {
  const std::vector<Value> shells =
      sh_("afield export all/3.mcap state --watch 'game.fighters*.ammo[0]'").Lines();
  ASSERT_EQ(shells.size(), 4);
  for (size_t shots = 0; shots < 4; ++shots) {
    EXPECT_EQ(At(shells[shots], "value"), Value(25 - shots));
    EXPECT_EQ(At(shells[shots], "tick"), Value(120 * shots));
  }
  EXPECT_THAT(sh_("afield export all/3.mcap state --at 2.5 --format csv"),
              testing::AllOf(Exits(0, "299,2.5,game.fighters.rows[0].value.ammo[0],23\n"),
                             Exits(0, "299,2.5,world.tick,299\n")));
  EXPECT_THAT(sh_("afield export all/3.mcap state").out, Not(HasSubstr("world.")));
  EXPECT_THAT(sh_("afield export all/3.mcap state --watch world.tik"),
              Exits(2, "Did you mean \"world.tick\"?"));
  EXPECT_THAT(sh_("afield export all/3.mcap state --at 5"), Exits(2, "ends at 4 s"));
}

TEST_F(CorpusTest, TotalsSayWhatARetuneDidAndWhichTracesItChanged) {
  // At this rate of fire, a press that comes a second after a shot is too soon.
  const std::string replay = "afield replay all --set weapons.shotgun.period_s=1.9 ";
  const Value result = sh_(replay + "--json --junit j.xml").Json();
  EXPECT_EQ(At(result, "event_counts/fired"), Value(Value::Object{{"recorded", 6}, {"now", 4}}));
  EXPECT_EQ(At(result, "changed"), Value(Value::Array{"all/2.mcap", "all/3.mcap"}));
  EXPECT_THAT(
      *At(result, "never_raised").array(),
      testing::AllOf(testing::Contains(Value("killed")), Not(testing::Contains(Value("fired")))));
  EXPECT_THAT(ContentsOf(sh_.folder.Path("j.xml")),
              HasSubstr(R"(name="event_counts.fired.now" value="4")"));
  EXPECT_THAT(sh_(replay).out, testing::ContainsRegex("fired +6 +4 +-2"));
  EXPECT_EQ(At(sh_("afield replay all --json").Json(), "event_counts/fired/recorded"), Value(6));
}

TEST_F(CorpusTest, ASettingThatTheGameLacksIsRefused) {
  for (const auto& [setting, cause] :
       {std::pair{"weapons.shotgnu.damage=1", "Did you mean \"shotgun\"?"},
        {"weapons.shotgun.damag=1", "Did you mean \"damage\"?"},
        {"weapons.shotgun.damage=lots", "damage"},
        {"weapons.shotgun.spread[2]=1", "has 2 items"},
        {"damage", "not KEY=VALUE"}}) {
    for (const char* command : {"replay", "sweep"}) {
      EXPECT_THAT(sh_(Cat("afield ", command, " all --set '", setting, "'")), Exits(2, cause));
    }
  }
  EXPECT_THAT(sh_("afield replay all --set player.health=1 --update"),
              Exits(2, "put it in the game's content"));
}

TEST_F(CorpusTest, ASweepPlaysEveryCombinationInOrder) {
  const std::string sweep =
      "afield sweep all --set weapons.shotgun.period_s=0.5,1.9 --set weapons.shotgun.pellets=2,3 ";
  const Value runs = At(sh_(sweep + "--jobs 3 --json -o s.csv").Json(), "runs");
  const std::array<std::array<double, 4>, 4> expected{
      {{0.5, 2, 6, 12}, {0.5, 3, 6, 18}, {1.9, 2, 4, 8}, {1.9, 3, 4, 12}}};
  for (size_t i = 0; i < expected.size(); ++i) {
    const Value run = At(runs, Cat(i));
    EXPECT_EQ(At(run, "set/weapons.shotgun.period_s"), Value(expected[i][0]));
    EXPECT_EQ(At(run, "set/weapons.shotgun.pellets"), Value(expected[i][1]));
    EXPECT_EQ(At(run, "events/fired"), Value(expected[i][2]));
    EXPECT_EQ(At(run, "sums/fired/pellets"), Value(expected[i][3]));
  }
  EXPECT_EQ(sh_("cut -d, -f1-3 s.csv").out,
            "weapons.shotgun.period_s,weapons.shotgun.pellets,fired\n0.5,2,6\n0.5,3,6\n1.9,2,4\n1."
            "9,3,4\n");
  EXPECT_THAT(sh_(sweep).out, testing::ContainsRegex("\nfired +6 +6 +4 +4\n"));
}

TEST_F(CorpusTest, MergedShardsAreTheWholeAndAMissingOneIsRefused) {
  for (const auto& [command, keys] :
       {std::pair<const char*, std::vector<const char*>>{
            "replay all --set weapons.shotgun.period_s=1.9",
            {"ok", "traces", "event_counts", "never_raised", "changed"}},
        {"sweep all --set weapons.shotgun.pellets=2,3",
         {"ok", "traces", "runs/0/events", "runs/1/sums/fired/pellets"}}}) {
    const Outcome whole = sh_(Cat("afield ", command, " --json"));
    const Outcome merged =
        sh_(Cat("for i in 1 2; do afield ", command,
                " --json --shard $i/2 >$i.json; done; afield merge 2.json 1.json --json"));
    EXPECT_EQ(merged.status, whole.status) << command;
    for (const char* key : keys) EXPECT_EQ(At(merged.Json(), key), At(whole.Json(), key)) << key;
    EXPECT_THAT(sh_("afield merge 1.json"), Exits(2, "is one of 2 shards"));
    EXPECT_THAT(sh_("afield merge 1.json 1.json"), Exits(2, "given twice"));
    EXPECT_THAT(sh_(Cat("mv all/1.mcap . && afield ", command,
                        " --json --shard 2/2 >2.json; mv 1.mcap all; afield merge 1.json 2.json")),
                Exits(2, "different traces"));
  }
  EXPECT_THAT(sh_("afield merge s.json"), Exits(2, "is not what"));
}

TEST_F(CorpusTest, ASumThatIsTooLargeShrinksToTheEventsThatMakeIt) {
  // Each shot has six pellets.
  sh_.folder.Write("e.json",
                   R"({"expect": [{"event": "fired", "sum": {"pellets": {"max": 11}}}]})");
  ASSERT_THAT(sh_("afield shrink all/3.mcap --expect e.json -o small.mcap"), Passes());
  EXPECT_EQ(At(sh_("afield info small.mcap --json").Json(), "event_counts/fired"), Value(2));
}

TEST_F(CorpusTest, ExpectationsCountForEachParticipantAndSumAField) {
  const auto expect = [this](const std::string& entry) {
    sh_.folder.Write("e.json", Cat(R"({"expect": [{"event": "fired", )", entry, "}]}"));
    return sh_("afield replay all/3.mcap --expect e.json");
  };
  EXPECT_THAT(expect(R"("sum": {"pellets": 18, "shot": {"max": 6}})"), Passes());
  EXPECT_THAT(expect(R"("sum": {"pellets": {"min": 19}})"), Exits(1, "the sum of pellets is 18"));
  EXPECT_THAT(expect(R"("sum": {"weapon": 0})"), Exits(2, "nothing to sum"));
  EXPECT_THAT(expect(R"("per": "subject", "count": 3)"), Passes());
  EXPECT_THAT(expect(R"("per": "subject", "count": {"max": 2})"),
              Exits(1, "more than 2 times to player1"));
  EXPECT_THAT(expect(R"("per": "subject", "count": {"min": 4})"),
              Exits(1, "only 3 times to player1"));
  EXPECT_THAT(expect(R"("per": "object", "count": {"max": 1})"), Exits(2, "Name the other"));
  EXPECT_THAT(expect(R"("subject": "player1", "class": "grunt", "count": 0)"),
              Exits(2, "is of the class"));
  EXPECT_THAT(expect(R"("per": "subject")"), Exits(2, "needs a count"));
}

TEST(StateDifferences, GiveTheGamesFieldsFirstAndInFullWithoutTheSignsOfZeros) {
  std::vector<StateField> first = {{"world.x", "1"}, {"world.y", "0"}};
  std::vector<StateField> second = {{"world.x", "2"}, {"world.y", "-0"}};
  EXPECT_EQ(StateDifferences({&first[1], 1}, {&second[1], 1}, {"A", "B"}),
            "\n  world.y: A 0, B -0");
  for (int i = 0; i < 20; ++i) {
    first.push_back({Cat("game.n", i), "1"});
    second.push_back({Cat("game.n", i), "2"});
  }
  EXPECT_THAT(StateDifferences(first, second, {"A", "B"}),
              testing::AllOf(testing::StartsWith("\n  game.n0: "),
                             testing::EndsWith("game.n19: A 1, B 2\n  world.x: A 1, B 2")));
}

}  // namespace
}  // namespace afield
