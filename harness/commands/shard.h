// Sharing work between processes and machines.
#pragma once

#include <cstdint>

#include "afield/command.h"
#include "harness/console/flags.h"
#include "harness/run/jobs.h"
#include "io/base/output_file.h"

namespace afield {

// Of things in a fixed order, every `count`th one.
struct Shard {
  uint64_t number = 1;  // From 1 to `count`.
  uint64_t count = 1;

  bool Has(uint64_t index) const { return index % count == number - 1; }
  // The keys that say which shard a result is, and of what work, so that `merge` joins only its
  // fellows.
  Value Label(std::span<const std::string> all_paths, const std::string& options) const;
};

// Prints a corpus's totals and its JSON, writes its JUnit file if there is one, and gives its
// verdict.
absl::StatusOr<Verdict> TellOfCorpus(const Value& corpus, std::span<const double> elapsed_s,
                                     std::optional<OutputFile> junit, Console& console);

// --jobs, --timeout and --shard.
void DeclareJobFlags(JobLimits& limits, Shard& shard, Flags& flags);

}  // namespace afield
