// Sockets for drivers. None of these blocks except in the link's Wait, so the run can always end.
// Errors give the cause and the remedy.
#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "io/devices/descriptor.h"
#include "io/devices/device_driver.h"

namespace afield {

struct HostAndPort {
  // Of a URI that the table of schemes has completed.
  static HostAndPort Of(const DeviceUri& uri) { return {uri.host, uri.port.value_or(0)}; }
  std::string ToString() const;
  bool is_loopback() const;

  std::string host;
  uint16_t port = 0;
};

// `server` says what should be there: "gpsd". A peer that vanishes is noticed within seconds.
absl::StatusOr<Descriptor> ConnectTcp(const HostAndPort& where, std::string_view server,
                                      DeviceLink& link);
absl::StatusOr<Descriptor> ListenTcp(const HostAndPort& where, DeviceLink& link);
// Not open if no client is waiting.
Descriptor AcceptClient(const Descriptor& listener);
absl::StatusOr<Descriptor> ListenUdp(const HostAndPort& where, DeviceLink& link);

// How many datagrams the kernel has thrown away because they were not read in time.
uint32_t DatagramsDropped(const Descriptor& socket);

}  // namespace afield
