#include "io/net/receive_window.h"

#include "afield/text.h"
#include "io/net/wire_bytes.h"

namespace afield {

void ReceiveWindow::Take(const StreamSegment& segment) {
  if (segment.number < received_ || segment.number - received_ >= kWindowSegments) return;
  const size_t place = segment.number - received_;
  if (early_.size() <= place) early_.resize(place + 1);
  early_[place] = segment.bytes;
  for (; !early_.empty() && !early_.front().empty(); ++received_) {
    stream_ += early_.front();
    early_.pop_front();
  }
}

absl::StatusOr<bool> ReceiveWindow::NextMessage(std::string& message) {
  const std::string_view unread = std::string_view(stream_).substr(read_);
  if (unread.size() >= kMessageSizeBytes) {
    const uint64_t size = WireNumber(unread.substr(0, kMessageSizeBytes));
    if (size > max_message_bytes_) {
      return BadInput("a message of ", size, " bytes is over the limit of ", max_message_bytes_);
    }
    if (unread.size() - kMessageSizeBytes >= size) {
      message = unread.substr(kMessageSizeBytes, size);
      read_ += kMessageSizeBytes + size;
      return true;
    }
  }
  stream_.erase(0, read_);
  read_ = 0;
  return false;
}

std::string ReceiveWindow::ReceivedBeyond() const {
  std::string bits((early_.size() + 7) / 8, '\0');
  for (size_t i = 0; i < early_.size(); ++i) {
    if (!early_[i].empty()) bits[i / 8] = static_cast<char>(bits[i / 8] | 1 << (i % 8));
  }
  return bits;
}

}  // namespace afield
