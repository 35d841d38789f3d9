#pragma once

#include <cstdint>
#include <string>

namespace afield {

// A spec of two to four faults of different kinds. Each is either mild and constant, or comes in
// spells that begin within ten seconds and recur, so short and long runs both meet it.
std::string RandomFaultSpec(uint64_t seed);

}  // namespace afield
