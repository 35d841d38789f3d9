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

TEST(Doctor, RefusesAMisspeltUri) {
  const Outcome doctor = Shell()("afield doctor gspd://localhost");
  EXPECT_EQ(doctor.status, 2);
  EXPECT_THAT(doctor.err, HasSubstr("Did you mean \"gpsd\"?"));
}

}  // namespace
}  // namespace afield
