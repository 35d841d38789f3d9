#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "io/devices/descriptor.h"
#include "io/net/access_key.h"

namespace afield {

// What lets a program that is started again come back as the same player, and nobody else do so.
//
// The file holds one secret. Programs that use it at once, for one port, each lock a number and
// make their ticket of both. A program that ends, however it ends, leaves its number to the next.
// The host does not count, since one server may be reached at several addresses.
struct ClaimedTicket {
  Secret ticket{};
  Descriptor lock{};
};

// Under $XDG_STATE_HOME or ~/.local/state. Empty if there is neither.
std::string DefaultTicketFile();
// Makes the file if it is missing or empty.
absl::StatusOr<ClaimedTicket> ClaimTicket(const std::string& path, uint16_t port);

}  // namespace afield
