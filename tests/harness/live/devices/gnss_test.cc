#include <gmock/gmock.h>

#include <cmath>
#include <map>
#include <sstream>

#include "afield/text.h"
#include "io/base/json.h"
#include "io/formats/gnss/nmea_decoder.h"
#include "tests/harness/live/devices/fake_devices.h"
#include "tests/harness/live/devices/live_session.h"
#include "tests/io/formats/decoding.h"

namespace afield {
namespace {

using testing::HasSubstr;

std::string EpochAt(int second) {
  const std::string time = Cat("1200", second / 10, second % 10);
  return Rmc(time, "140324") + Gga(time);
}

// Epoch 3 is damaged.
void SendSplitJoinedAndCorruptEpochs(const FakeLine& line) {
  line.Trickle(EpochAt(1));
  std::string damaged = EpochAt(3);
  for (char& c : damaged) c = c == 'N' ? 'S' : c;
  line.Send(EpochAt(2) + damaged + "\xb5\x62\x01$GP\x07" + EpochAt(4) + EpochAt(5));
}

std::vector<int64_t> SecondsOf(const std::vector<Sample>& samples) {
  std::vector<int64_t> seconds;
  for (const Sample& sample : samples) {
    EXPECT_EQ(std::get<GnssFix>(sample.payload).lat_deg, 10);
    seconds.push_back(sample.device_time.value_or(Time{}).ns / kNanosecondsPerSecond % 60);
  }
  return seconds;
}

TEST(SerialNmea, SurvivesAbsenceDamageAndUnplugging) {
  FakePort port;
  LiveSession session({Cat("nmea://", port.path(), "?baud=4800")});
  ASSERT_TRUE(session.UntilLink(false, "does not exist"));
  port.Plug();
  SendSplitJoinedAndCorruptEpochs(port);
  ASSERT_TRUE(session.UntilCount<GnssFix>(4));
  ASSERT_TRUE(session.UntilLink(true, "wrong checksum"));
  port.Unplug();
  ASSERT_TRUE(session.UntilLink(false, "does not exist"));
  port.Plug();
  port.Send(EpochAt(6));
  ASSERT_TRUE(session.UntilCount<GnssFix>(5));
  EXPECT_THAT(SecondsOf(session.SamplesOf<GnssFix>()), testing::ElementsAre(1, 2, 4, 5, 6));
  EXPECT_GE(session.Health().disconnections, 1);
}

TEST(SerialNmea, BlamesTheBaudRateForNoise) {
  FakePort port;
  port.Plug();
  LiveSession session({Cat("nmea://", port.path())});
  for (int i = 0; i < 20; ++i) port.Send("\x80\xf8\x78\xe0\x1e\x98\x86");
  EXPECT_TRUE(session.UntilLink(false, "baud rate is probably not 9600"));
}

TEST(SerialNmea, SaysThatAReceiverWithNoSkyWorks) {
  FakePort port;
  port.Plug();
  LiveSession session({Cat("nmea://", port.path())});
  ASSERT_TRUE(session.Until([&] {
    port.Send("$GPGGA,,,,,,0,,,,,,,,*66\r\n$GPRMC,,V,,,,,,,,,,N*53\r\n");
    return session.All<GnssFix>().size() > 3 && session.Health().state == StreamState::kNoFix;
  }));
  EXPECT_THAT(session.Health().trouble, HasSubstr("open sky"));
}

TEST(SerialNmea, RefusesAPortThatIsBeingRead) {
  FakePort port;
  port.Plug();
  LiveSession first({Cat("nmea://", port.path())});
  port.Send(EpochAt(1));
  ASSERT_TRUE(first.UntilCount<GnssFix>(1));
  LiveSession second({Cat("nmea://", port.path())});
  EXPECT_TRUE(second.UntilLink(false, "another program is using"));
}

TEST(NmeaOverTcp, SurvivesAbsenceDamageAndALostConnection) {
  FakeServer server;
  LiveSession session({"nmea+tcp://" + server.address()});
  ASSERT_TRUE(session.UntilLink(false, "nothing listens on " + server.address()));
  server.Accept();
  SendSplitJoinedAndCorruptEpochs(server);
  server.Send("$GPGGA,120009,10");
  server.Close();
  server.Accept();
  server.Send(EpochAt(6));
  ASSERT_TRUE(session.UntilCount<GnssFix>(5));
  EXPECT_THAT(SecondsOf(session.SamplesOf<GnssFix>()), testing::ElementsAre(1, 2, 4, 5, 6));
}

TEST(NmeaOverTcp, FindsAHostByName) {
  FakeServer server;
  const std::string port = server.address().substr(server.address().find(':'));
  LiveSession session({"nmea+tcp://localhost" + port});
  server.Accept();
  server.Send(EpochAt(1));
  EXPECT_TRUE(session.UntilCount<GnssFix>(1));
}

TEST(NmeaOverTcp, ConnectsAfreshToAServerThatFallsSilent) {
  FakeServer server;
  server.Listen();
  LiveSession session({"nmea+tcp://" + server.address()});
  server.Accept();
  server.Send(EpochAt(1));
  ASSERT_TRUE(session.UntilCount<GnssFix>(1));
  ASSERT_TRUE(session.UntilLink(false, "stopped reporting"));
  server.Accept();
  server.Send(EpochAt(2));
  EXPECT_TRUE(session.UntilCount<GnssFix>(2));
}

TEST(SerialNmea, GivesTheFixesThatAnImportOfEachRealLogDoes) {
  AFIELD_NEEDS_REAL_DATA();
  size_t compared = 0;
  for (const std::string& path : FilesIn(RealData("nmea"), ".log")) {
    SCOPED_TRACE(path);
    const std::string log = ContentsOf(path);
    const auto fixes = [&log](bool prompt) {
      std::vector<GnssFix> found;
      for (const GnssFix& fix :
           Decode(MakeNmeaDecoder("t", {.prompt = prompt}), log, 61).All<GnssFix>()) {
        if (fix.kind != FixKind::kNone) found.push_back(fix);
      }
      return found;
    };
    EXPECT_TRUE(fixes(true) == fixes(false));
    compared += fixes(false).size();
  }
  EXPECT_GT(compared, 500U);
}

std::string Tpv(int second, std::string_view device = "/dev/a", std::string_view lat = "10") {
  return Cat(R"({"class":"TPV","device":")", device, R"(","mode":3,"time":"2024-03-14T12:00:0)",
             second, R"(.000Z","lat":)", lat, ",\"lon\":20}\r\n");
}

