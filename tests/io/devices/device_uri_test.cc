#include "io/devices/device_uri.h"

#include <gmock/gmock.h>

#include <cerrno>

#include "io/base/json.h"
#include "io/devices/devices.h"
#include "io/devices/serial_port.h"

namespace afield {
namespace {

using testing::HasSubstr;

// Opening touches no device.
std::string RefusalOf(const std::vector<std::string>& uris, Value* rig = nullptr) {
  Value none;
  return std::string(Devices::Open(uris, rig != nullptr ? *rig : none, [](std::string_view) {})
                         .status()
                         .message());
}

TEST(DeviceUri, HasARoleAnAddressAndParameters) {
  const DeviceUri uri =
      DeviceUri::Parse("player2/gun=VRPN://[::1]:3884/My%20Wand?Sensor=1&body-axes=a=b%").value();
  EXPECT_EQ(uri.role, (Role{2, "gun"}));
  EXPECT_EQ(uri.scheme, "vrpn");
  EXPECT_EQ(uri.host, "::1");
  EXPECT_EQ(uri.port, 3884);
  EXPECT_EQ(uri.path, "/My Wand");
  EXPECT_EQ(uri.IntegerOr("sensor", 0, {0, 9}).value(), 1);
  EXPECT_EQ(uri.TextOr("body_axes", ""), "a=b%");
}

TEST(DeviceUri, EveryFormIsTaken) {
  EXPECT_EQ(
      RefusalOf({"gpsd://127.0.0.1:2947", "nmea:///dev/ttyUSB0?baud=9600", "imu:///dev/ttyACM0",
                 "fastrak:///dev/ttyS0?station=1", "vrpn://127.0.0.1:3883/Head0?sensor=0",
                 "intersense://127.0.0.1:5001?station=1", "opentrack://127.0.0.1:4242",
                 "osc://127.0.0.1:39539", "nmea+tcp://127.0.0.1:10110", "jsonl://127.0.0.1:7400",
                 "jsonl:-", "opentrack://:4243/", "gpsd:"}),
      "");
}

TEST(DeviceUri, MistakesAreRefusedWithARemedy) {
  const std::pair<std::vector<std::string>, const char*> cases[] = {
      {{"nema:///dev/ttyUSB0"}, "Did you mean \"nmea\"?"},
      {{"nmea:///dev/ttyUSB0?buad=9600"}, "Did you mean \"baud\"?"},
      {{"nmea:///dev/ttyUSB0?baud=9601"}, "4800, 9600, 19200"},
      {{"nmea:///dev/ttyUSB0?baud"}, "has no value"},
      {{"nmea:///dev/ttyUSB0?baud=9600&baud=4800"}, "gives baud twice"},
      {{"nmea://dev/ttyUSB0"}, "three slashes"},
      {{"nmea://127.0.0.1:10110"}, "use nmea+tcp"},
      {{"/dev/ttyUSB0"}, "nmea:///dev/ttyUSB0"},
      {{"walk.nmea"}, "file://walk.nmea"},
      {{"Head0@tcp://lab:3883"}, "vrpn://lab:3883/Head0"},
      {{"gpsd://127.0.0.1:70000"}, "not a port"},
      {{"opentrack://4242"}, "a host and a port"},
      {{"opentrack://?invert=jaw"}, "Did you mean \"yaw\"?"},
      {{"vrpn://lab/Head0?sensor=1.5"}, "whole number"},
      {{"vrpn://lab/Head0?axes=nde"}, "axes: \"nde\" is not known"},
      {{"fastrak:///dev/ttyS0?station=0"}, "from 1 to 12"},
      {{"fastrak:///dev/ttyS0?items=2,4"}, "end with"},
      {{"fastrak:///dev/ttyS0?items=2,5,1"}, "item 5"},
      {{"fastrak:///dev/ttyS0?baud=9600", "gun=fastrak:///dev/ttyS0?station=2&baud=38400"},
       "differs"},
      {{"intersense://", "gun=intersense://127.0.0.1:5001"}, "station 1 is named twice"},
      {{"imu:///dev/ttyACM0", "gun=imu:///dev/ttyACM0"}, "the same device"},
      {{"jsonl:walk.jsonl"}, "file:///PATH"},
      {{"player99/gun=gpsd://"}, "is not a role"},
      {{"gpsd://" + std::string(5000, 'a')}, "longer than"},
  };
  for (const auto& [uris, words] : cases) EXPECT_THAT(RefusalOf(uris), HasSubstr(words));
}

TEST(DeviceUri, TheRigOverridesTheProtocolAndTheUriOverridesBoth) {
  const auto axes = [](const std::string& uri, std::string_view rig_text) {
    Value rig = ParseJson(rig_text, "rig").value();
    EXPECT_EQ(RefusalOf({uri}, &rig), "");
    return ValueReader(rig, "rig")["streams"][uri]["axes"].TextOr("as the rig says");
  };
  const std::string_view all_unity = R"({"afield_rig": 1, "streams": {"*": {"axes": "unity"}}})";
  EXPECT_EQ(axes("intersense://", "null"), "ned");
  EXPECT_EQ(axes("intersense://", all_unity), "as the rig says");
  EXPECT_EQ(axes("intersense://?axes=enu", all_unity), "enu");
}

TEST(SerialPort, ExplainsARefusal) {
  EXPECT_THAT(std::string(WhyNotOpened("/dev/ttyUSB0", EACCES).message()),
              HasSubstr("permission to open /dev/ttyUSB0 is denied"));
  EXPECT_THAT(std::string(OpenSerialPort("/dev/null", 9600, PortAccess::kRead).status().message()),
              HasSubstr("not a serial port"));
}

}  // namespace
}  // namespace afield
