// Hashes and checkpoints are made of 64-bit words, which have no padding and no byte order.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace afield {

// The length, then the bytes, eight to a word from the least significant end.
void AppendText(std::string_view text, std::vector<uint64_t>& words);

// XXH3 of the words' little-endian bytes.
uint64_t HashWords(std::span<const uint64_t> words);

}  // namespace afield
