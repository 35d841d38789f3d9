// The Transport of real matches, over UDP. Tests and simulations use sim/network instead.
#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/net/access_key.h"
#include "io/net/server_address.h"
#include "io/net/transport.h"

namespace afield {

// Datagrams over ENet, which tells peers apart and checks that each can be reached at its address.
// Its reliable channels are not used: their acknowledgements could not be authenticated, and each
// loss would hold up the ticks behind it for a round trip.
class EnetTransport : public Transport {
 public:
  // Both refuse an address beyond loopback unless there is a key. Port 0 serves on any free one.
  static absl::StatusOr<std::unique_ptr<EnetTransport>> Serve(const ServerAddress& address,
                                                              const AccessKey& key);
  // It connects in the background, and again whenever the server stops answering.
  static absl::StatusOr<std::unique_ptr<EnetTransport>> Dial(const ServerAddress& address,
                                                             const AccessKey& key);

  // The server's.
  virtual ServerAddress address() const = 0;
};

// Whether a UDP datagram holds only what an EnetTransport sends: ENet's control commands and
// unsequenced packets. ENet acts on the rest before anything is authenticated. It keeps reliable
// packets that come out of order, and 1.3.17 sets aside up to 128 KB for each one in fragments.
bool IsPlainEnetDatagram(std::string_view datagram);

}  // namespace afield
