#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "afield/source.h"
#include "sim/sensors/fault.h"

namespace afield {

// Lays faults over any source. They touch only sensors' readings: never declarations, commands,
// link status, a game's own data or the end of the run. A source that ends has its late samples
// waited for.
std::unique_ptr<Source> WithFaults(std::unique_ptr<Source> source, std::vector<Fault> faults,
                                   uint64_t seed);

}  // namespace afield
