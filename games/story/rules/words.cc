#include "words.h"

#include <cstdint>

#include "afield/utf8.h"

namespace afield::story {
namespace {

// The first character, and its length. A byte that is no UTF-8 stands for itself.
std::pair<uint32_t, size_t> FirstCharacter(std::string_view text) {
  const auto lead = static_cast<uint8_t>(text[0]);
  const size_t length = lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1;
  uint32_t code = lead & (0x7fU >> length);
  size_t used = 1;
  for (; used < length && used < text.size() && ContinuesUtf8Character(text[used]); ++used) {
    code = code << 6 | (static_cast<uint8_t>(text[used]) & 0x3fU);
  }
  if (length == 1 || used < length) return {lead, 1};
  return {code, length};
}

bool IsBetween(uint32_t code, uint32_t first, uint32_t last) {
  return code >= first && code <= last;
}

// Spaces and punctuation: of ASCII, of Latin-1, the general ones, and those of East Asia.
bool SeparatesWords(uint32_t code) {
  if (code < 0x80) return !IsBetween(code, '0', '9') && !IsBetween(code | 0x20, 'a', 'z');
  return IsBetween(code, 0xa0, 0xbf) || IsBetween(code, 0x2000, 0x206f) ||
         IsBetween(code, 0x3000, 0x3002) || IsBetween(code, 0xff01, 0xff0f) || code == 0xff1f;
}

// The capitals beyond ASCII whose small letter is 0x20 further on: Latin-1, Greek and Cyrillic.
bool IsWideCapital(uint32_t code) {
  return IsBetween(code, 0xc0, 0xde) || IsBetween(code, 0x391, 0x3a9) ||
         IsBetween(code, 0x410, 0x42f);
}

}  // namespace

std::string PlainWords(std::string_view text) {
  constexpr uint32_t kCurlyApostrophe = 0x2019;
  std::string words = " ";
  while (!text.empty()) {
    const auto [code, length] = FirstCharacter(text);
    if (SeparatesWords(code)) {
      if (code != '\'' && code != kCurlyApostrophe && words.back() != ' ') words += ' ';
    } else if (code < 0x80) {
      words += static_cast<char>(code | 0x20);
    } else if (IsWideCapital(code)) {
      words += static_cast<char>(0xc0 | (code + 0x20) >> 6);
      words += static_cast<char>(0x80 | ((code + 0x20) & 0x3f));
    } else {
      words += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  if (words.back() != ' ') words += ' ';
  return words == " " ? "" : words;
}

}  // namespace afield::story
