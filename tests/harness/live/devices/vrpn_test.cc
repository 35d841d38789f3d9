#include <gmock/gmock.h>

#include <map>
#include <sstream>

#include "afield/text.h"
#include "io/base/json.h"
#include "tests/harness/live/devices/fake_devices.h"
#include "tests/harness/live/devices/live_session.h"
#include "tests/harness/live/devices/packets.h"

namespace afield {
namespace {

using testing::ElementsAre;

constexpr std::string_view kServerCookie{"vrpn: ver. 07.38  0\0\0\0\0\0", 24};

std::string VrpnMessage(int32_t sender, int32_t type, std::string payload, double time_s = 0) {
  const auto us = static_cast<uint64_t>(time_s * 1e6);
  const std::string header =
      BigEndian(static_cast<uint32_t>(24 + payload.size()), static_cast<uint32_t>(us / 1'000'000),
                static_cast<uint32_t>(us % 1'000'000), sender, type, 0);
  return header + payload.append((8 - payload.size() % 8) % 8, '?');
}

std::string VrpnName(int32_t id, int32_t kind, const std::string& name) {
  return VrpnMessage(id, kind, BigEndian(static_cast<uint32_t>(name.size() + 1)) + name + '\0');
}

// Types 0 to 2 are poses, changes of a button and states of the buttons.
void GreetAsVrpn(FakeServer& server, const std::vector<std::string>& senders) {
  server.Accept();
  server.Trickle(kServerCookie);
  EXPECT_THAT(server.Await({"  0\0\0\0\0\0", 8}), testing::StartsWith("vrpn: ver. 07."));
  int32_t id = 0;
  for (const std::string& sender : senders) server.Send(VrpnName(id++, -1, sender));
  server.Send(VrpnName(0, -2, "vrpn_Tracker Pos_Quat") + VrpnName(1, -2, "vrpn_Button Change") +
              VrpnName(2, -2, "vrpn_Button States"));
}

std::string VrpnPose(int32_t sender, int32_t sensor, double x_m, double time_s = 0) {
  return VrpnMessage(sender, 0, BigEndian(sensor, 0, x_m, 0.0, 1.7, 0.0, 0.0, 0.0, 1.0), time_s);
}

TEST(Vrpn, ConnectsAgainAfterCorruptionAndLearnsTheNewIds) {
  FakeServer server;
  const std::string uri = Cat("vrpn://", server.address(), "/Room0");
  LiveSession session({uri, "gun=" + uri + "?sensor=1"});
  ASSERT_TRUE(session.UntilLink(false, "Start the VRPN server"));
  GreetAsVrpn(server, {"Room0", "Other"});
  server.Trickle(VrpnPose(0, 0, 1));
  server.Send(VrpnPose(1, 0, 9) + VrpnPose(0, 1, 2) + VrpnMessage(0, 0, "short") +
              VrpnMessage(0, 1, BigEndian(0, 1)) + VrpnPose(0, 0, 3) + std::string(24, '\x7f'));
  ASSERT_TRUE(session.UntilLink(false, "impossible length"));
  GreetAsVrpn(server, {"Other", "Room0"});
  server.Send(VrpnPose(0, 0, 9) + VrpnPose(1, 0, 4));
  ASSERT_TRUE(session.UntilCount<PoseSample>(3));

  const auto at = [](double x_m) { return PoseSample{{x_m, 0, 1.7}, Quat{}}; };
  EXPECT_THAT(session.All<PoseSample>(0), ElementsAre(at(1), at(3), at(4)));
  EXPECT_THAT(session.All<PoseSample>(1), ElementsAre(at(2)));
  EXPECT_THAT(session.All<ButtonEdge>(0), testing::IsEmpty());
  EXPECT_THAT(session.All<ButtonEdge>(1), ElementsAre(ButtonEdge{0, true}));
}

TEST(Vrpn, NamesTheDevicesAndSensorsThatExist) {
  FakeServer server;
  const std::string uri = "vrpn://" + server.address();
  LiveSession session({uri + "/Hed0", "hand=" + uri + "/Head0?sensor=3", "gun=" + uri + "/Wand0"});
  GreetAsVrpn(server, {"VRPN Control", "Head0", "Wand0", "vrpn_Forwarder_Brain"});
  server.Send(VrpnPose(1, 0, 1) + VrpnPose(1, 1, 1) + VrpnMessage(2, 2, BigEndian(1, 1)));
  EXPECT_TRUE(session.UntilLink(false, "no device called \"Hed0\". It has: Head0, Wand0.", 0));
  EXPECT_TRUE(session.UntilLink(false, "Those that report are: 0, 1.", 1));
  EXPECT_TRUE(session.UntilLink(true, "", 2)) << "Buttons that nobody presses are not at fault.";
}

TEST(Vrpn, AButtonThatIsHeldWhileConnectingIsPressedOnce) {
  FakeServer server;
  LiveSession session({Cat("gun=vrpn://", server.address(), "/Wand0")});
  GreetAsVrpn(server, {"Wand0"});
  const std::string states = VrpnMessage(0, 2, BigEndian(3, 0, 0, 1));
  server.Send(states + states + VrpnMessage(0, 1, BigEndian(2, 0)));
  ASSERT_TRUE(session.UntilCount<ButtonEdge>(2));
  EXPECT_THAT(session.All<ButtonEdge>(), ElementsAre(ButtonEdge{2, true}, ButtonEdge{2, false}));
}

TEST(Vrpn, AnAnalogAtRestWorksAndAHeadThatOnlyRotatesHasNoPosition) {
  FakeServer server;
  const std::string uri = "vrpn://" + server.address();
  LiveSession session({uri + "/Head0", "gun=" + uri + "/Stick0"});
  GreetAsVrpn(server, {"VRPN Control", "Head0", "Stick0"});
  server.Send(VrpnName(3, -2, "vrpn_Analog Channel") +
              VrpnMessage(1, 0, BigEndian(0, 0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.6, 0.8)));
  EXPECT_TRUE(session.UntilLink(true, "", 1));
  ASSERT_TRUE(session.UntilCount<OrientationSample>(1));
  EXPECT_THAT(session.All<OrientationSample>(),
              ElementsAre(OrientationSample{{0, 0, 0.6, 0.8}, true}));
}

// https://github.com/vrpn/vrpn/issues/207
TEST(Vrpn, ATimeoutNamesTheStageReached) {
  FakeServer mute;
  FakeServer curt;
  mute.Listen();
  LiveSession session(
      {Cat("vrpn://", mute.address(), "/A"), Cat("gun=vrpn://", curt.address(), "/A")});
  curt.Accept();
  curt.Send(kServerCookie);
  EXPECT_TRUE(session.UntilLink(false, "sent no VRPN cookie", 0));
  EXPECT_TRUE(session.UntilLink(false, "sent its cookie, but then described no device", 1));
}

// https://github.com/vrpn/vrpn/issues/101
TEST(Vrpn, AServerWhoseClockRunsAheadHasNoPoseHeldBack) {
  FakeServer server;
  LiveSession session({Cat("vrpn://", server.address(), "/Head0")});
  GreetAsVrpn(server, {"Head0"});
  for (size_t count = 1; count <= 30; ++count) {
    const double x_m = 0.01 * static_cast<double>(count);
    server.Send(VrpnPose(0, 0, x_m, session.Now().seconds() + 2));
    ASSERT_TRUE(session.UntilCount<PoseSample>(count));
    const TrackedPose head = session.PoseOf("head");
    EXPECT_GE(head.age, Duration{});
    EXPECT_GT(head.world_from_body.position_m.x, x_m - 0.05);
  }
}

struct ExpectedReport {
  Payload payload;
  std::optional<Time> time;
};

// By "DEVICE?sensor=N", from what VRPN's own client library made of a capture.
std::map<std::string, std::vector<ExpectedReport>> DecodedByVrpn(const std::string& path) {
  std::map<std::string, std::vector<ExpectedReport>> reports;
  std::istringstream lines(ContentsOf(path));
  for (std::string line; std::getline(lines, line);) {
    const Value tree = ParseJson(line, path).value();
    const ValueReader report(tree, path);
    ExpectedReport expected;
    const std::string kind = report["kind"].Text();
    if (kind == "pose") {
      const std::vector<double> q = report["quat_xyzw"].Numbers();
      expected.payload = PoseSample{report["pos"].Vector(), Quat{q[0], q[1], q[2], q[3]}};
      // VRPN's null tracker only rotates.
      if (report["pos"].Vector() == Vec3{})
        expected.payload = OrientationSample{{q[0], q[1], q[2], q[3]}, true};
    } else if (kind == "button") {
      expected.payload = ButtonEdge{static_cast<uint32_t>(report["button"].Integer()),
                                    report["state"].Integer() == 1};
    } else if (kind == "analog") {
      expected.payload = AxesSample{report["channels"].Numbers()};
    } else if (kind != "button_states") {
      continue;
    }
    const int64_t ns =
        report["sec"].Integer() * kNanosecondsPerSecond + report["usec"].Integer() * 1000;
    if (ns != 0) expected.time = Time{ns};
    std::vector<ExpectedReport>& own =
        reports[Cat(report["device"].Text(), "?sensor=", report["sensor"].IntegerOr(0))];
    if (kind != "button_states") {
      own.push_back(expected);
      continue;
    }
    const std::vector<double> states = report["states"].Numbers();
    for (uint32_t button = 0; button < states.size(); ++button) {
      if (states[button] != 0) own.push_back({ButtonEdge{button, true}, expected.time});
    }
  }
  return reports;
}

TEST(Vrpn, CapturesDecodeExactlyAsVrpnDecodedThem) {
  AFIELD_NEEDS_REAL_DATA();
  size_t compared = 0;
  for (const char* name : {"vrpn/moving-tcp-stream", "vrpn/vrpn-tcp-stream"}) {
    const auto expected = DecodedByVrpn(RealData(name) + ".jsonl");
    FakeServer server;
    std::vector<std::string> uris;
    uris.reserve(expected.size());
    for (const auto& [device, reports] : expected) {
      uris.push_back(Cat("vrpn://", server.address(), "/", device));
    }
    LiveSession session(uris);
    server.Accept();
    const std::string bytes = ContentsOf(RealData(name) + ".bin");
    server.Trickle(bytes.substr(0, 6000));
    server.Send(bytes.substr(6000));

    StreamId stream = 0;
    for (const auto& entry : expected) {
      const std::vector<ExpectedReport>& reports = entry.second;
      ASSERT_TRUE(
          session.Until([&] { return session.Measurements(stream).size() >= reports.size(); }));
      const std::vector<Sample> samples = session.Measurements(stream++);
      ASSERT_EQ(samples.size(), reports.size()) << entry.first;
      for (size_t i = 0; i < samples.size(); ++i, ++compared) {
        ASSERT_TRUE(samples[i].payload == reports[i].payload) << entry.first << " " << i;
        ASSERT_EQ(samples[i].device_time, reports[i].time) << entry.first << " " << i;
      }
    }
  }
  EXPECT_EQ(compared, 771U) << "That many poses, buttons and analogs are in the two listings.";
}

}  // namespace
}  // namespace afield
