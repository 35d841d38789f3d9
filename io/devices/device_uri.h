#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "afield/role.h"
#include "afield/text.h"
#include "afield/value.h"

namespace afield {

// [ROLE=]SCHEME:[//HOST[:PORT]][PATH][?NAME=VALUE&...]. Every error begins with the URI.
struct DeviceUri {
  // Checks the form alone. Whether the scheme exists is for the table of schemes to say.
  static absl::StatusOr<DeviceUri> Parse(std::string_view argument);

  // `known` is a list with spaces between. The error suggests the nearest name.
  absl::Status CheckParameters(std::string_view known) const;
  // Null if it is not given.
  const std::string* Find(std::string_view parameter) const;
  std::string TextOr(std::string_view parameter, std::string_view fallback) const;
  absl::StatusOr<double> NumberOr(std::string_view parameter, double fallback, Range range) const;
  absl::StatusOr<int> IntegerOr(std::string_view parameter, int fallback, Range range) const;
  absl::StatusOr<bool> FlagOr(std::string_view parameter, bool fallback) const;
  // One of `choices`, a list with spaces between. Empty if it is not given.
  absl::StatusOr<std::string> Choice(std::string_view parameter, std::string_view choices) const;

  template <typename... Pieces>
  absl::Status Mistake(const Pieces&... pieces) const {
    return BadInput(text, ": ", pieces...);
  }

  std::string text;  // As it was typed, without the role. It names the stream.
  std::optional<Role> role{};
  std::string scheme{};  // In lower case.
  std::string host{};    // Without an IPv6 address's brackets.
  std::optional<uint16_t> port{};
  std::string path{};  // Percent signs are decoded, here and in the parameters.
  std::vector<std::pair<std::string, std::string>> parameters{};
};

// The pieces between the separators, without blanks around them. Empty pieces are left out.
std::vector<std::string> SplitList(std::string_view list, char separator);

}  // namespace afield
