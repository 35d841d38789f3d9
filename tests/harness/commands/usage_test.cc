#include "afield/text.h"
#include "harness/console/subcommand.h"
#include "tests/harness/commands/cli_test.h"
#include "tests/support/built_in_games.h"

namespace afield {
namespace {

using UsageTest = CliTest;

TEST_F(UsageTest, EveryCommandHasHelpWithAnExampleAndAPlaceInTheManual) {
  const std::string manual = ContentsOf(InSourceTree("docs/commands.md"));
  std::vector<SubcommandEntry> commands = BuiltInGames().program().commands;
  commands.insert(commands.end(), Subcommands().begin(), Subcommands().end());
  for (const SubcommandEntry& entry : commands) {
    const Outcome help = sh_(Cat("afield ", entry.name, " --help"));
    EXPECT_THAT(help, Exits(0, Cat("Example:\n  afield ", entry.name)));
    EXPECT_THAT(help.out, Not(testing::ContainsRegex("Default:\\s+[0-9.]+\\s+Default:")));
    EXPECT_THAT(manual, HasSubstr(Cat("`", entry.name)));
  }
}

TEST_F(UsageTest, TheVersionGivesEachGamesRevisionAsItsTracesHaveIt) {
  const std::string version = sh_("afield --version").out;
  for (const char* name : {"patrol", "hammer-glass", "spheres", "city", "party"}) {
    const TraceReader trace =
        TraceReader::Open(InSourceTree(Cat("traces/", name, ".mcap"))).value();
    const TraceHeader& header = trace.header();
    EXPECT_THAT(version,
                HasSubstr(Cat(header.setup.game, ": revision ", header.revision.ToString())));
  }
}

TEST_F(UsageTest, MistakesExitWithTwoAndNameTheRemedy) {
  EXPECT_THAT(sh_("afield"), Exits(2, "Usage:"));
  EXPECT_THAT(sh_("afield repaly"), Exits(2, "Did you mean \"replay\"?"));
  EXPECT_THAT(sh_("afield replay x --chek bits"), Exits(2, "Did you mean \"--check\"?"));
  EXPECT_THAT(sh_("afield simulate strol -o x"), Exits(2, "Did you mean \"stroll\"?"));
  EXPECT_THAT(sh_("afield simulate stroll"), Exits(2, "--output is required"));
  for (const char* option :
       {"--duration nan", "--duration 1,5", "--duration 0", "--seed -1", "--seed 1.5"}) {
    EXPECT_THAT(sh_(Cat("afield simulate stroll -o x ", option)), Exits(2, "number from"))
        << option;
  }
  EXPECT_THAT(FilesIn(sh_.folder.path(), ""), testing::IsEmpty());
}

TEST_F(UsageTest, WithJsonEvenAnErrorIsOneObjectOnStandardOutput) {
  const Outcome outcome = sh_("afield info absent.mcap --json");
  EXPECT_THAT(outcome.err, HasSubstr("absent.mcap: no such file"));
  EXPECT_EQ(At(outcome.Json(), "ok"), Value(false));
}

TEST_F(UsageTest, AResultThatCannotBeWrittenIsAnError) {
  Stroll(1);
  EXPECT_THAT(sh_("afield info run.mcap >/dev/full"),
              Exits(2, "standard output cannot be written"));
}

TEST_F(UsageTest, AGeneratedTraceStoresTheCommandThatMakesItAgain) {
  ASSERT_THAT(sh_("afield simulate stroll --seed 9 --duration 3 --sensors is900 --faults random -o "
                  "'a b.mcap'"),
              Passes());
  EXPECT_THAT(
      sh_("mv 'a b.mcap' first.mcap && afield info first.mcap | sed -n 's/^made by *//p' | sh && "
          "afield diff first.mcap 'a b.mcap'"),
      Exits(0, "the same, bit for bit"));
}

TEST_F(UsageTest, AFaultForARoleThatNoStreamHasIsPointedOut) {
  EXPECT_THAT(sh_("afield simulate stroll --duration 1 --faults hed:loss -o x.mcap"),
              Exits(2, "Did you mean \"player1/head\"?"));
}

TEST_F(UsageTest, TheManualsRecipeForSeveralHostsReplaysEachTraceOnce) {
  if (sh_("parallel --version").out.find("GNU") == std::string::npos)
    GTEST_SKIP() << "No GNU parallel.";
  const std::string manual = ContentsOf(InSourceTree("docs/replay-in-ci.md"));
  const size_t start = manual.find("\nparallel ") + 1;
  const std::string recipe =
      "export HOSTS=: HOME=$PWD; " + manual.substr(start, manual.find('\n', start) - start);
  Stroll(1);
  ASSERT_THAT(sh_("mkdir traces && for n in 1 2 3 4 5 6; do cp run.mcap traces/$n.mcap; done"),
              Passes());
  EXPECT_EQ(sh_(recipe + " | grep -o 'ok traces/.' | sort | cut -d/ -f2 | tr -d '\\n'").out,
            "123456");
  EXPECT_THAT(sh_("truncate -s -1 traces/5.mcap; " + recipe), Exits(1, "FAILED traces/5.mcap"));
}

TEST_F(UsageTest, NoOutputReplacesAnInput) {
  const std::string level = R"({"afield_level": 1, "game": "shooter"})";
  sh_.folder.Write("level.json", level);
  Stroll(1);
  for (const char* command :
       {"simulate stroll --level level.json -o level.json", "recover run.mcap -o run.mcap",
        "cut run.mcap -o ./run.mcap", "shrink run.mcap -o run.mcap",
        "level level.json -o level.json", "export run.mcap events -o run.mcap"}) {
    EXPECT_THAT(sh_(Cat("afield ", command)), Exits(2, "is also an input")) << command;
  }
  EXPECT_EQ(ContentsOf(sh_.folder.Path("level.json")), level);
}

}  // namespace
}  // namespace afield
