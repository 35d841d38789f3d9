#include "io/net/connection.h"

#include <algorithm>
#include <cassert>
#include <cstdlib>

#include "afield/text.h"
#include "afield/utf8.h"

namespace afield {
namespace {

constexpr Duration kAcknowledgeWithin = Milliseconds(12);
constexpr Duration kSignOfLife = Milliseconds(100);
// Beyond the round trip: for the delay of an acknowledgement, and a peer's wait for its frame.
constexpr Duration kLossMargin = Milliseconds(30);
constexpr Duration kLostBeforeAnyRoundTrip = Milliseconds(250);
// A peer that is silent for this long is sent nothing again until it speaks.
constexpr Duration kDeafAfter = Milliseconds(500);
// A socket's usual buffer holds about 90 full datagrams.
constexpr double kSendBurst = 48;

}  // namespace

Connection::Connection(Transport& transport, PeerId peer, const PacketSeal& seal, Time now,
                       const ConnectionLimits& limits)
    : transport_(transport),
      peer_(peer),
      seal_(seal),
      incoming_(limits.max_message_bytes),
      receive_allowance_(limits.receive_rate, limits.receive_rate / 2),
      send_allowance_(limits.send_rate, kSendBurst),
      heard_at_(now) {}

absl::StatusOr<const WirePacket*> Connection::Take(const Datagram& datagram, Time now) {
  if (!seal_.Open(datagram.bytes, bytes_) || !receive_allowance_.Take(now)) return nullptr;
  const WirePacket* packet = codec_.Decode(bytes_);
  if (packet == nullptr || !outgoing_.Acknowledge(packet->received, packet->received_beyond) ||
      packet->side.value_or("").size() > kMaxSideMessageBytes) {
    return BadInput("a packet is malformed");
  }
  peer_ = datagram.peer;
  transport_.Vouch(peer_);
  heard_at_ = now;
  ++traffic_.datagrams_received;
  traffic_.bytes_received += std::ssize(datagram.bytes);
  echo_offset_ = packet->sent - now;
  if (packet->echo) TimeRoundTrip(std::clamp(now - *packet->echo, Duration{}, kLongestSilence));
  for (const StreamSegment& segment : packet->segments) incoming_.Take(segment);
  if (!packet->segments.empty() && !owed_since_) owed_since_ = now;
  return packet;
}

// With the weights of RFC 6298.
void Connection::TimeRoundTrip(Duration measured) {
  Duration& mean = traffic_.round_trip;
  if (!round_trip_spread_) {
    mean = measured;
    round_trip_spread_ = Duration{measured.ns / 4};
  }
  round_trip_spread_->ns += (std::abs(measured.ns - mean.ns) - round_trip_spread_->ns) / 4;
  mean.ns += (measured.ns - mean.ns) / 8;
}

void Connection::Transmit(Time now) {
  std::optional<Duration> lost_after = kLostBeforeAnyRoundTrip;
  if (round_trip_spread_) {
    lost_after = traffic_.round_trip + Duration{3 * round_trip_spread_->ns} + kLossMargin;
  }
  if (SilenceAt(now) > kDeafAfter) lost_after.reset();

  for (bool first = true;; first = false) {
    packet_.segments.clear();
    outgoing_.PickDue(now, lost_after, packet_.segments);
    const bool due = !packet_.segments.empty() || outgoing_.RepeatIsOverdue(now) || !sent_at_ ||
                     now - *sent_at_ >= kSignOfLife ||
                     (owed_since_ && now - *owed_since_ >= kAcknowledgeWithin);
    if (!due || !send_allowance_.Take(now)) break;
    // Repeats never take a second datagram's worth, so they cost a busy match nothing.
    if (first) outgoing_.PickRepeats(now, packet_.segments);
    Send(now);
    outgoing_.Sent(now, packet_.segments);
    if (packet_.segments.empty()) break;
  }
  packet_.segments.clear();
}

void Connection::SendSide(std::string_view bytes, Time now) {
  assert(bytes.size() <= kMaxSideMessageBytes);
  packet_.side = bytes;
  Send(now);
  packet_.side.reset();
}

void Connection::SendFarewell(std::string_view reason, Time now) {
  packet_.farewell = ClipUtf8(reason, kMaxSideMessageBytes);
  Send(now);
  packet_.farewell.reset();
}

void Connection::Send(Time now) {
  const std::string beyond = incoming_.ReceivedBeyond();
  packet_.sent = now;
  if (echo_offset_) packet_.echo = now + *echo_offset_;
  packet_.received = incoming_.received();
  packet_.received_beyond = beyond;
  seal_.Seal(codec_.Encode(packet_), bytes_);
  packet_.received_beyond = {};
  assert(bytes_.size() <= kMaxDatagramBytes);
  transport_.Send(peer_, bytes_);
  ++traffic_.datagrams_sent;
  traffic_.bytes_sent += std::ssize(bytes_);
  sent_at_ = now;
  owed_since_.reset();
}

}  // namespace afield
