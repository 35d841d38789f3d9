// What URIs and their protocols put into a run's rig.
#pragma once

#include <string_view>

#include "absl/status/statusor.h"
#include "afield/value.h"
#include "io/devices/device_uri.h"

namespace afield {

// The URI's "axes", "body_axes" and "units", as keys of a stream's entry. Null if it has none.
absl::StatusOr<Value> FrameKeysOf(const DeviceUri& uri);

// Adds to the entry `name` the keys of `overrides`, and those of `defaults` that no entry which
// applies to the stream has. A rig that needs nothing stored stays as it is.
void StoreStreamEntry(std::string_view name, const Value& defaults, const Value& overrides,
                      Value& rig);

}  // namespace afield
