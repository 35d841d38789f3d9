// Cutting text to a limit. Limits count bytes, and half a character is not valid in JSON or XML.
#pragma once

#include <cstddef>
#include <string_view>

namespace afield {

constexpr bool ContinuesUtf8Character(char byte) { return (byte & 0xc0) == 0x80; }

// The longest start of the text that fits in `most_bytes` and splits no character.
constexpr std::string_view ClipUtf8(std::string_view text, size_t most_bytes) {
  if (text.size() <= most_bytes) return text;
  while (most_bytes > 0 && ContinuesUtf8Character(text[most_bytes])) --most_bytes;
  return text.substr(0, most_bytes);
}

}  // namespace afield
