// Sharing work between processes and machines.
#pragma once

#include <cstdint>

#include "harness/console/flags.h"
#include "harness/run/jobs.h"

namespace afield {

// Of things in a fixed order, every `count`th one.
struct Shard {
  uint64_t number = 1;  // From 1 to `count`.
  uint64_t count = 1;

  bool Has(uint64_t index) const { return index % count == number - 1; }
};

// --jobs, --timeout and --shard.
void DeclareJobFlags(JobLimits& limits, Shard& shard, Flags& flags);

}  // namespace afield
