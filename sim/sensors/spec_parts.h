// The pieces of a spec such as `loss=5%,delay=80ms@10..12`, for sensor faults and networks alike.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "afield/value.h"
#include "sim/sensors/fault.h"

namespace afield {

struct FaultUnit {
  std::string_view name;
  double factor = 1;
};

inline constexpr std::array<FaultUnit, 2> kDurationUnits{{{"ms", 1e-3}, {"s", 1}}};
inline constexpr std::array<FaultUnit, 2> kChanceUnits{{{"%", 0.01}, {"", 1}}};

std::string_view WithoutSpaces(std::string_view text);
// Removes the first `separator` and all that follows it from `text`, and returns what followed.
std::optional<std::string_view> CutAt(std::string_view separator, std::string_view& text);
// A number and one of the units. Missing if it is not that, or is out of range once scaled.
std::optional<double> ReadQuantity(std::string_view text, std::span<const FaultUnit> units,
                                   Range range);
// What follows an "@".
absl::StatusOr<FaultWindow> ReadWindow(std::string_view text);

}  // namespace afield
