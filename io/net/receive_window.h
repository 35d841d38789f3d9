#pragma once

#include <deque>
#include <string>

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

}  // namespace afield
