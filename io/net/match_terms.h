// What a match's server and its clients both speak of.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "afield/sample.h"

namespace afield {

inline constexpr int kMaxSpectators = 32;
// A connection that is silent for this long is over. The client then joins again by itself.
inline constexpr Duration kLongestSilence = Seconds(5);

// One tick, as the server stepped it.
struct SteppedTick {
  Tick tick = 0;
  uint64_t hash = 0;
  std::vector<Sample> samples{};

  bool ends_match() const {
    return !samples.empty() && std::holds_alternative<EndOfRun>(samples.back().payload);
  }
  bool operator==(const SteppedTick&) const = default;
};

// Side messages are for programs that work beside the match, such as a swap barrier. They are
// authenticated, and never reach the simulation or the trace.
inline constexpr size_t kMaxSideMessageBytes = 900;
enum class SideDelivery : uint8_t {
  kOnce,      // At most once, in any order.
  kReliable,  // In order with the ticks, for as long as the connection lasts.
};

// Of one connection. Bytes are those of its datagrams, without the transport's own headers.
struct LinkTraffic {
  int64_t datagrams_sent = 0;
  int64_t bytes_sent = 0;
  int64_t datagrams_received = 0;
  int64_t bytes_received = 0;
  Duration round_trip{};
};

}  // namespace afield
