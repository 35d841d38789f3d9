#include "io/formats/utf8_stream.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

// Whether the head begins as ASCII would in UTF-16, with zeros at even or at odd offsets.
bool HasWideAscii(std::string_view head, size_t zero_offset) {
  const size_t pairs = std::min<size_t>(head.size() / 2, 16);
  for (size_t i = 0; i < pairs; ++i) {
    if (head[2 * i + zero_offset] != 0 || head[2 * i + 1 - zero_offset] == 0) return false;
  }
  return pairs >= 4;
}

}  // namespace

Utf8Stream::Utf8Stream(std::string_view head) {
  using namespace std::string_view_literals;  // NOLINT(google-build-using-namespace)
  if (head.starts_with("\xFF\xFE\0\0"sv) || head.starts_with("\0\0\xFE\xFF"sv)) {
    unit_size_ = 4;
    big_endian_ = head.front() == 0;
  } else if (head.starts_with("\xFF\xFE") || HasWideAscii(head, 1)) {
    unit_size_ = 2;
  } else if (head.starts_with("\xFE\xFF") || HasWideAscii(head, 0)) {
    unit_size_ = 2;
    big_endian_ = true;
  }
}

std::string_view Utf8Stream::Convert(std::string_view bytes) {
  if (unit_size_ == 1) return bytes;
  converted_.clear();
  for (const char c : bytes) {
    const uint32_t byte = static_cast<unsigned char>(c);
    unit_ = big_endian_ ? unit_ << 8 | byte : unit_ | byte << (8 * unit_bytes_);
    if (++unit_bytes_ == unit_size_) {
      unit_bytes_ = 0;
      AppendUnit(std::exchange(unit_, 0));
    }
  }
  return converted_;
}

void Utf8Stream::AppendUnit(uint32_t unit) {
  const uint32_t high = std::exchange(high_surrogate_, 0);
  if (unit >= 0xD800 && unit < 0xDC00) {
    high_surrogate_ = unit;
    return;
  }
  uint32_t code = unit > 0x10FFFF ? 0xFFFD : unit;
  if (unit >= 0xDC00 && unit < 0xE000) {
    code = high == 0 ? 0xFFFD : 0x10000 + ((high - 0xD800) << 10) + (unit - 0xDC00);
  }
  if (code < 0x80) {
    converted_ += static_cast<char>(code);
    return;
  }
  const int more = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  converted_ += static_cast<char>(0xFF80U >> more | code >> (6 * more));
  for (int i = more - 1; i >= 0; --i) {
    converted_ += static_cast<char>(0x80 | (code >> (6 * i) & 0x3F));
  }
}

}  // namespace afield
