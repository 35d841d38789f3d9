// The HOST:PORT that a user types to join a match.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace afield {

// Where a match is served. ENet speaks only IPv4.
struct ServerAddress {
  uint32_t ip = 0;  // 127.0.0.1 is 0x7f000001.
  uint16_t port = 0;

  // From "HOST:PORT", or from ":PORT" or "PORT" for loopback. It looks up a host's name, which
  // may take a while.
  static absl::StatusOr<ServerAddress> Resolve(std::string_view text);

  bool is_loopback() const { return ip >> 24 == 127; }
  std::string ToString() const;
  friend bool operator==(const ServerAddress&, const ServerAddress&) = default;
};

}  // namespace afield
