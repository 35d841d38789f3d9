#pragma once

#include <string_view>

#include "absl/status/status.h"
#include "afield/value.h"
#include "io/devices/device_uri.h"

namespace afield {

// Gives the stream `name` an entry with all that holds for it. From weakest to strongest, that is:
// `defaults`, the entry "*", the scheme's entry ("imu:"), the stream's own, and the URI's "axes",
// "body_axes" and "units". A rig that needs nothing stored stays as it is.
absl::Status StoreDeviceInRig(const DeviceUri& uri, std::string_view name, const Value& defaults,
                              Value& rig);

}  // namespace afield
