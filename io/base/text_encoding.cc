#include "io/base/text_encoding.h"

#include <algorithm>
#include <utility>

namespace afield {
namespace {

uint32_t ByteAt(std::string_view text, size_t at) { return static_cast<unsigned char>(text[at]); }

// Our formats all begin with ASCII, which in UTF-16 has zeros at even or at odd offsets.
bool HasWideAscii(std::string_view head, size_t zero_offset) {
  const auto is_wide = [&](size_t pair) {
    return head[2 * pair + zero_offset] == 0 && head[2 * pair + 1 - zero_offset] != 0;
  };
  const size_t pairs = std::min<size_t>(head.size() / 2, 32);
  size_t wide = 0;
  for (size_t pair = 0; pair < pairs; ++pair) wide += is_wide(pair) ? 1U : 0U;
  return pairs >= 2 && is_wide(0) && is_wide(1) && 2 * wide > pairs;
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

std::string ToUtf8(std::string_view bytes) {
  Utf8Stream stream(bytes);
  const std::string_view text = stream.Convert(bytes);
  return std::string(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0));
}

size_t Utf8SequenceLength(std::string_view text) {
  if (text.empty()) return 0;
  const uint32_t lead = ByteAt(text, 0);
  if (lead < 0x80) return 1;
  if (lead < 0xc2 || lead > 0xf4) return 0;
  const size_t length = size_t{2} + (lead >= 0xe0 ? 1U : 0U) + (lead >= 0xf0 ? 1U : 0U);
  if (text.size() < length) return 0;
  uint32_t code = lead & (0x7fU >> length);
  for (size_t i = 1; i < length; ++i) {
    if ((ByteAt(text, i) & 0xc0) != 0x80) return 0;
    code = code << 6 | (ByteAt(text, i) & 0x3f);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xd800 && code <= 0xdfff;
  return overlong || surrogate || code > 0x10ffff ? 0 : length;
}

std::string Printable(std::string_view text) {
  constexpr std::string_view kHex = "0123456789abcdef";
  std::string out;
  while (!text.empty()) {
    const std::string_view character = text.substr(0, Utf8SequenceLength(text));
    const uint32_t lead = ByteAt(text, 0);
    const bool control = (lead < 0x20 && lead != '\n' && lead != '\t') || lead == 0x7f ||
                         (character.size() == 2 && lead == 0xc2 && ByteAt(text, 1) < 0xa0);
    if (character.empty() || control || character == "\xef\xbf\xbe" ||
        character == "\xef\xbf\xbf") {
      out += {'\\', 'x', kHex[lead / 16], kHex[lead % 16]};
      text.remove_prefix(1);
    } else {
      out += character;
      text.remove_prefix(character.size());
    }
  }
  return out;
}

}  // namespace afield
