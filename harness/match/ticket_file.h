#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "io/devices/descriptor.h"
#include "io/net/access_key.h"
#include "io/net/server_address.h"

namespace afield {

// What lets a program that is started again come back as the same player, and nobody else do so.
//
// The file holds one secret. Programs that use it at once, for one server, each lock a number and
// make their ticket of both. A program that ends, however it ends, leaves its number to the next.
struct ClaimedTicket {
  Secret ticket{};
  Descriptor lock{};
};

// Under $XDG_STATE_HOME or ~/.local/state. Empty if there is neither.
std::string DefaultTicketFile();
// Makes the file if it is missing or empty.
absl::StatusOr<ClaimedTicket> ClaimTicket(const std::string& path, const ServerAddress& server);

}  // namespace afield
