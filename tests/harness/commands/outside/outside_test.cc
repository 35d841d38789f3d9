// --game, with counter.py as the game. Its player walks east at 1 m/s, from x = 0.25 m.
#include <gtest/gtest.h>

#include "afield/text.h"
#include "harness/run/game_process.h"
#include "io/base/shell_words.h"
#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;

// Prints those of the game's processes that are still there.
constexpr std::string_view kSurvivors =
    "test $(wc -l <pids) -ge 3 && for p in $(cat pids); do ! test -d /proc/$p || echo $p; done";

class Outside : public CliTest {
 protected:
  Outside() {
    sh_(R"(echo '{"afield_scenario": 1, "duration_s": 4, "sources": [{"kind": "keyframes",
      "role": "head", "rate_hz": 60, "poses": [{"t_s": 0, "position_m": [0.25, 0, 1.7]},
      {"t_s": 20, "position_m": [20.25, 0, 1.7]}]}]}' >walk.json)");
  }

  static std::string Game(const std::string& how) {
    const std::string script = InSourceTree("tests/harness/commands/outside/counter.py");
    return ShellWord(Cat("/usr/bin/python3 -S ", ShellWord(script), " ", how));
  }
  Outcome Play(const std::string& arguments, const std::string& how = "") {
    return sh_(Cat("afield ", arguments, " --game ", Game(how)));
  }
  void Record(const std::string& more = "") {
    ASSERT_THAT(Play("simulate walk.json -o run.mcap " + more), Passes());
  }
  Value FirstFailure(const std::string& how, const std::string& more = "") {
    const Outcome outcome = Play("replay run.mcap --json " + more, how);
    EXPECT_EQ(outcome.status, 1) << outcome.out << outcome.err;
    return At(outcome.Json(), "traces/0/failures/0");
  }
};

MATCHER_P3(Fails, kind, tick, text, "") {
  *result_listener << ToJson(arg);
  const Value message = At(arg, "message");
  return At(arg, "kind") == Value(kind) && At(arg, "tick") == Value(tick) &&
         message.text()->find(text) != std::string::npos;
}

TEST_F(Outside, RecordsItsEventsAndStateAndReplaysThem) {
  Record();
  std::vector<double> times_s;
  for (const Value& event : sh_("afield export run.mcap events").Lines()) {
    if (At(event, "event") == Value("passed")) times_s.push_back(*At(event, "t_s").number());
  }
  const auto near = [](double time_s) { return testing::DoubleNear(time_s, 0.02); };
  EXPECT_THAT(times_s, ElementsAre(near(0.75), near(1.75), near(2.75), near(3.75)));
  EXPECT_THAT(Play("replay run.mcap"), Exits(0, "ok run.mcap: bits"));
  EXPECT_THAT(Play("replay run.mcap --check sync", "reordered"), Passes());
  EXPECT_THAT(Play("export run.mcap state --at 3 --watch game"),
              AllOf(Exits(0, R"("path":"game.steps","value":3})"),
                    Exits(0, R"("path":"game.doors[0].open","value":true})")));
}

TEST_F(Outside, BlankLinesAndCarriageReturnsChangeNothing) {
  Record();
  EXPECT_THAT(Play("replay run.mcap", "airy"), Exits(0, "ok run.mcap: bits"));
}

TEST_F(Outside, ResultsThatDoNotRepeatAreNeitherAcceptedNorJudged) {
  Record();
  sh_("cp run.mcap before.mcap");
  EXPECT_THAT(FirstFailure("random", "--update"), Fails("sync", 100, "game.dice"));
  EXPECT_THAT(sh_("cmp run.mcap before.mcap"), Passes());
  EXPECT_THAT(Play("robustness run.mcap --event passed --sensors perfect", "random"),
              Exits(1, "answers differently in two runs"));
  EXPECT_THAT(Play("replay run.mcap --update", "drift"), Exits(0, "updated run.mcap"));
}

