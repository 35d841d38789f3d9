// Two datagrams begin a connection. Each holds a fresh X25519 public key and a keyed hash of the
// exchange so far, and the connection's keys are derived from both that exchange and the access
// key.
//
//   hello      kind, version, client's public key (32), hash (32)
//   challenge  kind, session (8), server's public key (32), match (8), hash (32)
//   rebuff     kind, session (8), server's version, whether the server has a key
//
// The session is the start of the client's public key. Those 10 bytes of a hello, and the rebuff,
// are the same in every version.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/net/packet_seal.h"

namespace afield {

inline constexpr uint8_t kProtocolVersion = 1;

struct HandshakeResult {
  PacketSeal seal;
  uint64_t match = 0;  // Random, and new each time that a server starts.
};

class ClientHandshake {
 public:
  explicit ClientHandshake(const AccessKey& key);

  // To be sent until it is answered.
  const std::string& hello() const { return hello_; }
  // Missing for a datagram that is no answer to it, and an error for a rebuff.
  absl::StatusOr<std::optional<HandshakeResult>> Take(std::string_view datagram) const;

 private:
  AccessKey key_;
  Secret public_key_{};
  Secret secret_key_{};
  std::string hello_;
};

// Missing unless it has the form of a hello.
std::optional<SessionId> SessionOfHello(std::string_view datagram);

struct HelloAnswer {
  std::string reply;
  // The hello may be a recording. Only a datagram that this opens shows that its sender has the
  // key.
  absl::StatusOr<PacketSeal> seal;
};

// For a datagram that has the form of a hello.
HelloAnswer AnswerHello(const AccessKey& key, uint64_t match, std::string_view hello);

}  // namespace afield
