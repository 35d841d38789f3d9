// Wording that the built-in commands share. Console itself is in afield/command.h.
#pragma once

#include <string>
#include <string_view>

#include "afield/command.h"
#include "io/base/warn.h"

namespace afield {

// Makes every line after the first begin with two more spaces.
std::string Hanging(std::string_view text);
// "47 min 33 s"
std::string HumanDuration(double seconds);
}  // namespace afield