void GreetAsGpsd(FakeServer& server) {
  server.Accept();
  server.Send("{\"class\":\"VERSION\",\"proto_major\":16,\"proto_minor\":1}\r\n");
  EXPECT_EQ(server.Await("\n"), "?WATCH={\"enable\":true,\"json\":true};\n");
}

TEST(Gpsd, SurvivesDamageALostReceiverAndALostConnection) {
  FakeServer server;
  LiveSession session({"gpsd://" + server.address()});
  GreetAsGpsd(server);
  server.Send("{\"class\":\"DEVICES\",\"devices\":[]}\r\n");
  ASSERT_TRUE(session.UntilLink(false, "gpsd has no receiver"));
  server.Trickle(Tpv(1));
  server.Send(Tpv(2) + Tpv(2) + Tpv(3).substr(0, 70) + "\r\n" + Tpv(4) +
              "{\"class\":\"DEVICE\",\"path\":\"/dev/a\",\"activated\":0}\r\n");
  ASSERT_TRUE(session.UntilLink(false, "lost its receiver \"/dev/a\""));
  server.Send(Tpv(5, "/dev/b"));
  ASSERT_TRUE(session.UntilCount<GnssFix>(4));
  server.Close();
  GreetAsGpsd(server);
  server.Send(Tpv(6, "/dev/b"));
  ASSERT_TRUE(session.UntilCount<GnssFix>(5));
  EXPECT_THAT(SecondsOf(session.SamplesOf<GnssFix>()), testing::ElementsAre(1, 2, 4, 5, 6));
}

TEST(Gpsd, ThatHangsUpAtOnceStillHasItsTroubleNamed) {
  FakeServer server;
  LiveSession session({"gpsd://" + server.address() + "?device=/dev/b"});
  GreetAsGpsd(server);
  server.Send(Tpv(1));
  server.Close();
  EXPECT_TRUE(session.UntilLink(false, "no report from \"/dev/b\""));
}

