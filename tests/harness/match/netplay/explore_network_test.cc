#include "tests/harness/commands/cli_test.h"

namespace afield {
namespace {

using ExploreNetwork = CliTest;

double ShareLanded(const Value& result) {
  return *At(result, "network/shots_landed").number() /
         *At(result, "network/shots_on_target").number();
}

TEST_F(ExploreNetwork, ShotsOnTargetLandOverAPoorLinkOnlyWithCompensation) {
  const std::string command =
      "afield explore deathmatch --seeds 1..4 --faults none --json "
      "--network rtt=150ms,jitter=30ms,loss=5%";
  const Outcome with = sh_(command);
  ASSERT_THAT(with, Passes());
  EXPECT_GT(*At(with.Json(), "network/shots_on_target").number(), 100);
  EXPECT_GE(ShareLanded(with.Json()), 0.99);
  // Two players throughout, and a spectator for the second half.
  EXPECT_GT(*At(with.Json(), "network/verified_ticks").number(), 4 * 2.4 * 60 * 120);
  const Outcome without = sh_(command + " --no-lag-compensation");
  ASSERT_THAT(without, Passes());
  EXPECT_LT(ShareLanded(without.Json()), 0.9);
}

TEST_F(ExploreNetwork, RandomNetworksAndSensorFaultsBreakNothing) {
  EXPECT_THAT(sh_("afield explore teams --seeds 1..6 --network random"), Passes());
  EXPECT_THAT(sh_("afield explore stroll --seeds 1..2 --duration 15 --bot gun --network random"),
              Passes());
}

TEST_F(ExploreNetwork, FailureIsSavedAndItsCommandsRepeatIt) {
  sh_.folder.Write("peace.json", R"({"expect": [{"event": "killed", "count": 0}]})");
  const Outcome found =
      sh_("afield explore deathmatch --seeds 3 --faults none --network rtt=80ms,loss=5% "
          "--expect peace.json --json");
  ASSERT_EQ(found.status, 1) << found.err;
  EXPECT_THAT(sh_(*At(found.Json(), "failed/0/command").text()), Exits(1, "killed"));
  EXPECT_THAT(sh_("afield info failures/deathmatch-3.mcap"), Exits(0, "--network"));
  EXPECT_THAT(sh_("cp failures/deathmatch-3.mcap first.mcap && afield explore deathmatch --seeds 3 "
                  "--faults none --network rtt=80ms,loss=5% --expect peace.json; "
                  "cmp first.mcap failures/deathmatch-3.mcap"),
              Passes());
}

TEST_F(ExploreNetwork, MistakesAreRefusedBeforeAnyRun) {
  const std::string explore = "afield explore deathmatch --seeds 1 ";
  EXPECT_THAT(sh_(explore + "--network rtt=150"), Exits(2, "such as 150ms"));
  EXPECT_THAT(sh_(explore + "--network player3:loss=5%"), Exits(2, "nobody after player2"));
  EXPECT_THAT(sh_(explore + "--no-lag-compensation"), Exits(2, "needs --network"));
}

}  // namespace
}  // namespace afield
