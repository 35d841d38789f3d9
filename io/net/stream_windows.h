// The two halves of a Connection's reliable stream: cutting messages into segments until they are
// acknowledged, and putting segments back together.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/net/packet_codec.h"

namespace afield {

// Each message in a stream is led by its size.
inline constexpr size_t kMessageSizeBytes = 4;

// Puts segments back in order, and gives each message once.
class ReceiveWindow {
 public:
  explicit ReceiveWindow(size_t max_message_bytes) : max_message_bytes_(max_message_bytes) {}

  // One that it has had, or that lies beyond the window, is passed over.
  void Take(const StreamSegment& segment);
  // False if no whole message is waiting. Fails as soon as the next is known to be too large.
  absl::StatusOr<bool> NextMessage(std::string& message);

  // As WirePacket has them.
  uint64_t received() const { return received_; }
  std::string ReceivedBeyond() const;

 private:
  size_t max_message_bytes_;
  uint64_t received_ = 0;
  std::deque<std::string> early_;  // From the number received_ on. A missing one is empty.
  std::string stream_;
  size_t read_ = 0;
};

// One copy serves every client that it is sent to.
using SharedMessage = std::shared_ptr<const std::string>;

// Cuts a stream of messages into segments, and keeps each until it is acknowledged.
//
// Waiting for a loss to show takes a round trip, and holds up all that follows. So the room that a
// packet has to spare repeats the latest segments, and most losses cost one packet's interval.
class SendWindow {
 public:
  void Queue(SharedMessage message);
  // False if it acknowledges what was never sent.
  bool Acknowledge(uint64_t received, std::string_view received_beyond);

  // Those for one packet that have never been sent or, given `lost_after`, seem lost.
  void PickDue(Time now, std::optional<Duration> lost_after, std::vector<StreamSegment>& picked);
  // Fills the rest of the packet.
  void PickRepeats(Time now, std::vector<StreamSegment>& picked);
  // A repeat has waited too long for a packet to ride in.
  bool RepeatIsOverdue(Time now) const;
  // The picked segments have left.
  void Sent(Time now, const std::vector<StreamSegment>& picked);

  // Queued, and not yet cut.
  size_t backlog_bytes() const { return backlog_bytes_; }
  bool delivered() const { return queue_.empty() && flight_.empty(); }

 private:
  struct Flight {
    std::string bytes{};
    int copies = 0;
    Time sent{};
    bool acknowledged = false;
  };

  void CutSegment();

  std::deque<SharedMessage> queue_;
  size_t cut_bytes_ = 0;  // Of the first in the queue, its size included.
  size_t backlog_bytes_ = 0;
  std::deque<Flight> flight_;
  uint64_t first_ = 0;  // The number of the first in flight.
};

}  // namespace afield
