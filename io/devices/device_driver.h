// What a kind of device implements. Each device has a thread of its own, so its driver is plain
// blocking code, and cannot hold up a tick.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/sample.h"
#include "io/base/warn.h"
#include "io/devices/device_uri.h"

namespace afield {

struct Vocabulary;

class DeviceDriver {
 public:
  DeviceDriver() = default;
  DeviceDriver(const DeviceDriver&) = delete;
  DeviceDriver& operator=(const DeviceDriver&) = delete;
  virtual ~DeviceDriver() = default;

  // Opens the device, and delivers from it for as long as that works. An error takes every stream
  // down, with its message as the reason, and Serve is soon called again. OK means that the device
  // has ended for good, or that Wait has returned false.
  virtual absl::Status Serve(DeviceLink& link) = 0;
  // Called once, on the run's thread and perhaps during Serve. With no game, the names are none.
  virtual void Meet(const Vocabulary& /*vocabulary*/) {}
};

// What a driver is made from. Its maker checks the URIs and may amend the rest, but opens nothing:
// a device may be absent at the start.
struct DevicePlan {
  std::vector<DeviceUri> uris;  // One, unless the scheme shares a device among several.
  // One for each URI at first, with its text, its role and a free clock.
  std::vector<StreamDeclaration> streams;
  // Keys of a stream's entry in the rig that the protocol settles, such as "axes". The rig wins.
  Value stream_defaults{};
  bool adds_streams = false;  // Named URI#ROLE, and given the same keys.
  Value& rig;                 // The run's.
  const Warn& warn;           // Not to be kept.
  // Why the streams are down as the run begins, if that is known. It is recorded at time zero.
  std::string absence{};
};

enum class AddressForm : uint8_t {
  kPath,         // scheme:///dev/ttyUSB0
  kHost,         // scheme://HOST:PORT. The table fills in 127.0.0.1 and the default port.
  kHostAndPath,  // The same, and the driver checks the path.
  kOwn,          // The driver checks it all.
};

// A line of the table in device_schemes.cc.
struct DeviceScheme {
  std::string_view name;
  std::string_view example;
  // With spaces between. "axes", "body_axes" and "units", if listed, are stored in the rig.
  std::string_view parameters;
  absl::StatusOr<std::unique_ptr<DeviceDriver>> (*make)(DevicePlan& plan);
  AddressForm form = AddressForm::kPath;
  uint16_t default_port = 0;
  bool shares_device = false;  // URIs with one address get one driver, and are otherwise refused.
  std::string_view default_part = "head";
};

std::span<const DeviceScheme> DeviceSchemes();

}  // namespace afield
