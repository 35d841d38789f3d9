// The encryption of a Connection, with the keys that the handshake agreed.
#pragma once

#include <bitset>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "io/net/access_key.h"

namespace afield {

// Names a connection in the clear, so that it survives a change of address.
using SessionId = uint64_t;

// Encrypts and authenticates one connection's datagrams with ChaCha20-Poly1305, and opens none
// twice.
class PacketSeal {
 public:
  // The kind, the session, the counter and the tag.
  static constexpr size_t kOverheadBytes = 1 + 8 + 8 + 16;

  PacketSeal(SessionId session, const Secret& receiving, const Secret& sending)
      : session_(session), receiving_(receiving), sending_(sending) {}

  // Missing unless it has the form of a sealed datagram.
  static std::optional<SessionId> SessionOf(std::string_view datagram);
  SessionId session() const { return session_; }

  void Seal(std::string_view plain, std::string& datagram);
  // False for one that is forged, damaged, repeated or too old to tell.
  bool Open(std::string_view datagram, std::string& plain);

 private:
  SessionId session_;
  Secret receiving_;
  Secret sending_;
  uint64_t sealed_ = 0;
  uint64_t newest_ = 0;
  std::bitset<1024> opened_;  // Bit n is for the counter newest_ - n.
};

}  // namespace afield
