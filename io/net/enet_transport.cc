#include "io/net/enet_transport.h"

#include <arpa/inet.h>
#include <enet/enet.h>
#include <poll.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <map>
#include <utility>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/clock.h"
#include "io/net/match_terms.h"
#include "io/net/wire_bytes.h"

namespace afield {
namespace {

constexpr size_t kEnetPeers = 256;
// So that one machine cannot take every place. A whole match may still come from one.
constexpr size_t kEnetPeersPerAddress = 128;
constexpr size_t kEnetWaitingBytes = 256 << 10;
constexpr int kEnetSocketBytes = 4 << 20;
// Of datagrams that lead nowhere. The rest wait, so that a flood cannot hold up a tick.
constexpr uint32_t kMaxStraysAtOnce = 1024;
// ENet would back off for far longer between its attempts.
constexpr Duration kRedialAfter = Milliseconds(700);
constexpr Duration kSweepGap = Milliseconds(500);
// Between these, a client finds a dead ENet connection before it gives up on the match's.
constexpr Duration kClientForgetsAfter = Seconds(2);
constexpr Duration kServerForgetsAfter = kLongestSilence + Seconds(1);

ServerAddress AddressOf(const ENetAddress& address) { return {ntohl(address.host), address.port}; }
ENetAddress AddressOf(const ServerAddress& address) { return {htonl(address.ip), address.port}; }

int DiscardUnlessPlain(ENetHost* host, ENetEvent* /*event*/) {
  return IsPlainEnetDatagram(WireText({host->receivedData, host->receivedDataLength})) ? 0 : 1;
}

class EnetHostTransport final : public EnetTransport {
 public:
  EnetHostTransport(ENetHost* host, const ServerAddress& address, bool serving)
      : host_(host), address_(address), serving_(serving) {
    host->intercept = DiscardUnlessPlain;
    host->maximumPacketSize = kMaxDatagramBytes;
    host->maximumWaitingData = kEnetWaitingBytes;
    host->duplicatePeers = kEnetPeersPerAddress;
    enet_socket_set_option(host->socket, ENET_SOCKOPT_RCVBUF, kEnetSocketBytes);
    enet_socket_set_option(host->socket, ENET_SOCKOPT_SNDBUF, kEnetSocketBytes);
  }
  // It does not disconnect, since the peer's ENet would then discard a farewell that is still
  // unread.
  ~EnetHostTransport() override { enet_host_destroy(host_); }

  ServerAddress address() const override { return address_; }

  void Send(PeerId to, std::string_view bytes) override {
    const auto link = links_.find(to);
    if (link == links_.end()) {
      if (!serving_) early_ = bytes;
      return;
    }
    // ENet drops unreliable packets when it senses congestion, which jitter alone sets off.
    link->second.peer->packetThrottle = ENET_PEER_PACKET_THROTTLE_SCALE;
    ENetPacket* packet =
        enet_packet_create(bytes.data(), bytes.size(), ENET_PACKET_FLAG_UNSEQUENCED);
    if (packet != nullptr && enet_peer_send(link->second.peer, 0, packet) != 0) {
      enet_packet_destroy(packet);
    }
    unflushed_ = true;
  }

  void Flush() override {
    if (std::exchange(unflushed_, false)) enet_host_flush(host_);
  }

  bool Receive(Datagram& datagram) override {
    ENetEvent event;
    while (strays_ < kMaxStraysAtOnce) {
      host_->totalReceivedPackets = 0;
      if (enet_host_service(host_, &event, 0) <= 0) {
        // ENet also stops at a datagram that is empty or too long, with others still behind it.
        if (!IsReadableWithin({})) break;
        strays_ += std::max<uint32_t>(host_->totalReceivedPackets, 1);
        continue;
      }
      if (event.type == ENET_EVENT_TYPE_CONNECT) Welcome(event.peer);
      if (event.type == ENET_EVENT_TYPE_DISCONNECT) Forget(event.peer);
      if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
      const auto id = ids_.find(event.peer);
      const bool wanted = id != ids_.end() && event.packet->dataLength > 0;
      if (wanted) {
        datagram.peer = id->second;
        datagram.bytes = WireText({event.packet->data, event.packet->dataLength});
      }
      enet_packet_destroy(event.packet);
      if (wanted) return true;
      ++strays_;
    }
    strays_ = 0;
    Tend();
    return false;
  }

  void Wait(Duration longest) override {
    if (longest > Duration{} && enet_list_empty(&host_->dispatchQueue)) IsReadableWithin(longest);
  }

  void Vouch(PeerId peer) override {
    if (const auto link = links_.find(peer); link != links_.end()) link->second.vouched = now_;
  }

  std::string NameOf(PeerId peer) const override {
    const auto link = links_.find(peer);
    return link == links_.end() ? "a closed address"
                                : AddressOf(link->second.peer->address).ToString();
  }

 private:
  struct Link {
    ENetPeer* peer = nullptr;
    Time vouched{};
  };

  bool IsReadableWithin(Duration longest) const {
    pollfd socket{.fd = host_->socket, .events = POLLIN};
    const timespec timeout{longest.ns / kNanosecondsPerSecond, longest.ns % kNanosecondsPerSecond};
    return ppoll(&socket, 1, &timeout, nullptr) > 0;
  }

  void Welcome(ENetPeer* peer) {
    Forget(peer);
    if (!serving_ && peer != dialled_) return enet_peer_reset(peer);
    const PeerId id = serving_ ? ++last_id_ : kServerPeer;
    links_[id] = {peer, clock_.Now()};
    ids_[peer] = id;
    if (!early_.empty()) Send(id, std::exchange(early_, ""));
  }

