#include <gmock/gmock.h>

#include "afield/text.h"
#include "tests/harness/live/devices/fake_devices.h"
#include "tests/harness/live/devices/live_session.h"
#include "tests/io/formats/decoding.h"

namespace afield {
namespace {

std::string PoseLine(std::string_view role, double x_m, double t_s = 0) {
  return Cat(R"({"t_s":)", t_s, R"(,"role":")", role, R"(","kind":"pose","position_m":[)", x_m,
             ",0,1]}\n");
}

TEST(JsonLines, SurviveDamageAndANewClient) {
  FakeSender client;
  LiveSession session({"jsonl://" + client.address()});
  ASSERT_TRUE(session.UntilLink(false, "no program is connected"));
  client.Connect();
  client.Trickle(PoseLine("head", 1));
  client.Send(PoseLine("player1/gun", 2) + "{\"kind\":\"pose\",\n\xff\n" + PoseLine("head", 3) +
              R"({"role":"gun","kind":"button","pressed":true})");
  client.Close();
  ASSERT_TRUE(session.UntilLink(false, "no program is connected", 1));
  EXPECT_THAT(session.All<ButtonEdge>(1), testing::ElementsAre(ButtonEdge{0, true}));
  client.Connect();
  client.Send(PoseLine("gun", 4));
  ASSERT_TRUE(session.UntilCount<PoseSample>(2, 1));
  const auto at = [](double x_m) { return PoseSample{{x_m, 0, 1}}; };
  EXPECT_THAT(session.All<PoseSample>(0), testing::ElementsAre(at(1), at(3)));
  EXPECT_THAT(session.All<PoseSample>(1), testing::ElementsAre(at(2), at(4)));
  EXPECT_EQ(session.Health(1).name, Cat("jsonl://", client.address(), "#player1/gun"));
}

TEST(JsonLines, ThatAreAllUnusableAreNoWorkingStream) {
  FakeSender client;
  LiveSession session({"jsonl://" + client.address()});
  client.Connect();
  client.Send("{\"position\": [1, 2, 3]}\n");
  ASSERT_TRUE(session.UntilLink(false, "position_m"));
  EXPECT_THAT(session.All<LinkStatus>(),
              testing::Each(testing::Field(&LinkStatus::connected, false)));
}

TEST(JsonLines, AreNotTakenFromAWebPage) {
  FakeSender client;
  LiveSession session({"jsonl://" + client.address()});
  client.Connect();
  client.Send("POST / HTTP/1.1\r\n\r\n" + PoseLine("head", 1));
  client.Connect();
  client.Send(PoseLine("head", 2));
  ASSERT_TRUE(session.UntilCount<PoseSample>(1));
  EXPECT_EQ(session.All<PoseSample>()[0].position_m.x, 2);
}

TEST(JsonLines, FromStandardInputCanBePacedAndEndTheRun) {
  const Shell shell;
  shell.folder.Write("in.jsonl", PoseLine("head", 1, 100) + PoseLine("head", 2, 100.5));
  const Outcome live = shell(
      "cat in.jsonl | afield live 'jsonl:-?pace=true' --headless --level empty --record run.mcap");
  ASSERT_EQ(live.status, 0) << live.err;
  EXPECT_EQ(shell("afield replay run.mcap").status, 0);
  const std::vector<Value> poses =
      shell("afield export run.mcap samples | grep '\"pose\"'").Lines();
  ASSERT_EQ(poses.size(), 2U);
  EXPECT_GE(*At(poses[1], "t_s").number(), 0.5);
}

// The time between the first two poses of a live run that `command` makes.
double GapBetweenPoses(const Shell& shell, std::string_view command) {
  const Outcome live =
      shell(Cat("rm -f run.mcap; ", command, " --headless --level empty --record run.mcap"));
  EXPECT_EQ(live.status, 0) << live.err;
  const std::vector<Value> poses =
      shell("afield export run.mcap samples | grep '\"pose\"'").Lines();
  return *At(poses.at(1), "t_s").number() - *At(poses.at(0), "t_s").number();
}

TEST(JsonLines, ThatAreARecordingArePacedUnlessToldOtherwise) {
  const Shell shell;
  shell.folder.Write("in.jsonl", PoseLine("head", 1, 100) + PoseLine("head", 2, 102));
  // A stall can make the first line late.
  EXPECT_GE(GapBetweenPoses(shell, "cat in.jsonl | afield live jsonl:-"), 0.9);
  EXPECT_EQ(GapBetweenPoses(shell, "cat in.jsonl | afield live 'jsonl:-?pace=false'"), 0);
}

TEST(JsonLines, FromALiveScriptAreNeverHeldBack) {
  const Shell shell;
  shell.folder.Write("first.jsonl", PoseLine("head", 1, 0));
  shell.folder.Write("second.jsonl", PoseLine("head", 2, 300));
  EXPECT_LT(GapBetweenPoses(
                shell,
                "rm -f out; (cat first.jsonl; until grep -qs position_m out; do sleep 0.1; done; "
                "cat second.jsonl) | afield live jsonl:- --emit poses >out"),
            200);
}

TEST(LogFile, IsPlayedAtItsOwnTimesAndEnds) {
  const ScratchFolder folder;
  std::string log;
  for (const char* time : {"120000.0", "120000.4", "120000.8"})
    log += Rmc(time, "140324") + Gga(time);
  LiveSession session({"file://" + folder.Write("a walk.nmea", log),
                       Cat("gun=file://", folder.Write("gun.csv", "0,100,0,0\n0.5,100,0,0\n"),
                           "?columns=t,x,y,z&units=cm")});
  ASSERT_TRUE(session.Until([&] { return !session.has_more(); }));
  const std::vector<Sample> fixes = session.SamplesOf<GnssFix>();
  ASSERT_EQ(fixes.size(), 3U);
  EXPECT_EQ(fixes[2].device_time, Time{} + Seconds(0.8));
  EXPECT_GE(fixes[2].arrival, Time{} + Seconds(0.8));
  EXPECT_EQ(session.Health().name, "a walk.nmea");
  EXPECT_EQ(session.All<PoseSample>(1).size(), 2U);
  EXPECT_NEAR(session.PoseOf("gun").world_from_body.position_m.x, 1, 1e-6);
}

}  // namespace
}  // namespace afield
