// Drivers that read a port or a socket, and leave the rest to a protocol.
#pragma once

#include <memory>
#include <string>

#include "io/devices/device_protocol.h"

namespace afield {

// Each serves the address of the plan's URIs. A port or a connection that stays silent is opened
// afresh, less and less often.
std::unique_ptr<DeviceDriver> MakeSerialDriver(const DevicePlan& plan, int baud,
                                               std::unique_ptr<DeviceProtocol> protocol);
// `server` says what should be there: "gpsd".
std::unique_ptr<DeviceDriver> MakeTcpDriver(const DevicePlan& plan, std::string server,
                                            std::unique_ptr<DeviceProtocol> protocol);
// The decoder is fed a datagram at a time.
std::unique_ptr<DeviceDriver> MakeUdpDriver(const DevicePlan& plan,
                                            std::unique_ptr<DeviceProtocol> protocol);

// What the protocols say when a port gives nothing, or noise.
std::string WhyPortIsUseless(const Symptoms& symptoms, int baud);
// And when no datagram has come. `sender` says what to switch on.
std::string WhyNoDatagram(const DeviceUri& uri, std::string_view sender);

}  // namespace afield