TEST(Gpsd, KeepsTwoReceiversApart) {
  FakeServer server;
  const std::string uri = "gpsd://" + server.address();
  LiveSession session({uri + "?device=/dev/a", "player2/head=" + uri + "?device=/dev/b"});
  GreetAsGpsd(server);
  server.Send(Tpv(1, "/dev/b", "11") + Tpv(1) + Tpv(2, "/dev/b", "11") + Tpv(2));
  ASSERT_TRUE(session.UntilCount<GnssFix>(2, 0));
  ASSERT_TRUE(session.UntilCount<GnssFix>(2, 1));
  EXPECT_THAT(session.All<GnssFix>(0), testing::Each(testing::Field(&GnssFix::lat_deg, 10)));
  EXPECT_THAT(session.All<GnssFix>(1), testing::Each(testing::Field(&GnssFix::lat_deg, 11)));
}

// https://github.com/adjacentlink/emane/issues/136
TEST(Gpsd, NeedsNoAltMember) {
  FakeServer server;
  LiveSession session({"gpsd://" + server.address()});
  GreetAsGpsd(server);
  server.Send(R"({"class":"TPV","mode":3,"lat":10.0,"lon":20.0,"altHAE":60.0,"altMSL":50.0})"
              "\r\n" +
              Tpv(1, "", "10.5"));
  ASSERT_TRUE(session.UntilCount<GnssFix>(2));
  EXPECT_EQ(session.All<GnssFix>()[0].height_m, 60.0);
}

// By time, from the reports that gpsd's own test suite expects of a log.
std::map<std::string, Value> ReportsExpectedOf(const std::string& log) {
  std::map<std::string, Value> reports;
  std::istringstream lines(ContentsOf(log + ".chk"));
  for (std::string line; std::getline(lines, line);) {
    const Value report = ParseJson(line, log).value_or(Value());
    const Value* time = report.Find("time");
    if (At(report, "class") == Value("TPV") && time != nullptr) reports[*time->text()] = report;
  }
  return reports;
}

TEST(Gpsd, RealServerDrivesALiveRunThatReplays) {
  AFIELD_NEEDS_REAL_DATA();
  const Shell shell;
  if (shell("command -v gpsfake").status != 0) GTEST_SKIP() << "gpsfake is not installed.";
  const uint16_t port = FreeTcpPort();
  // The run ends when gpsfake has, however long that takes.
  const Outcome live = shell(Cat(
      "afield live gpsd://127.0.0.1:", port, " --headless --bot gun --record run.mcap --json & ",
      "PATH=$PATH:/usr/sbin TMPDIR=$PWD gpsfake -1 -q -n -c 0.02 -W 2 -P ", port,
      " \"$DATA/nmea/nmea-rtk.log\" >&2; kill -TERM $!; wait $!"));
  ASSERT_EQ(live.status, 0) << live.err;

  const Outcome replay = shell("afield replay run.mcap --check bits --json");
  EXPECT_EQ(replay.status, 0) << replay.out;
  EXPECT_TRUE(At(replay.Json(), "traces/0/final_hash") == At(live.Json(), "final_hash"));

  const std::map<std::string, Value> expected = ReportsExpectedOf(RealData("nmea/nmea-rtk.log"));
  size_t matched = 0;
  for (const Value& line : shell("afield export run.mcap samples").Lines()) {
    const Value* utc = line.Find("utc");
    if (utc == nullptr) continue;
    const auto report = expected.find(*utc->text());
    ASSERT_NE(report, expected.end()) << *utc->text();
    EXPECT_NEAR(*At(line, "lat_deg").number(), *At(report->second, "lat").number(), 1e-8);
    EXPECT_NEAR(*At(line, "lon_deg").number(), *At(report->second, "lon").number(), 1e-8);
    ++matched;
  }
  // gpsfake does not wait for its client.
  EXPECT_GT(matched, expected.size() / 4) << live.err;
  EXPECT_LE(matched, expected.size());
}

}  // namespace
}  // namespace afield
