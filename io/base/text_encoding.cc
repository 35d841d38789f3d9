#include "io/base/text_encoding.h"

#include <cstdint>

namespace afield {
namespace {

uint32_t ByteAt(std::string_view text, size_t at) { return static_cast<unsigned char>(text[at]); }

void AppendCodePoint(uint32_t code, std::string& out) {
  if (code < 0x80) {
    out += static_cast<char>(code);
    return;
  }
  const int tail = 1 + (code >= 0x800 ? 1 : 0) + (code >= 0x10000 ? 1 : 0);
  out += static_cast<char>((0xff80U >> tail) | (code >> (6 * tail)));
  for (int i = tail - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
}

std::string FromUtf16(std::string_view bytes, bool big_endian) {
  const auto unit_at = [&](size_t at) {
    return ByteAt(bytes, at + (big_endian ? 1 : 0)) | ByteAt(bytes, at + (big_endian ? 0 : 1)) << 8;
  };
  std::string out;
  for (size_t at = 0; at + 1 < bytes.size(); at += 2) {
    uint32_t code = unit_at(at);
    if ((code & 0xfc00) == 0xd800 && at + 3 < bytes.size() &&
        (unit_at(at + 2) & 0xfc00) == 0xdc00) {
      at += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit_at(at) & 0x3ff);
    } else if ((code & 0xf800) == 0xd800) {
      code = 0xfffd;
    }
    AppendCodePoint(code, out);
  }
  return out;
}

}  // namespace

std::string ToUtf8(std::string_view bytes) {
  if (bytes.starts_with("\xef\xbb\xbf")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xff\xfe")) return FromUtf16(bytes.substr(2), false);
  if (bytes.starts_with("\xfe\xff")) return FromUtf16(bytes.substr(2), true);
  // Our formats all begin with ASCII, which in UTF-16 has every other byte zero.
  if (bytes.size() >= 4 && (bytes[0] == 0) != (bytes[1] == 0) &&
      (bytes[0] == 0) == (bytes[2] == 0) && (bytes[1] == 0) == (bytes[3] == 0)) {
    return FromUtf16(bytes, bytes[0] == 0);
  }
  return std::string(bytes);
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