TEST_F(Outside, AnExportSaysWhenItIsNotWhatWasRecorded) {
  Record();
  for (const std::string what : {"state --at 2", "poses"}) {
    EXPECT_EQ(Play("export run.mcap " + what).err, "");
    EXPECT_THAT(Play("export run.mcap " + what, "drift"), Exits(0, "no longer does what was"));
  }
}

TEST_F(Outside, EachMistakeHasItsRemedy) {
  Record();
  EXPECT_THAT(Play("replay run.mcap", "quit 70"), Exits(1, "must go on answering"));
  EXPECT_THAT(Play("replay run.mcap", "undeclared"), Exits(1, "events that the game declares"));
  EXPECT_THAT(Play("replay run.mcap --bot gun"), Exits(0, "will never fire"));
  EXPECT_THAT(Play("replay run.mcap --set afield_game.name=x"), Exits(2, "no such tuning"));
  EXPECT_THAT(Play("robustness run.mcap --sensors gps"), Exits(2, "with --event"));
  EXPECT_THAT(sh_("afield replay run.mcap --game ./walk.json"), Exits(2, "chmod +x"));
  EXPECT_THAT(sh_("afield replay run.mcap --game 'A=1 cat'"), Exits(2, "put env first"));
  EXPECT_THAT(sh_("afield replay run.mcap --game 'sleep 600' --timeout 5.1"),
              Exits(1, "Does it flush"));
  EXPECT_THAT(sh_(R"(afield replay run.mcap --game 'echo {\"name\":\"other\"}')"),
              Exits(2, "Start that game"));
}

TEST_F(Outside, IsToldThePosesActionsAndEvents) {
  sh_(R"(printf '%s\n' '{"t_s":0,"role":"gun","kind":"pose","position_m":[1,2,3]}' \
    '{"t_s":0.004,"role":"gun","kind":"button","button":0,"pressed":true}' >log.jsonl)");
  const Outcome outcome = Play("import log.jsonl -o run.mcap", "log");
  const Value tick = ParseJson(outcome.err.substr(0, outcome.err.find('\n')), "").value();
  EXPECT_EQ(At(tick, "tick"), Value(0));
  EXPECT_NEAR(*At(tick, "t_s").number(), 1.0 / 120, 1e-9);
  EXPECT_EQ(At(*tick.Find("poses")->Find("player1/gun"), "position_m"), Value(Vec3{1, 2, 3}));
  EXPECT_EQ(At(*tick.Find("poses")->Find("player1/head"), "quality"), Value("lost"));
  EXPECT_EQ(ToJson(At(tick, "actions")),
            R"([{"role":"player1/gun","action":"fire","pressed":true,"t_s":0.004}])");
  EXPECT_EQ(At(tick, "events/0/event"), Value("player_joined"));
}

TEST_F(Outside, NeedNotDeclareWhatALevelPlaces) {
  sh_(R"(echo '{"afield_level": 1, "game": "counter",
    "entities": [{"class": "base", "position_m": [1, 2, 0], "properties": {"size_m": 3}}]}' >l.json)");
  EXPECT_THAT(Play("simulate walk.json --duration 0.01 --level l.json -o run.mcap", "greet"),
              Exits(0, R"("class": "base", "name": "", "position_m": [1, 2, 0])"));
}

TEST_F(Outside, CtrlCEndsALiveRunAndSparesTheGame) {
  // With job control, afield has a group of its own, as on a terminal.
  const std::string script = Cat("set -m; afield live --headless --duration 60 --record run.mcap ",
                                 "--game ", Game("litter"), " & until test -s run.mcap; do ",
                                 "sleep 0.05; done; kill -INT -$!; wait $!");
  EXPECT_THAT(sh_("timeout 60 bash -c " + ShellWord(script)), Exits(0, "Wrote run.mcap"));
  EXPECT_THAT(Play("replay run.mcap"), Passes());
}

