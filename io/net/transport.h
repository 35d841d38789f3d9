// The bottom of the network stack: real UDP in enet_transport.h, or a simulation in sim/network.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "afield/time.h"

namespace afield {

// A transport's name for another machine. A client's transport knows only kServerPeer.
using PeerId = uint32_t;
inline constexpr PeerId kServerPeer = 0;

// With the headers of IP, UDP and ENet, this passes any tunnel without being split.
inline constexpr size_t kMaxDatagramBytes = 1200;

struct Datagram {
  PeerId peer = 0;
  std::string bytes{};
};

// Carries datagrams, and promises nothing: any may be lost, late, repeated, reordered or forged.
// All that mends this lies above it, and so runs unchanged over a simulated network. Only Wait
// blocks.
class Transport {
 public:
  Transport() = default;
  Transport(const Transport&) = delete;
  Transport& operator=(const Transport&) = delete;
  virtual ~Transport() = default;

  // At most kMaxDatagramBytes. It may be held until Flush.
  virtual void Send(PeerId to, std::string_view bytes) = 0;
  virtual void Flush() {}
  // False if nothing has come.
  virtual bool Receive(Datagram& datagram) = 0;
  // Returns once something may have come, or after `longest`.
  virtual void Wait(Duration /*longest*/) {}

  // The peer has just shown that it holds the key. One that does not may be forgotten.
  virtual void Vouch(PeerId /*peer*/) {}
  // For messages: "192.0.2.7:51234".
  virtual std::string NameOf(PeerId peer) const { return "peer " + std::to_string(peer); }
};

}  // namespace afield
