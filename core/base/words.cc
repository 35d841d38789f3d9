#include "core/base/words.h"

#include <bit>
#include <cstring>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace afield {

static_assert(std::endian::native == std::endian::little,
              "Words are copied and hashed as they lie in memory.");

void AppendText(std::string_view text, std::vector<uint64_t>& words) {
  words.push_back(text.size());
  if (text.empty()) return;
  const size_t first = words.size();
  words.resize(first + (text.size() + 7) / 8);
  std::memcpy(&words[first], text.data(), text.size());
}

uint64_t HashWords(std::span<const uint64_t> words) {
  return XXH3_64bits(words.data(), words.size_bytes());
}

}  // namespace afield
