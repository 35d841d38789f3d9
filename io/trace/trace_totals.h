// What a trace holds, counted. The writer stores these totals at the end of the file, so that
// whoever only wants an outline of the run need not decode it.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "io/trace/bookmarks.h"
#include "io/trace/mcap/mcap_records.h"
#include "io/trace/trace_records.h"

namespace afield {

inline constexpr std::string_view kTotalsMetadataName = "afield_totals";

struct StreamTotals {
  int64_t samples = 0;
  Time first{};
  Time last{};
  Duration longest_gap{};

  bool operator==(const StreamTotals&) const = default;
};

struct TraceTotals {
  void Add(const Sample& sample);
  void Add(const Event& event);

  Tick ticks = 0;         // Up to the last that has any record.
  Tick hashed_ticks = 0;  // How many hashes there are.
  int64_t samples = 0;    // Those that are data.
  int64_t events = 0;
  int64_t checkpoints = 0;
  int64_t frames = 0;
  std::optional<uint64_t> last_hash{};
  std::vector<StreamTotals> streams{};  // By StreamId.
  std::map<std::string, int64_t> event_counts{};
  std::vector<Bookmark> bookmarks{};  // The first 10,000, in order.

  bool operator==(const TraceTotals&) const = default;
};

// As an MCAP metadata record, for a file of that many messages. Nothing if the record would be too
// large, or its text not UTF-8.
std::optional<McapMap> EncodeTotals(const TraceTotals& totals, uint64_t messages);
// Nothing if the record is malformed, or was written for another number of messages, as when a tool
// has copied it along with only some of them.
std::optional<TraceTotals> DecodeTotals(const McapMap& record, uint64_t messages);

}  // namespace afield
