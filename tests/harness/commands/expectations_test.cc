#include "afield/text.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

// The player stands at (3, 4) and shoots at the sky at 1 s and at 3 s, in a run of 5 s.
class ExpectationsTest : public CliTest {
 protected:
  void SetUp() override {
    sh_.folder.Write("s.json",
                     R"({"afield_scenario": 1, "level": "empty", "duration_s": 5, "sources": [
      {"kind": "keyframes", "poses": [{"t_s": 0, "position_m": [3, 4, 1.7], "pitch_deg": 30}]},
      {"kind": "keyframes", "role": "gun", "presses": [{"t_s": 1}, {"t_s": 3}]}]})");
    ASSERT_THAT(sh_("afield simulate s.json -o run.mcap"), Passes());
  }

  Outcome Expect(const std::string& entry, const std::string& options = "") {
    sh_.folder.Write("run.expect.json", Cat(R"({"expect": [)", entry, "]}"));
    return sh_("afield replay run.mcap " + options);
  }
};

TEST_F(ExpectationsTest, WhatHappenedPasses) {
  EXPECT_THAT(Expect(R"(
    {"event": "fired"}, {"event": "fired", "subject": "player*", "count": 2},
    {"event": "fired", "between_s": [2.9, 3.1], "count": 1}, {"event": "jumped", "count": 0},
    {"event": "fired", "between_s": [1.5, 2.5], "count": "never"},
    {"event": "killed", "object": "ogre*", "count": 0},
    {"event": "fired", "fields": {"weapon": "shotgun", "shot": {"min": 2}}, "count": 1},
    {"sequence": [{"event": "fired"}, {"event": "shot_missed"}, {"event": "fired"}]},
    {"at_s": 2, "entity": "player1", "position_m": {"near": [3, 4, 0], "within": 0.05}},
    {"at_s": 2, "state": "world.tick", "is": 239})"),
              Passes());
}

TEST_F(ExpectationsTest, AFailureShowsWhatHappenedInstead) {
  EXPECT_THAT(Expect(R"({"event": "fired", "between_s": [1.5, 2.5]})"),
              Exits(1, "3.008 s: fired player1"));
  EXPECT_THAT(Expect(R"({"event": "fired", "count": 0})"),
              Exits(1, "it happened:\n    1.008 s: fired"));
  EXPECT_THAT(Expect(R"({"event": "fired", "count": 3})"), Exits(1, "only 2 times"));
  EXPECT_THAT(Expect(R"({"event": "fired", "fields": {"weapon": "axe"}})"),
              Exits(1, "weapon shotgun"));
  EXPECT_THAT(Expect(R"({"sequence": [{"event": "fired"}, {"event": "player_joined"}]})"),
              Exits(1, "no such player_joined followed"));
  EXPECT_THAT(
      Expect(
          R"({"at_s": 2, "entity": "player1", "position_m": {"near": [3, 5, 0], "within": 0.9}})"),
      Exits(1, "player1 is at [3"));
  EXPECT_THAT(Expect(R"({"at_s": 2, "entity": "player1", "exists": false})"),
              Exits(1, "player1 exists"));
  EXPECT_THAT(Expect(R"({"at_s": 2, "state": "world.tick", "is": {"max": 238}})"),
              Exits(1, "it is 239"));
}

TEST_F(ExpectationsTest, ANeverCannotPassByAccident) {
  EXPECT_THAT(Expect(R"({"event": "fierd", "count": 0})"),
              Exits(2, "expect[0].event: \"fierd\" is not known. Did you mean \"fired\"?"));
  EXPECT_THAT(Expect(R"({"event": "fired", "subject": "plyer1", "count": 0})"),
              Exits(2, "Did you mean \"player1\"?"));
  EXPECT_THAT(Expect(R"({"event": "killed", "object": "orge*", "count": 0})"),
              Exits(2, "Did you mean \"ogre*\"?"));
  EXPECT_THAT(Expect(R"({"event": "fired", "fields": {"wepon": "axe"}, "count": 0})"),
              Exits(2, "Did you mean \"weapon\"?"));
  EXPECT_THAT(Expect(R"({"event": "fired", "cuont": 0})"), Exits(2, "Did you mean \"count\"?"));
  EXPECT_THAT(Expect(R"({"event": "fired", "between_s": [50, 60], "count": 0})"),
              Exits(1, "the run ends at 5.000 s"));
  EXPECT_THAT(Expect(R"({"at_s": 1, "state": "world.tik", "is": 0})"),
              Exits(2, "Did you mean \"world.tick\"?"));
  EXPECT_THAT(sh_("afield replay run.mcap --expect absent.json"),
              Exits(2, "absent.json: no such file"));
}

