#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace afield {

// The finite number that is the whole of `text`, in any locale.
inline std::optional<double> NumberIn(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole = error == std::errc() && end == text.data() + text.size();
  return whole && std::isfinite(number) ? std::optional(number) : std::nullopt;
}

}  // namespace afield
