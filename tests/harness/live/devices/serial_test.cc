#include <gmock/gmock.h>

#include "afield/text.h"
#include "tests/harness/live/devices/fake_devices.h"
#include "tests/harness/live/devices/live_session.h"

namespace afield {
namespace {

using testing::ElementsAre;

// Each row's gx is its number, and they are 10 ms apart.
std::string ImuRows(int first, int count) {
  std::string rows;
  for (int i = first; i < first + count; ++i) rows += Cat(5000 + i * 10, ",", i, ",0,0,0,0,1\r\n");
  return rows;
}

TEST(SerialImu, SurvivesBootMessagesDamageAndAReconnectionWithNoHeader) {
  FakePort port;
  LiveSession session({"imu://" + port.path()});
  ASSERT_TRUE(session.UntilLink(false, "does not exist"));
  port.Plug();
  port.Trickle("Booting v1.2, 3 sensors\r\nmillis,gx,gy,gz,ax[g],ay[g],az[g]\r\n" + ImuRows(0, 9));
  port.Send("5090,77,0,0,0,1\r\n5090,7\xf8,0,0,0,0,1\r\n5090,77,0,05100,77,0,0,0,0,1\r\n" +
            ImuRows(9, 3));
  ASSERT_TRUE(session.UntilCount<ImuSample>(12));
  port.Unplug();
  ASSERT_TRUE(session.UntilLink(false, "does not exist"));
  port.Plug();
  port.Send("77,0,0,0,0,1\r\n" + ImuRows(12, 8));
  ASSERT_TRUE(session.UntilCount<ImuSample>(20));

  const std::vector<Sample> samples = session.SamplesOf<ImuSample>();
  ASSERT_EQ(samples.size(), 20U);
  for (size_t i = 0; i < samples.size(); ++i) {
    const auto row = static_cast<double>(i);
    const auto& imu = std::get<ImuSample>(samples[i].payload);
    EXPECT_THAT(imu.gyro_radps.value_or(Vec3{-1}), IsAt(row, 0, 0));
    EXPECT_THAT(imu.accel_mps2.value_or(Vec3{}), IsAt(0, 0, 9.80665));
    EXPECT_EQ(samples[i].device_time, Time{} + Milliseconds(5000 + row * 10));
  }
}

TEST(SerialImu, NeverGuessesAtColumns) {
  FakePort port;
  port.Plug();
  LiveSession session({"imu://" + port.path()});
  port.Send(ImuRows(0, 20));
  EXPECT_TRUE(session.UntilLink(false, "?columns="));
  EXPECT_THAT(session.All<ImuSample>(), testing::IsEmpty());
}

TEST(SerialImu, TakesItsColumnsFromTheUriAndNeedsNoTime) {
  FakePort port;
  port.Plug();
  LiveSession session({Cat("gun=imu://", port.path(), "?columns=ax,ay,az,gx[deg/s],gy,gz")});
  for (int i = 0; i < 12; ++i) port.Send("0 0 1 180 0 0\n");
  ASSERT_TRUE(session.UntilCount<ImuSample>(12));
  EXPECT_THAT(session.All<ImuSample>().back().gyro_radps.value_or(Vec3{}), IsAt(kPi, 0, 0));
  EXPECT_EQ(session.SamplesOf<ImuSample>().back().device_time, std::nullopt);
}

TEST(Fastrak, SurvivesDamageAndUnpluggingWithTwoStations) {
  const std::string head = "01   59.06  -9.84 -68.90  90.00   0.00   0.00\r\n";
  const std::string wand = "02  100.00-200.00-100.00   0.00  30.00-179.99";
  FakePort port;
  port.Plug();
  const std::string uri = "fastrak://" + port.path();
  LiveSession session({uri + "?station=1", "gun=" + uri + "?station=2&items=2,4,22,23,1"});
  EXPECT_EQ(port.Await("SC"), "cFO1,2,4,1\rO2,2,4,22,23,1\rSC");
  port.Trickle(head + wand + " 32127255\r\n");
  port.Send(
      "01   59.06  -9.84 -6.90  90.00   0.00   0.00\r\n"
      "01   59.06  -9.84 -6x.90  90.00   0.00   0.00\r\n"
      "01   59.06  -9" +
      head + wand + "   0 127 127\r\n");
  ASSERT_TRUE(session.UntilCount<ButtonEdge>(2, 1));
  EXPECT_THAT(session.All<ButtonEdge>(1), ElementsAre(ButtonEdge{5, true}, ButtonEdge{5, false}));
  EXPECT_THAT(session.All<AxesSample>(1), ElementsAre(AxesSample{{0, 1}}, AxesSample{{0, 0}}));
  EXPECT_THAT(session.All<PoseSample>(1).at(0).position_m, IsAt(2.54, -5.08, -2.54));
  ASSERT_EQ(session.All<PoseSample>().size(), 2U);
  // North-east-down inches, with a yaw to the right.
  const Pose pose = session.PoseOf("head").world_from_body;
  EXPECT_THAT(pose.position_m, IsAt(-0.25, 1.5, 1.75, 1e-3));
  EXPECT_THAT(pose.orientation * kForward, IsAt(1, 0, 0));
  EXPECT_THAT(session.PoseOf("gun").world_from_body.orientation * kForward,
              IsAt(0, 0.866, 0.5, 1e-3));

  port.Unplug();
  ASSERT_TRUE(session.UntilLink(false, "does not exist", 1));
  port.Plug();
  port.Await("SC");
  port.Send("21S3FA" + std::string(47, ' ') + "\r\n" + head);
  ASSERT_TRUE(session.UntilCount<PoseSample>(3));
  EXPECT_THAT(session.All<PoseSample>().back().position_m, IsAt(0.5906, -0.0984, -0.689))
      << "The status reply says centimetres.";
}

}  // namespace
}  // namespace afield
