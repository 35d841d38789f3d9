// Parses a command's declared Flags. It is the only code that sees CLI11.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "harness/console/flags.h"

namespace afield {

struct Usage {
  std::string command;  // "afield replay"
  std::string summary;
  std::string example;  // Its arguments.
};

// Gives the flags their values. If the arguments ask for help instead, returns its text.
absl::StatusOr<std::optional<std::string>> ParseCommandLine(const Usage& usage, const Flags& flags,
                                                            std::span<const std::string> arguments);

}  // namespace afield
