// A synthetic run that needs no game, and ways to write, read and compare records.
#pragma once

#include <string>
#include <vector>

#include "io/trace/trace_reader.h"
#include "io/trace/trace_writer.h"

namespace afield {

using TraceRecords = std::vector<TraceRecord>;

inline constexpr TickRate kExampleRate{10};
inline constexpr TraceQuery kAllRecords{true, true, true, true, true};
inline constexpr TraceQuery kAllThatIsLeft{true, true, true, true, true, 0, OnLoss::kSkip};
// A chunk for each second, however little is in it.
inline constexpr ChunkLimits kExampleLimits{.sparse_duration = {}};

TraceHeader ExampleHeader();
uint64_t ExampleHash(Tick tick);

// In the order of writing, with a batch for each hash. Stream 0, a head, is declared in tick 0, and
// has a pose at x = tick in the middle of every tick. Stream 1, a gun, is declared in tick 15, and
// presses a button in every tick that ends in 5, which raises "fired". Each tick that ends in 9 has
// a checkpoint.
TraceRecords ExampleRun(Tick ticks);

absl::Status WriteTrace(const std::string& path, const TraceRecords& records,
                        const TraceHeader& header = ExampleHeader(),
                        const ChunkLimits& limits = kExampleLimits);

TraceRecords Drain(TraceCursor& cursor);
TraceRecords ReadRecords(const TraceReader& reader, const TraceQuery& query);

// A line for each sample, event, hash and checkpoint, in that order, with every bit of each, but
// only the byte of a hash that every tag has. Equal lines mean equal records, which operator==
// cannot tell for NaN and -0.0.
std::vector<std::string> Bits(const TraceRecords& records);
std::string Bits(const Value& value);

// Those of the ticks from `first` up to `end`. The records must have a batch for each hash.
TraceRecords InTicks(const TraceRecords& records, Tick first, Tick end);

template <typename T>
std::vector<T> Only(const TraceRecords& records) {
  std::vector<T> found;
  for (const TraceRecord& record : records) {
    if (const T* item = std::get_if<T>(&record)) found.push_back(*item);
  }
  return found;
}

}  // namespace afield
