// The drivers of mouse://, gamepad:// and solenoid://. docs/live.md describes them.
#pragma once

#include <functional>

#include "io/devices/device_driver.h"

namespace afield {

absl::StatusOr<std::unique_ptr<DeviceDriver>> MakeSolenoidDriver(DevicePlan& plan);

// For a mouse or a gamepad, as the plan's scheme says.
absl::StatusOr<std::unique_ptr<DeviceDriver>> MakeEvdevDriver(DevicePlan& plan);

// The same, with something else in the place of ioctl(2), where there is no such device.
using DeviceControl = std::function<int(int descriptor, unsigned long request, void* argument)>;
absl::StatusOr<std::unique_ptr<DeviceDriver>> MakeEvdevDriverWith(DevicePlan& plan,
                                                                  DeviceControl control);

}  // namespace afield