TEST_F(Outside, AChangedGameFails) {
  Record("--duration 11");
  EXPECT_THAT(FirstFailure("drift"), Fails("divergence", 100, "game.steps"));
  EXPECT_EQ(At(FirstFailure("generous"), "kind"), Value("divergence"));
  EXPECT_EQ(At(FirstFailure("revised"), "kind"), Value("events"));
  // The checkpoint at 10 s holds nothing of the game's process.
  EXPECT_THAT(Play("replay run.mcap --from 10.5"), Passes());
  EXPECT_THAT(Play("replay run.mcap --from 10.5", "drift"), Exits(1, "diverged"));
  EXPECT_THAT(Play("replay run.mcap --against " + Game(""), "drift"),
              AllOf(Exits(1, "tick 100"), Exits(1, "game.steps")));
  ASSERT_THAT(Play("simulate walk.json --duration 11 -o other.mcap", "drift"), Passes());
  EXPECT_THAT(sh_("afield diff run.mcap other.mcap"), Exits(1, "game.steps"));
}

TEST_F(Outside, EachWayToDieHasItsVerdict) {
  Record();
  EXPECT_THAT(FirstFailure("raise 70"), Fails("crash", 70, "ValueError: no such door"));
  EXPECT_THAT(FirstFailure("raise 70", "--jobs 0"), Fails("crash", 70, "exited with 1"));
  EXPECT_THAT(FirstFailure("segv 70"), Fails("crash", 70, "Segmentation fault"));
  EXPECT_THAT(FirstFailure("quit 70"), Fails("crash", 70, "about to quit"));
  EXPECT_THAT(FirstFailure("sulk"), Fails("crash", 479, "exited with 3 after its last tick"));
  EXPECT_THAT(FirstFailure("spin 70", "--timeout 0.5"), Fails("hang", 70, "about to spin"));
  EXPECT_THAT(FirstFailure("print 70"), Fails("rubbish", 70, "Loading level..."));
  EXPECT_THAT(FirstFailure("typo 70"), Fails("rubbish", 70, "event"));
  EXPECT_THAT(FirstFailure("flood 70"), Fails("rubbish", 70, "limit of 1 MiB"));
  EXPECT_EQ(At(FirstFailure("twice 70", "--check invariants"), "kind"), Value("rubbish"));
  EXPECT_THAT(FirstFailure("random"), Fails("sync", 100, "answers differently in two runs"));
}

TEST_F(Outside, AGameThatNeverExitsHasHungAndASlowOneHasNot) {
  Record();
  EXPECT_THAT(FirstFailure("linger", "--timeout 1"), Fails("hang", 479, "must exit"));
  EXPECT_THAT(Play("simulate walk.json -o other.mcap --timeout 1", "linger"),
              Exits(1, "still there 1 s after its last tick"));
  const Outcome slow = Play("replay run.mcap", "dawdle");
  EXPECT_THAT(slow, Passes());
  EXPECT_EQ(slow.err, "");
}

TEST_F(Outside, NoIntegerIsRounded) {
  Record();
  EXPECT_THAT(FirstFailure("wide", "--check invariants"),
              Fails("rubbish", 100, "9007199254740993 would be rounded"));
  EXPECT_THAT(Play("replay run.mcap --check invariants", "wide_field"), Exits(1, "as text"));
  EXPECT_THAT(Play("replay run.mcap --check invariants", "long"), Passes());
}

TEST_F(Outside, WhatTheEngineKnowsOfItsOwnEventsIsNotAssumedOfTheGames) {
  Record();
  // The field was whole in this run, but JSON cannot say that it always is. And the game has a
  // "jumped" of its own.
  sh_.folder.Write("run.expect.json", R"({"expect": [
      {"event": "passed", "fields": {"metres": 2.5}, "count": "never"},
      {"event": "jumped", "object_class": "player", "count": "never"}]})");
  EXPECT_THAT(Play("replay run.mcap"), Passes());
  sh_.folder.Write("run.expect.json", R"({"expect": [
      {"event": "tracking_lost", "object_class": "player", "count": "never"}]})");
  EXPECT_THAT(Play("replay run.mcap"), Exits(2, "never has an object"));
}

