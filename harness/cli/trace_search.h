#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/base/warn.h"

namespace afield {

bool IsTraceName(const std::string& path);

// The files among `places` and the traces under the folders, each only once, in an order that is
// the same on every machine. Warns of what a user may believe to be checked, and is not.
absl::StatusOr<std::vector<std::string>> FindTraces(const std::vector<std::string>& places,
                                                    const Warn& warn);

}  // namespace afield
