// Building messages. Debian's Abseil has a string_view of its own, which StrCat would otherwise
// need every std::string_view converted to.
#pragma once

#include <string>
#include <string_view>
#include <type_traits>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"

namespace afield {

template <typename T>
decltype(auto) ForAbseil(const T& piece) {
  if constexpr (std::is_same_v<T, std::string_view>) {
    return absl::string_view(piece.data(), piece.size());
  } else {
    return (piece);
  }
}

// Joins text and numbers. Reals get six significant digits.
template <typename... Pieces>
std::string Cat(const Pieces&... pieces) {
  return absl::StrCat(ForAbseil(pieces)...);
}

// The error for bad input: the place, the cause and the remedy.
template <typename... Pieces>
absl::Status BadInput(const Pieces&... pieces) {
  return absl::InvalidArgumentError(Cat(pieces...));
}

}  // namespace afield