TEST_F(ExpectationsTest, ANeverThatNothingCouldMatchIsPointedOut) {
  EXPECT_THAT(Expect(R"({"at_s": 2, "entity": "player*", "exists": false})"),
              Exits(2, "one entity's whole name"));
  EXPECT_THAT(Expect(R"({"event": "fired", "fields": {"shot": "1"}, "count": 0})"),
              Exits(2, "values such as 1."));
  EXPECT_THAT(Expect(R"({"event": "fired", "between_s": [1.001, 1.002], "count": 0})"),
              Exits(2, "no tick ends"));
  EXPECT_THAT(Expect(R"({"event": "fired", "fields": {"weapon": "shotgnu"}, "count": 0})"),
              Exits(2, "Did you mean \"shotgun\"?"));
  EXPECT_THAT(Expect(R"({"event": "fired", "object": "player1", "count": 0})"),
              Exits(2, "no fired event had an object"));
  EXPECT_THAT(Expect(R"({"event": "killed", "fields": {"weapon": "boomstick"}, "count": 0})"),
              Exits(2, "the game has no such weapon"));
  EXPECT_THAT(Expect(R"({"event": "fired", "fields": {"role": "player1/gnu"}, "count": 0})"),
              Exits(2, "role was never"));
  EXPECT_THAT(Expect(R"({"event": "killed", "object_class": "orge", "count": 0})"),
              Exits(2, "no class \"orge\". Did you mean \"ogre\"?"));
  EXPECT_THAT(Expect(""), Exits(2, "can never fail"));
  EXPECT_EQ(
      Expect(
          R"({"event": "fired", "fields": {"weapon": "axe"}, "count": 0}, {"event": "fired", "between_s": [2, 2], "count": 0})")
          .err,
      "");
}

TEST_F(ExpectationsTest, ANeverOfAFractionOfACountIsRefused) {
  const auto never = [this](const char* test) {
    return Expect(Cat(R"({"event": "fired", "count": "never", "fields": {"shot": )", test, "}}"));
  };
  for (const char* test :
       {"12.5", R"({"min": 3.2, "max": 3.8})", R"({"near": 3.5, "within": 0.4})"}) {
    EXPECT_THAT(never(test), Exits(2, "against a whole number")) << test;
  }
  for (const char* test : {"12", R"({"min": 3.2, "max": 4})", R"({"min": 2.5})", R"({"max": -0.5})",
                           R"({"near": 3.5, "within": 0.5})"}) {
    EXPECT_THAT(never(test), Passes()) << test;
  }
}

TEST_F(ExpectationsTest, ANeverOfAParticipantThatTheEngineNeverGivesIsRefused) {
  for (const char* object : {R"("object": "player1")", R"("object_class": "ogre")"}) {
    EXPECT_THAT(Expect(Cat(R"({"event": "jumped", "count": 0, )", object, "}")),
                Exits(2, "jumped never has an object"));
  }
  EXPECT_THAT(Expect(R"({"event": "tracking_regained", "subject": "ogre*", "count": 0})"),
              Exits(2, "always a player"));
  EXPECT_THAT(Expect(R"({"event": "jumped", "subject": "player1", "class": "player", "count": 0},
                        {"event": "jumped", "subject": "*", "count": 0},
                        {"event": "shot_hit", "object_class": "ogre", "count": 0})"),
              Passes());
}

TEST_F(ExpectationsTest, ANeverIsJudgedInPartOfARunToo) {
  EXPECT_THAT(Expect(R"({"event": "fired", "count": 0})", "--to 2"), Exits(1, "it happened"));
  EXPECT_THAT(Expect(R"({"event": "jumped"})", "--to 99"), Exits(1, "it never happened"));
  EXPECT_THAT(Expect(R"({"event": "fired", "subject": "plyer1", "between_s": [0, 2], "count": 0})",
                     "--to 2"),
              Exits(2, "Did you mean \"player1\"?"));
}