  void Forget(ENetPeer* peer) {
    const auto id = ids_.find(peer);
    if (id == ids_.end()) return;
    links_.erase(id->second);
    ids_.erase(id);
  }

  void Tend() {
    now_ = clock_.Now();
    if (now_ - swept_ >= kSweepGap) {
      // After a stall of this process, those who are still there have yet to be vouched for.
      if (now_ - swept_ < kSweepGap + kSweepGap) Sweep();
      swept_ = now_;
    }
    if (serving_ || !links_.empty() || now_ - dialled_at_ < kRedialAfter) return;
    if (dialled_ != nullptr) enet_peer_reset(dialled_);
    const ENetAddress server = AddressOf(address_);
    dialled_ = enet_host_connect(host_, &server, 1, 0);
    dialled_at_ = now_;
    enet_host_flush(host_);
  }

  void Sweep() {
    const Duration limit = serving_ ? kServerForgetsAfter : kClientForgetsAfter;
    for (auto link = links_.begin(); link != links_.end();) {
      const Link tended = (link++)->second;
      if (now_ - tended.vouched <= limit) continue;
      Forget(tended.peer);
      enet_peer_disconnect_now(tended.peer, 0);
    }
  }

  ENetHost* host_;
  ServerAddress address_;
  bool serving_;
  SystemClock clock_;
  Time now_ = clock_.Now();
  Time swept_ = now_;
  std::map<PeerId, Link> links_;
  std::map<ENetPeer*, PeerId> ids_;
  PeerId last_id_ = 0;
  uint32_t strays_ = 0;  // Since Receive last had nothing.
  bool unflushed_ = false;
  ENetPeer* dialled_ = nullptr;
  Time dialled_at_ = now_ - kRedialAfter;
  std::string early_;  // A client's last datagram from before it was connected.
};

absl::Status CheckAccess(const ServerAddress& address, const AccessKey& key) {
  if (address.is_loopback() || key.present()) return absl::OkStatus();
  return BadInput(address.ToString(),
                  ": any address but loopback needs a key. Give every machine the same one, in "
                  "$AFIELD_KEY or with --key-file.");
}

// Without its data. Zero for a command that is never sent.
size_t EnetCommandBytes(int command) {
  switch (command) {
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
      return sizeof(ENetProtocolAcknowledge);
    case ENET_PROTOCOL_COMMAND_CONNECT:
      return sizeof(ENetProtocolConnect);
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
      return sizeof(ENetProtocolVerifyConnect);
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
      return sizeof(ENetProtocolDisconnect);
    case ENET_PROTOCOL_COMMAND_PING:
      return sizeof(ENetProtocolPing);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
      return sizeof(ENetProtocolSendUnsequenced);
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
      return sizeof(ENetProtocolBandwidthLimit);
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE:
      return sizeof(ENetProtocolThrottleConfigure);
    default:
      return 0;
  }
}

size_t EnetShortAt(std::string_view datagram, size_t at) {
  return size_t{WireBytes(datagram)[at]} << 8 | WireBytes(datagram)[at + 1];
}

}  // namespace

absl::StatusOr<std::unique_ptr<EnetTransport>> EnetTransport::Serve(const ServerAddress& address,
                                                                    const AccessKey& key) {
  AFIELD_RETURN_IF_ERROR(CheckAccess(address, key));
  const ENetAddress wanted = AddressOf(address);
  ENetHost* host =
      enet_initialize() == 0 ? enet_host_create(&wanted, kEnetPeers, 1, 0, 0) : nullptr;
  if (host == nullptr) {
    const int error = errno;
    return BadInput("cannot serve on ", address.ToString(), ": ", std::strerror(error),
                    error == EADDRNOTAVAIL ? ". Give one of this machine's addresses, or 0.0.0.0."
                                           : ". Choose another port.");
  }
  return std::make_unique<EnetHostTransport>(host, AddressOf(host->address), true);
}

absl::StatusOr<std::unique_ptr<EnetTransport>> EnetTransport::Dial(const ServerAddress& address,
                                                                   const AccessKey& key) {
  if (address.port == 0 || address.ip == INADDR_ANY) {
    return BadInput(address.ToString(), " is no one place. Give the server's address and port.");
  }
  AFIELD_RETURN_IF_ERROR(CheckAccess(address, key));
  // A match on this machine opens no port to any other.
  const ENetAddress own =
      AddressOf(ServerAddress{address.is_loopback() ? INADDR_LOOPBACK : INADDR_ANY});
  ENetHost* host = enet_initialize() == 0 ? enet_host_create(&own, 1, 1, 0, 0) : nullptr;
  if (host == nullptr) {
    return absl::UnavailableError(Cat("cannot open a UDP socket: ", std::strerror(errno), "."));
  }
  return std::make_unique<EnetHostTransport>(host, address, false);
}

bool IsPlainEnetDatagram(std::string_view datagram) {
  if (datagram.size() < sizeof(ENetProtocolHeader)) return false;
  const size_t flags = EnetShortAt(datagram, 0);
  if ((flags & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) return false;
  const bool timed = (flags & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  size_t at = timed ? sizeof(ENetProtocolHeader) : offsetof(ENetProtocolHeader, sentTime);
  for (int i = 0; i < ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS && at < datagram.size(); ++i) {
    const int command = WireBytes(datagram)[at] & ENET_PROTOCOL_COMMAND_MASK;
    const size_t bytes = EnetCommandBytes(command);
    if (bytes == 0 || bytes > datagram.size() - at) return false;
    if (command == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
      at += EnetShortAt(datagram, at + offsetof(ENetProtocolSendUnsequenced, dataLength));
    }
    at += bytes;
  }
  return at == datagram.size();
}

}  // namespace afield
