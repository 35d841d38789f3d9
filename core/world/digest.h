// The words that stand for a tick's samples and events in its hash.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "afield/event.h"
#include "afield/sample.h"

namespace afield {

// Covers all but the sequence numbers, which the order already tells.
void AppendDigest(std::span<const Sample> samples, std::vector<uint64_t>& words);
void AppendDigest(std::span<const Event> events, std::vector<uint64_t>& words);

// As ==, except that NaN is the same as NaN and that zero's sign counts.
template <typename T>
bool SameBits(std::span<const T> first, std::span<const T> second) {
  if (first.empty() || second.empty()) return first.empty() && second.empty();
  std::vector<uint64_t> first_words;
  std::vector<uint64_t> second_words;
  AppendDigest(first, first_words);
  AppendDigest(second, second_words);
  return first_words == second_words;
}

}  // namespace afield
