// What the built-in commands' flags share. Flags itself is in afield/command.h.
#pragma once

#include <cstdint>
#include <string>

#include "afield/command.h"
#include "io/base/output_file.h"

namespace afield {

// Seeds stay within what JSON's numbers hold exactly.
inline constexpr Range kSeedRange{0, 9007199254740991.0};
inline constexpr Range kRunSeconds{0, 1e7};

absl::Status ParseInteger(const std::string& text, Range range, int64_t& number);

}  // namespace afield
