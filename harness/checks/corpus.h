// The results of replaying many traces, with their totals. They are kept as `replay --json` prints
// them, so that the results of shards can be read back and merged.
#pragma once

#include <span>
#include <string>

#include "harness/checks/replay.h"

namespace afield {

// An item of "traces".
Value ResultOfTrace(const std::string& path, const ReplayReport& report);
// The whole result, of such items.
Value ResultOfCorpus(Value::Array traces);

// Lines for a person: the totals of each event, the traces that changed, and what was never raised.
std::string DescribeCorpus(const Value& corpus);
// With one test case for each trace. `elapsed_s` is by trace, or empty.
std::string ToJunit(const Value& corpus, std::span<const double> elapsed_s);

}  // namespace afield
