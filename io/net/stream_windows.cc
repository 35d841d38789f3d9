#include "io/net/stream_windows.h"

#include <algorithm>

#include "afield/text.h"
#include "io/net/wire_bytes.h"

namespace afield {
namespace {

constexpr size_t kSegmentBytes = kSegmentRoomBytes - kSegmentHeadBytes;
// At 5% loss, all four are lost about once in 160,000 segments.
constexpr int kEagerCopies = 4;
// Copies that leave together tend to be lost together.
constexpr Duration kLeastRepeatGap = Milliseconds(4);
constexpr Duration kLongestRepeatGap = Milliseconds(12);

}  // namespace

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

void SendWindow::Queue(SharedMessage message) {
  backlog_bytes_ += kMessageSizeBytes + message->size();
  queue_.push_back(std::move(message));
}

bool SendWindow::Acknowledge(uint64_t received, std::string_view received_beyond) {
  if (received > first_ + flight_.size()) return false;
  for (; first_ < received; ++first_) flight_.pop_front();
  const size_t bits = std::min(received_beyond.size() * 8, kWindowSegments);
  for (size_t bit = 0; bit < bits; ++bit) {
    const uint64_t number = received + bit;
    if ((WireBytes(received_beyond)[bit / 8] >> (bit % 8) & 1) == 0 || number < first_) continue;
    if (number - first_ >= flight_.size()) return false;
    flight_[number - first_].acknowledged = true;
  }
  return true;
}

void SendWindow::CutSegment() {
  std::string& bytes = flight_.emplace_back().bytes;
  while (!queue_.empty() && bytes.size() < kSegmentBytes) {
    const std::string_view message = *queue_.front();
    std::string size;
    AppendWireNumber(message.size(), kMessageSizeBytes, size);
    const std::string_view rest = cut_bytes_ < size.size()
                                      ? std::string_view(size).substr(cut_bytes_)
                                      : message.substr(cut_bytes_ - size.size());
    const std::string_view piece = rest.substr(0, kSegmentBytes - bytes.size());
    bytes += piece;
    cut_bytes_ += piece.size();
    if (cut_bytes_ < size.size() + message.size()) continue;
    queue_.pop_front();
    cut_bytes_ = 0;
  }
  backlog_bytes_ -= bytes.size();
}

void SendWindow::PickDue(Time now, std::optional<Duration> lost_after,
                         std::vector<StreamSegment>& picked) {
  size_t room = kSegmentRoomBytes;
  for (size_t i = 0; i < kWindowSegments; ++i) {
    if (i == flight_.size()) {
      if (queue_.empty()) return;
      CutSegment();
    }
    const Flight& flight = flight_[i];
    const bool seems_lost = lost_after && !flight.acknowledged && now - flight.sent >= *lost_after;
    if (flight.copies > 0 && !seems_lost) continue;
    if (flight.bytes.size() + kSegmentHeadBytes > room) return;
    room -= flight.bytes.size() + kSegmentHeadBytes;
    picked.push_back({first_ + i, flight.bytes});
  }
}

void SendWindow::PickRepeats(Time now, std::vector<StreamSegment>& picked) {
  size_t room = kSegmentRoomBytes;
  for (const StreamSegment& segment : picked) room -= segment.bytes.size() + kSegmentHeadBytes;
  for (size_t i = flight_.size(); i-- > 0;) {
    const Flight& flight = flight_[i];
    const auto is_this = [&](const StreamSegment& segment) { return segment.number == first_ + i; };
    if (flight.acknowledged || flight.copies == 0 || flight.copies >= kEagerCopies ||
        now - flight.sent < kLeastRepeatGap || flight.bytes.size() + kSegmentHeadBytes > room ||
        std::any_of(picked.begin(), picked.end(), is_this)) {
      continue;
    }
    room -= flight.bytes.size() + kSegmentHeadBytes;
    picked.push_back({first_ + i, flight.bytes});
  }
}

// Only the last segment counts, and only a small one: after it comes no traffic to ride with.
bool SendWindow::RepeatIsOverdue(Time now) const {
  if (flight_.empty()) return false;
  const Flight& last = flight_.back();
  return !last.acknowledged && last.copies > 0 && last.copies < kEagerCopies &&
         last.bytes.size() <= kSegmentBytes / 2 && now - last.sent >= kLongestRepeatGap;
}

void SendWindow::Sent(Time now, const std::vector<StreamSegment>& picked) {
  for (const StreamSegment& segment : picked) {
    Flight& flight = flight_[segment.number - first_];
    flight.copies = std::min(flight.copies + 1, kEagerCopies);
    flight.sent = now;
  }
}

}  // namespace afield
