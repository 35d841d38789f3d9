// Writing a command's result without losing a file that cannot be made again.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "absl/status/status.h"

namespace afield {

// Where a command was told to write.
struct Output {
  std::string path{};
  bool force = false;  // Replace whatever is there, unless it is an input.
};

// The file appears whole or not at all. Without `force`, it replaces only what was written as the
// same `kind`, such as "a level", and not edited since. It never replaces one of `inputs`.
absl::Status WriteWholeFile(const Output& output, std::string_view kind, std::string_view bytes,
                            std::span<const std::string> inputs = {});

}  // namespace afield
