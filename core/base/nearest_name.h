// Spelling: finds the name that a user meant, for the "Did you mean" of an error.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace afield {

// The one of `known` that `name` is most likely a slip for, or null if none is close.
const std::string* NearestName(std::string_view name, std::span<const std::string> known);

}  // namespace afield
