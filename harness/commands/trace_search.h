// Finds the traces that a command was given, and whatever among them would go unchecked.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace afield {

bool IsTraceName(const std::string& path);

enum class TraceUse : uint8_t { kRead, kRewrite };

struct FoundTraces {
  // Each only once, in an order that is the same on every machine.
  std::vector<std::string> paths;
  // What a user would take to be checked, and why it is not, by path.
  std::map<std::string, std::string> empty_folders;
  std::map<std::string, std::string> unread_expectations;
};

// The files among `places`, and the traces under the folders. A trace that is to be rewritten must
// really be in the folder that it was found in.
absl::StatusOr<FoundTraces> FindTraces(const std::vector<std::string>& places, TraceUse use);

}  // namespace afield