TEST_F(ExpectationsTest, NoFileOfExpectationsInAFolderIsPassedOverInSilence) {
  ASSERT_THAT(Expect(R"({"event": "fired", "count": 0})"), Exits(1, "1 expectation,"));
  ASSERT_THAT(sh_("mkdir all far && mv run.expect.json far && mv run.mcap far/run.MCAP && ln -s "
                  "../far all && ln -s ../all far"),
              Passes());
  EXPECT_THAT(sh_("afield replay all"), Exits(1, "it happened"));
  EXPECT_THAT(sh_("mv far/run.MCAP far/new.mcap && afield replay all"),
              Exits(2, "run.expect.json: no trace reads"));
}

TEST_F(ExpectationsTest, AMisnamedFileFailsInEveryFormOfTheResult) {
  sh_.folder.Write("true.txt", R"({"expect": [{"event": "fired"}]})");
  for (const char* make :
       {"cp true.txt all/bug12.expect.json", "cp true.txt all/bug-12.expects.json",
        "cp true.txt all/bug-12.expect.JSON", "cp true.txt all/bug-12.expect.json.txt",
        "cp true.txt all/bug-12.json", "ln -s nowhere all/bug-12.expect.json"}) {
    ASSERT_THAT(sh_(Cat("rm -rf all && mkdir all && cp run.mcap all/bug-12.mcap && ", make)),
                Passes());
    for (const char* place : {"all", "all/bug-12.mcap"}) {
      const Outcome outcome = sh_(Cat("afield replay ", place, " --json --junit j.xml"));
      EXPECT_EQ(outcome.status, 2) << make;
      EXPECT_EQ(At(outcome.Json(), "ok"), Value(false)) << make;
      EXPECT_THAT(ContentsOf(sh_.folder.Path("j.xml")), HasSubstr("errors=\"1\"")) << make;
    }
  }
  EXPECT_THAT(sh_("rm all/*.json && cp true.txt all/bug-12.expect.json && cp true.txt "
                  "all/bug-12.expect.json~ && cp s.json all/bug-12.json && afield replay all"),
              Passes());
  EXPECT_THAT(sh_("mkdir none && afield replay all none"), Exits(1, "none: there are no traces"));
}

TEST_F(ExpectationsTest, AClassMatchesWhateverItsEntitiesAreCalled) {
  sh_.folder.Write("post.json", R"({"afield_level": 1, "game": "shooter",
    "entities": [{"class": "grunt", "name": "sentry", "position_m": [6, 0, 0]}]})");
  ASSERT_THAT(sh_("afield simulate stroll --level post.json --duration 10 -o run.mcap"),
              Exits(0, "killed 1"));
  for (const char* who :
       {R"("object": "grunt*")", R"("object_class": "grunt")", R"("class": "player")"}) {
    EXPECT_THAT(Expect(Cat(R"({"event": "killed", "count": 0, )", who, "}")),
                Exits(1, "killed player1 -> sentry"));
  }
  EXPECT_THAT(Expect(R"({"event": "killed", "object_class": "ogre", "count": 0})"), Passes());
  EXPECT_THAT(Expect(R"({"event": "killed", "class": "grunt", "count": 0})"), Passes());
}

TEST_F(ExpectationsTest, PartOfARunJudgesOnlyWhatLiesInItAndSaysSo) {
  EXPECT_THAT(Expect(R"({"event": "fired", "count": 2}, {"event": "fired", "between_s": [2, 4]})",
                     "--from 2"),
              Exits(0, "1 of the 2 expectations"));
  EXPECT_THAT(Expect(R"({"event": "fired", "between_s": [2, 4], "count": 0})", "--from 2"),
              Exits(1, "it happened"));
}

TEST_F(ExpectationsTest, ADraftPassesOnItsTraceFailsOnAnotherAndOverwritesNoEdits) {
  ASSERT_THAT(sh_("afield simulate stroll --duration 30 -o busy.mcap && afield expect busy.mcap -o "
                  "draft.json"),
              Passes());
  EXPECT_THAT(sh_("afield replay busy.mcap --expect draft.json"), Passes());
  EXPECT_THAT(
      sh_("afield expect run.mcap -o quiet.json && afield replay busy.mcap --expect quiet.json"),
      Exits(1, "more than"));
  EXPECT_THAT(sh_("sed -i 2d draft.json && afield expect run.mcap -o draft.json"),
              Exits(2, "left as it is"));
}

}  // namespace
}  // namespace afield
