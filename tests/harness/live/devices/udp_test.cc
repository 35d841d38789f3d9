#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "absl/strings/str_format.h"
#include "afield/text.h"
#include "tests/harness/live/devices/fake_devices.h"
#include "tests/harness/live/devices/live_session.h"
#include "tests/harness/live/devices/packets.h"
#include "tests/io/formats/decoding.h"

namespace afield {
namespace {

using testing::ElementsAre;

// A datagram that comes before afield listens is lost, so the first is repeated. Its x is zero.
testing::AssertionResult Knock(LiveSession& session, const FakeSender& sender,
                               const std::string& datagram) {
  return session.Until([&] {
    sender.SendDatagram(datagram);
    return !session.Measurements(0).empty();
  });
}

// Waits for the pose whose x is `last`, and returns every x but the zeros.
std::vector<double> XsUpTo(double last, LiveSession& session, StreamId stream = 0) {
  std::vector<double> xs;
  EXPECT_TRUE(session.Until([&] {
    xs.clear();
    for (const PoseSample& pose : session.All<PoseSample>(stream)) {
      if (pose.position_m.x != 0) xs.push_back(pose.position_m.x);
    }
    return !xs.empty() && xs.back() == last;
  }));
  return xs;
}

std::string StationPacket(char station, float x_m, char quality = 100, char buttons = 0,
                          char right = 0, char forward = 0) {
  const std::string body = std::string{4, station, quality, buttons, right, forward} +
                           std::string(6, '\0') +
                           Packed(std::endian::little, 0.F, 0.F, 0.F, x_m, 0.F, -1.5F, 0.F);
  return std::string{'\xff', 1, 0,
                     static_cast<char>(std::accumulate(body.begin(), body.end(), 0))} +
         body;
}

TEST(Intersense, SurvivesDamageLostSightAndSilenceWithTwoStationsOnOnePort) {
  const FakeSender sender;
  const std::string uri = "intersense://" + sender.address();
  LiveSession session({uri, "gun=" + uri + "?station=2", "hand=" + uri + "?station=4"});
  ASSERT_TRUE(Knock(session, sender, StationPacket(1, 0)));
  sender.SendDatagram(StationPacket(1, 1).substr(0, 19));
  sender.SendDatagram(StationPacket(1, 1).substr(19));
  sender.SendDatagram(StationPacket(1, 2) + StationPacket(2, 7, 100, 0x20));
  sender.SendDatagram(StationPacket(1, 3).replace(30, 1, "x"));
  sender.SendDatagram(StationPacket(1, 3).substr(0, 30));
  sender.SendDatagram("");
  sender.SendDatagram(StationPacket(2, 8, 0) + StationPacket(1, 4));
  EXPECT_THAT(XsUpTo(4, session), ElementsAre(1, 2, 4));
  EXPECT_THAT(XsUpTo(7, session, 1), ElementsAre(7));
  EXPECT_THAT(session.All<ButtonEdge>(1), ElementsAre(ButtonEdge{5, true}, ButtonEdge{5, false}));
  EXPECT_THAT(session.All<AxesSample>(), testing::IsEmpty()) << "A head has no stick.";

  EXPECT_TRUE(session.UntilLink(false, "stopped reporting", 0));
  EXPECT_TRUE(session.UntilLink(false, "quality is 0", 1));
  EXPECT_TRUE(session.UntilLink(false, "one that does: 1, 2.", 2));
  sender.SendDatagram(StationPacket(1, 5));
  EXPECT_THAT(XsUpTo(5, session), ElementsAre(1, 2, 4, 5));
  const Time last = session.SamplesOf<PoseSample>().back().arrival;
  EXPECT_THAT(session.PoseOf("head", last).world_from_body.position_m, IsAt(0, 5, 1.5));
}

TEST(Intersense, TheStickGoesTheWayThatItIsPushedWithNoRig) {
  const FakeSender sender;
  LiveSession session({"gun=intersense://" + sender.address()});
  ASSERT_TRUE(Knock(session, sender, StationPacket(1, 0, 100, 0, 127, '\xff')));
  ASSERT_TRUE(session.Until([&] { return session.Axis("forward") == 1; }));
  EXPECT_EQ(session.Axis("left"), 0);
  sender.SendDatagram(StationPacket(1, 0, 100, 0, '\xff', 127));
  ASSERT_TRUE(session.Until([&] { return session.Axis("left") == -1; }));
  EXPECT_EQ(session.Axis("forward"), 0);
}

std::string OpentrackPacket(double right_m, double yaw_deg = 0) {
  return Packed(std::endian::little, -100 * right_m, 0.0, 0.0, yaw_deg, 0.0, 0.0);
}

TEST(Opentrack, SurvivesDamageAndSilence) {
  const FakeSender sender;
  LiveSession session({"opentrack://" + sender.address()});
  ASSERT_TRUE(Knock(session, sender, OpentrackPacket(0)));
  EXPECT_THAT(session.PoseOf("head").world_from_body.position_m, IsAt(0, 0, 1.65));
  for (const std::string& datagram :
       {OpentrackPacket(1), OpentrackPacket(2).substr(0, 20), OpentrackPacket(2).substr(20),
        OpentrackPacket(3) + OpentrackPacket(3), OpentrackPacket(4, std::nan("")),
        std::string(48, 'x'), OpentrackPacket(5)}) {
    sender.SendDatagram(datagram);
  }
  EXPECT_THAT(XsUpTo(5, session), ElementsAre(1, 5));
  ASSERT_TRUE(session.UntilLink(false, "stopped reporting"));
  sender.SendDatagram(OpentrackPacket(6));
  EXPECT_THAT(XsUpTo(6, session), ElementsAre(1, 5, 6));
}

TEST(Opentrack, AHeadThatOnlyRotatesLeavesThePositionToGnss) {
  const FakeSender sender;
  FakeServer receiver;
  LiveSession session({"opentrack://" + sender.address(), "nmea+tcp://" + receiver.address()});
  receiver.Accept();
  ASSERT_TRUE(Knock(session, sender, OpentrackPacket(0, 90)));
  // North at 11 m/s, since a minute of latitude is 1,843 m there.
  int tenths = 0;
  EXPECT_TRUE(session.Until([&] {
    sender.SendDatagram(OpentrackPacket(0, 90));
    for (; tenths < session.Now().seconds() * 10; ++tenths) {
      receiver.Send(
          Sentence(absl::StrFormat("GPGGA,1200%04.1f,%.5f,N,02000.0,E,4,12,1.0,50,M,0,M,,",
                                   tenths / 10.0, 1000 + tenths * 6e-4)));
    }
    return Length(Horizontal(session.PoseOf("head").world_from_body.position_m)) > 5;
  }));
  EXPECT_THAT(session.All<PoseSample>(), testing::IsEmpty());
}

TEST(Opentrack, TakesItsPortOnceAnotherProgramLetsGo) {
  const FakeSender sender;
  auto other = std::make_unique<LiveSession>(std::vector{"opentrack://" + sender.address()});
  ASSERT_TRUE(Knock(*other, sender, OpentrackPacket(0)));
  LiveSession session({"opentrack://" + sender.address()});
  ASSERT_TRUE(session.UntilLink(false, "another program is listening"));
  other.reset();
  EXPECT_TRUE(Knock(session, sender, OpentrackPacket(0)));
}

// https://github.com/opentrack/opentrack/issues/533
TEST(Opentrack, YawCrosses180TheShortWay) {
  const FakeSender sender;
  LiveSession session({"opentrack://" + sender.address()});
  ASSERT_TRUE(Knock(session, sender, OpentrackPacket(1, 179)));
  // On a busy machine, two packets may be too far apart to interpolate between.
  std::vector<Sample> samples;
  double yaw_deg = 179;
  const auto crossed = [&] {
    const size_t count = std::exchange(samples, session.SamplesOf<PoseSample>()).size();
    if (samples.size() == count) return false;
    if (count > 0 && samples.back().payload != samples.end()[-2].payload &&
        samples.back().arrival - samples.end()[-2].arrival > Milliseconds(4) &&
        session.Now() - samples.end()[-2].arrival < Milliseconds(300)) {
      return true;
    }
    sender.SendDatagram(OpentrackPacket(1, yaw_deg = -yaw_deg));
    return false;
  };
  ASSERT_TRUE(session.Until(crossed));
  const Time halfway{(samples.back().arrival.ns + samples.end()[-2].arrival.ns) / 2};
  // A yaw of 0 faces north, and 179 is 0.017 from south.
  EXPECT_THAT(session.PoseOf("head", halfway).world_from_body.orientation * kForward,
              IsAt(0, -1, 0, 0.002));
}

std::string OscText(std::string text) { return text.append(4 - text.size() % 4, '\0'); }

std::string VmcPose(const std::string& address, const std::string& serial, float x_m) {
  return OscText("/VMC/Ext/" + address) + OscText(",sfffffff") + OscText(serial) +
         BigEndian(x_m, 1.5F, 2.F, 0.F, 0.F, 0.F, 1.F);
}

std::string OscBundle(const std::vector<std::string>& elements) {
  std::string bundle = OscText("#bundle") + BigEndian(uint64_t{1});
  for (const std::string& element : elements) {
    bundle += BigEndian(static_cast<uint32_t>(element.size())) + element;
  }
  return bundle;
}

TEST(Osc, GivesAHeadAndAGunThroughDamageAndSilence) {
  const FakeSender sender;
  LiveSession session({"osc://" + sender.address()});
  const auto head = [](float x_m) { return VmcPose("Hmd/Pos", "H", x_m); };
  ASSERT_TRUE(Knock(session, sender, head(0)));
  const std::string trigger = OscText("/VMC/Ext/Con") + OscText(",isiiifff") + BigEndian(1) +
                              OscText("ClickTrigger") + BigEndian(0, 0, 0, 0.F, 0.F, 0.F);
  std::string deep = head(9);
  for (int i = 0; i < 100; ++i) deep = OscBundle({deep});
  for (const std::string& datagram :
       {OscBundle({head(1), OscBundle({VmcPose("Con/Pos", "C", 7), trigger}), head(2)}),
        head(9).substr(0, 40), head(9).substr(40), head(std::nanf("")), deep,
        OscBundle({head(3), head(9)}).substr(0, 100), VmcPose("Hmd/Pos/Local", "H", 4), head(9),
        VmcPose("Hmd/Pos", "other", 9), VmcPose("Hmd/Pos/Local", "H", 5)}) {
    sender.SendDatagram(datagram);
  }
  EXPECT_THAT(XsUpTo(5, session), ElementsAre(1, 2, 3, 4, 5));
  EXPECT_THAT(session.All<ButtonEdge>(1), ElementsAre(ButtonEdge{0, true}));
  // Unity has y up.
  EXPECT_THAT(session.PoseOf("gun").world_from_body.position_m, IsAt(7, 2, 1.5));
  ASSERT_TRUE(session.UntilLink(false, "stopped reporting"));
  sender.SendDatagram(VmcPose("Hmd/Pos/Local", "H", 6));
  EXPECT_EQ(XsUpTo(6, session).size(), 6U);
}

TEST(Osc, ListsTheSerialsThatItHears) {
  const FakeSender sender;
  const std::string uri = "osc://" + sender.address();
  LiveSession session({uri + "?device=LHR-1", "gun=" + uri + "?device=LHR-2"});
  ASSERT_TRUE(Knock(session, sender, VmcPose("Tra/Pos", "LHR-1", 0)));
  EXPECT_TRUE(session.UntilLink(false, "one of: \"LHR-1\"", 1));
}

}  // namespace
}  // namespace afield