TEST_F(Outside, AGameThatNeverBeginsIsTold) {
  const std::string simulate = "afield simulate walk.json -o run.mcap --timeout 0.3 --game ";
  EXPECT_THAT(sh_(simulate + "./nowhere"), Exits(2, "cannot be started"));
  EXPECT_THAT(sh_(simulate + "\"'python3\""), Exits(2, "quote is never closed"));
  EXPECT_THAT(sh_(simulate + "false"), Exits(1, "crashed before its first tick"));
  EXPECT_THAT(sh_(simulate + "'sleep 600'"), Exits(1, "hung before its first tick"));
  EXPECT_THAT(sh_(simulate + "cat"), Exits(1, "rubbish before its first tick"));
  EXPECT_THAT(sh_("test -e run.mcap"), Exits(1, ""));
}

TEST_F(Outside, TheTraceOfACrashRepeatsIt) {
  for (const std::string record :
       {"simulate walk.json -o run.mcap", "live --headless --duration 9 --record run.mcap"}) {
    sh_("rm -f run.mcap");
    EXPECT_THAT(Play(record, "raise 30"), Exits(1, "crashed in tick 30"));
    EXPECT_THAT(FirstFailure("raise 30"), Fails("crash", 30, "no such door"));
    EXPECT_THAT(Play("replay run.mcap"), Passes());
  }
  EXPECT_THAT(Play("export run.mcap poses", "raise 20"), Exits(1, "crashed in tick 20"));
}

TEST_F(Outside, NoProcessIsLeftBehind) {
  Record();
  ASSERT_THAT(Play("replay run.mcap", "litter"), Passes());
  EXPECT_THAT(FirstFailure("sleep 70", "--timeout 0.5"), Fails("hang", 70, "about to sleep"));
  const Outcome left = sh_(std::string(kSurvivors));
  EXPECT_THAT(left, Passes());
  EXPECT_EQ(left.out, "");
}

TEST_F(Outside, NoProcessOutlivesAKilledAfield) {
  Record();
  for (const std::string command : {"replay run.mcap", "export run.mcap poses"}) {
    const Outcome left =
        sh_(Cat("rm -f asleep; afield ", command, " --game ", Game("sleep 70"), " >/dev/null & ",
                "for i in $(seq 600); do test -e asleep && break; sleep 0.05; done; kill -9 $!; ",
                "for i in $(seq 200); do test -z \"$(", kSurvivors,
                ")\" && break; sleep 0.05; done; ", kSurvivors));
    EXPECT_THAT(left, Passes());
    EXPECT_EQ(left.out, "");
  }
}

TEST_F(Outside, OnlyTheCommandLineStartsAProgram) {
  ASSERT_THAT(sh_(Cat("afield simulate walk.json -o run.mcap --game \"sh -c 'touch started; exec ",
                      "\\\"\\$@\\\"' sh \"", Game(""), " && rm started")),
              Passes());
  for (const std::string command :
       {"replay run.mcap", "export run.mcap poses", "shrink run.mcap -o x.mcap",
        "cut run.mcap -o x.mcap", "explore run.mcap --seeds 1", "sweep run.mcap --set step_m=1",
        "robustness run.mcap --event passed --sensors gps"}) {
    EXPECT_THAT(sh_("afield " + command), Exits(2, "--game COMMAND")) << command;
  }
  EXPECT_THAT(sh_("afield info run.mcap && afield report run.mcap -o x.html"), Passes());
  EXPECT_THAT(sh_("test -e started"), Exits(1, ""));
}

