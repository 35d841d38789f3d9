// What the drivers of serial devices share.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "io/devices/descriptor.h"
#include "io/devices/device_uri.h"

namespace afield {

enum class PortAccess : uint8_t { kRead, kWrite, kReadWrite };

// Raw 8N1 with no flow control, which never blocks. A FIFO will do in its place. A port that is
// read is locked, since two readers would each get half of the bytes. An error gives the cause and
// the remedy.
absl::StatusOr<Descriptor> OpenSerialPort(const std::string& path, int baud, PortAccess access);

// The URI's "baud", if it is a rate that serial ports have.
absl::StatusOr<int> BaudOf(const DeviceUri& uri, int fallback);

// Why a device's file would not open, with the remedy: "permission is denied. Join the group...".
absl::Status WhyNotOpened(const std::string& path, int error_number);

}  // namespace afield
