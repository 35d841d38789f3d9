#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/base/warn.h"

namespace afield {

bool IsTraceName(const std::string& path);

enum class TraceUse : uint8_t { kRead, kRewrite };

// The files among `places` and the traces under the folders, each only once, in an order that is
// the same on every machine. Warns of what a user may believe to be checked, and is not. A
// trace that is to be rewritten must really be in the folder that it was found in.
absl::StatusOr<std::vector<std::string>> FindTraces(const std::vector<std::string>& places,
                                                    TraceUse use, const Warn& warn);

}  // namespace afield
