#include "io/trace/mcap/file_window.h"

#include <algorithm>

#include "io/trace/mcap/mcap_bytes.h"

namespace afield {

std::string_view FileWindow::At(uint64_t offset, uint64_t count) {
  constexpr uint64_t kLeastRead = 16 << 10;
  if (offset >= file_size()) return {};
  const uint64_t left = file_size() - offset;
  count = std::min(count, left);
  if (offset < offset_ || offset + count > offset_ + bytes_.size()) {
    offset_ = offset;
    bytes_.resize(std::min(std::max(count, kLeastRead), left));
    bytes_.resize(file_->Read(offset, bytes_).value_or(0));
  }
  return std::string_view(bytes_).substr(offset - offset_, count);
}

uint32_t FileWindow::CrcOf(uint64_t begin, uint64_t end) {
  constexpr uint64_t kPiece = 128 << 10;
  uint32_t crc = 0;
  for (uint64_t offset = begin; offset < end; offset += kPiece) {
    crc = Crc32(At(offset, std::min(kPiece, end - offset)), crc);
  }
  return crc;
}

}  // namespace afield
