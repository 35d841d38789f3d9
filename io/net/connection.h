// The layer between a Transport's datagrams and the messages of MatchServer and MatchClient.
// io/net/README.md describes the protocol.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/net/match_terms.h"
#include "io/net/packet_seal.h"
#include "io/net/stream_windows.h"
#include "io/net/token_bucket.h"
#include "io/net/transport.h"

namespace afield {

struct ConnectionLimits {
  size_t max_message_bytes = 0;  // Of those received.
  // Datagrams a second. Those received beyond the rate are dropped, and so come again later.
  double receive_rate = 0;
  double send_rate = 0;
};

// Of the server's end and of a client's. A client sends more slowly than the server will take.
inline constexpr ConnectionLimits kServerLimits{256 << 10, 1000, 4000};
inline constexpr ConnectionLimits kClientLimits{256 << 20, 20'000, 700};

// A sealed, reliable, ordered stream of messages in each direction, made of datagrams.
class Connection {
 public:
  // The transport must outlive it. Its caller flushes the transport.
  Connection(Transport& transport, PeerId peer, const PacketSeal& seal, Time now,
             const ConnectionLimits& limits);

  SessionId session() const { return seal_.session(); }
  PeerId peer() const { return peer_; }
  // Since a datagram was last taken, or since the handshake.
  Duration SilenceAt(Time now) const { return now - heard_at_; }
  const LinkTraffic& traffic() const { return traffic_; }

  // Null for a datagram that is ignored. The packet's side message and farewell are the caller's,
  // until the next call. An error means that the peer, who has the key, broke the protocol.
  absl::StatusOr<const WirePacket*> Take(const Datagram& datagram, Time now);
  absl::StatusOr<bool> NextMessage(std::string& message) { return incoming_.NextMessage(message); }

  void Queue(SharedMessage message) { outgoing_.Queue(std::move(message)); }
  void Queue(std::string_view message) { Queue(std::make_shared<const std::string>(message)); }
  size_t backlog_bytes() const { return outgoing_.backlog_bytes(); }
  bool delivered() const { return outgoing_.delivered(); }

  // Sends whatever is due: segments, acknowledgements, or a sign of life.
  void Transmit(Time now);
  // Each sends one datagram at once.
  void SendSide(std::string_view bytes, Time now);
  void SendFarewell(std::string_view reason, Time now);

 private:
  void Send(Time now);
  void TimeRoundTrip(Duration measured);

  Transport& transport_;
  PeerId peer_;
  PacketSeal seal_;
  PacketCodec codec_;
  SendWindow outgoing_;
  ReceiveWindow incoming_;
  TokenBucket receive_allowance_;
  TokenBucket send_allowance_;
  LinkTraffic traffic_;

  Time heard_at_;
  std::optional<Time> sent_at_;
  std::optional<Time> owed_since_;       // An acknowledgement.
  std::optional<Duration> echo_offset_;  // From this clock to the echo.
  std::optional<Duration> round_trip_spread_;

  WirePacket packet_;  // The one being made.
  std::string bytes_;
};

}  // namespace afield
