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

}  // namespace afield