TEST_F(Outside, ExploreFindsACrashThatShrinks) {
  const Outcome found =
      Play("explore walk.json --seeds 1 --faults loss=100%@1..4 --json", "fragile");
  ASSERT_THAT(found, Exits(1, "KeyError"));
  EXPECT_THAT(sh_(*At(found.Json(), "failed/0/command").text()), Exits(1, "KeyError"));
  const Outcome shrunk = Play("shrink failures/walk-1.mcap -o small.mcap --json", "fragile");
  ASSERT_THAT(shrunk, Passes());
  EXPECT_LE(*At(shrunk.Json(), "after/samples").number(), 3);
  EXPECT_THAT(sh_(*At(shrunk.Json(), "command").text()), Exits(1, "KeyError"));
  EXPECT_THAT(Play("replay small.mcap"), Passes());
}

TEST_F(Outside, BranchesPlayFromTheStart) {
  Record("--duration 13");
  const Outcome steady = Play("explore run.mcap --seeds 1..2 --guide 3 --json");
  ASSERT_THAT(steady, Passes());
  EXPECT_GT(*At(steady.Json(), "branches").number(), 0);
  EXPECT_THAT(Play("explore run.mcap --seeds 1..2 --guide 3", "random"),
              Exits(1, "answers differently in two runs"));
}

TEST_F(Outside, TuningCanBeSweptIfItIsDeclared) {
  Record();
  const Value sweep = Play("sweep run.mcap --set step_m=1,2,5 --json").Json();
  EXPECT_EQ(At(sweep, "runs/0/events/passed"), Value(4));
  EXPECT_EQ(At(sweep, "runs/1/events/passed"), Value(2));
  EXPECT_EQ(At(sweep, "runs/2/events/passed"), Value(0));
  EXPECT_THAT(Play("sweep run.mcap --set stride_m=1"), Exits(2, "stride_m"));
}

TEST_F(Outside, RobustnessPlaysEachTrialFromTheStart) {
  Record();
  const std::string judge = "robustness run.mcap --event passed --runs 2 --json --sensors ";
  const Value exact = Play(judge + "perfect").Json();
  EXPECT_EQ(At(exact, "events"), Value(4));
  EXPECT_EQ(At(exact, "agreement"), Value(1));
  EXPECT_LT(*At(Play(judge + "gps --within 0.05").Json(), "agreement").number(), 1);
}

TEST_F(Outside, RobustnessTellsNumberedNamesApart) {
  // The gate's number is how far north it was passed, which any error changes.
  ASSERT_THAT(Play("simulate walk.json -o run.mcap", "gates"), Passes());
  const std::string judge = "robustness run.mcap --event passed --runs 2 --json --sensors is900";
  EXPECT_EQ(At(Play(judge, "gates").Json(), "agreement"), Value(0));
  EXPECT_EQ(At(Play(judge).Json(), "agreement"), Value(1));
}

TEST_F(Outside, CutsAndReportsButServesNoMatch) {
  Record();
  EXPECT_THAT(Play("cut run.mcap --to 2 -o part.mcap"), Passes());
  EXPECT_THAT(Play("replay part.mcap"), Exits(0, "240 ticks"));
  EXPECT_EQ(At(Play("report run.mcap -o run.html --watch game.steps --json").Json(), "verdict/ok"),
            Value(true));
  EXPECT_THAT(Play("report run.mcap -o run.html", "raise 70"), Exits(0, "fails `replay`"));
  EXPECT_THAT(Play("live --headless --serve 127.0.0.1:0"), Exits(2, "checkpoint"));
}

TEST(SplitCommand, TakesQuotesAsAShellDoesAndExpandsNothing) {
  EXPECT_THAT(SplitCommand(R"( a  'b c'"d\"e\n" f\ g '' $HOME; *)").value(),
              ElementsAre("a", "b cd\"e\\n", "f g", "", "$HOME;", "*"));
  EXPECT_FALSE(SplitCommand(" ").ok());
}

}  // namespace
}  // namespace afield
