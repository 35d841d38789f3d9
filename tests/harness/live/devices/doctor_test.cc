#include <gmock/gmock.h>

#include "afield/text.h"
#include "tests/harness/live/devices/fake_devices.h"
#include "tests/support/program.h"

namespace afield {
namespace {

using testing::HasSubstr;

TEST(Doctor, GivesTheRateOfAStreamThatWorks) {
  const Shell shell;
  std::string rows = "t,x,y,z\n";
  for (int i = 0; i <= 25; ++i) rows += Cat(i * 0.02, ",", i * 0.01, ",0,1.7\n");
  shell.folder.Write("head.csv", rows);
  const Outcome doctor = shell("afield doctor file://head.csv --duration 60 --json");
  EXPECT_EQ(doctor.status, 0) << doctor.out << doctor.err;
  EXPECT_NEAR(*At(doctor.Json(), "streams/0/rate_hz").number(), 50, 1e-6);
  EXPECT_TRUE(At(doctor.Json(), "streams/0/samples") == Value(26));
}

TEST(Doctor, FailsWithTheCauseOfEachStreamInTrouble) {
  const Shell shell;
  const FakeServer server;
  shell.folder.Write("ttyACM0", "");
  const Outcome doctor =
      shell(Cat("afield doctor --duration 3 gpsd://", server.address(), " gun=imu://$PWD/ttyUSB0"));
  EXPECT_EQ(doctor.status, 1);
  EXPECT_THAT(doctor.out, HasSubstr("Start gpsd"));
  EXPECT_THAT(doctor.out, HasSubstr("or try " + shell.folder.Path("ttyACM0")));
  EXPECT_THAT(doctor.out, HasSubstr("2 of 2 streams"));
}

// Half a second of rows that are all alike.
std::string SteadyTable(std::string_view columns, std::string_view values) {
  std::string rows = Cat("t,", columns, "\n");
  for (int i = 0; i <= 25; ++i) rows += Cat(i * 0.02, ",", values, "\n");
  return rows;
}

TEST(Doctor, ShowsHeadingAndTiltAndSaysWhichAxesAnImuHas) {
  const Shell shell;
  // Its x is forward and points north, and its z is down.
  shell.folder.Write("imu.csv",
                     SteadyTable("gx,gy,gz,ax,ay,az,mx,my,mz", "0,0,0,0,0,-9.81,20,0,44"));
  shell.folder.Write("wrong.json", R"({"afield_rig": 1})");
  shell.folder.Write("right.json", R"({"afield_rig": 1, "declination_deg": 10,
      "streams": {"*": {"body_axes": "frd", "button_bindings": {"0": "fire"}}}})");
  const Outcome wrong = shell("afield doctor file://imu.csv --rig wrong.json");
  EXPECT_EQ(wrong.status, 1) << wrong.out << wrong.err;
  EXPECT_THAT(wrong.out, HasSubstr("tilted by 180 degrees"));
  EXPECT_THAT(wrong.out, HasSubstr(R"(Try "body_axes": "frd" for)"));
  const Outcome right = shell("afield doctor file://imu.csv --rig right.json");
  EXPECT_EQ(right.status, 0) << right.out << right.err;
  EXPECT_THAT(right.out, HasSubstr("heading 10 degrees, pitch 0, roll 0"));
}

TEST(Doctor, SaysWhenARigPutsAHeadOnTheFloor) {
  const Shell shell;
  shell.folder.Write("head.csv", SteadyTable("x,y,z,qx,qy,qz,qw", "0.1,0.2,1.7,0,0,0,1"));
  const Outcome doctor = shell("afield doctor file://head.csv --rig openxr --json");
  EXPECT_EQ(doctor.status, 1) << doctor.out << doctor.err;
  EXPECT_NEAR(*At(doctor.Json(), "streams/0/posture/height_m").number(), 0.2, 1e-9);
  EXPECT_THAT(*At(doctor.Json(), "streams/0/trouble").text(), HasSubstr(R"(Try "axes": "enu")"));
}

TEST(Doctor, RefusesARigWithAMistakeBeforeListening) {
  const Shell shell;
  shell.folder.Write("rig.json", R"({"afield_rig": 1, "streams": {"*": {"body_axis": "frd"}}})");
  const Outcome doctor = shell("afield doctor jsonl:- --rig rig.json < /dev/null");
  EXPECT_EQ(doctor.status, 2);
  EXPECT_THAT(doctor.err, HasSubstr("body_axes"));
}

TEST(Doctor, RefusesAMisspeltUri) {
  const Outcome doctor = Shell()("afield doctor gspd://localhost");
  EXPECT_EQ(doctor.status, 2);
  EXPECT_THAT(doctor.err, HasSubstr("Did you mean \"gpsd\"?"));
}

}  // namespace
}  // namespace afield
