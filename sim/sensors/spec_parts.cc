#include "sim/sensors/spec_parts.h"

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "core/base/number_text.h"

namespace afield {
namespace {

constexpr std::array<FaultUnit, 3> kWindowUnits{{{"ms", 1e-3}, {"s", 1}, {"", 1}}};

}  // namespace

std::string_view WithoutSpaces(std::string_view text) {
  const absl::string_view stripped = absl::StripAsciiWhitespace(ForAbseil(text));
  return {stripped.data(), stripped.size()};
}

std::optional<std::string_view> CutAt(std::string_view separator, std::string_view& text) {
  const size_t at = text.find(separator);
  if (at == std::string_view::npos) return std::nullopt;
  const std::string_view rest = WithoutSpaces(text.substr(at + separator.size()));
  text = WithoutSpaces(text.substr(0, at));
  return rest;
}

std::optional<double> ReadQuantity(std::string_view text, std::span<const FaultUnit> units,
                                   Range range) {
  const std::optional<double> number = TakeNumber<double>(text);
  if (!number) return std::nullopt;
  for (const FaultUnit& unit : units) {
    const double value = *number * unit.factor;
    if (unit.name == WithoutSpaces(text) && value >= range.min && value <= range.max) return value;
  }
  return std::nullopt;
}

absl::StatusOr<FaultWindow> ReadWindow(std::string_view text) {
  const absl::Status unreadable =
      BadInput("\"@", text,
               "\" is not a window. In seconds, write @10..12, @10 for from then on, @..12, or "
               "@10..12/60 to repeat it every 60.");
  const auto read = [](std::string_view time) {
    return ReadQuantity(time, kWindowUnits, {0, 1e9});
  };
  const std::optional<std::string_view> every = CutAt("/", text);
  const std::string_view to = CutAt("..", text).value_or("");
  const std::optional<double> from_s = text.empty() && !to.empty() ? 0.0 : read(text);
  if (!from_s) return unreadable;
  FaultWindow window{.from = Time{} + Seconds(*from_s)};
  if (to.empty() && !every) return window;
  const std::optional<double> to_s = read(to);
  if (!to_s) return unreadable;
  const Duration length = Seconds(*to_s) - Seconds(*from_s);
  if (length <= Duration{}) return BadInput("the window must end after it begins.");
  window.to = window.from + length;
  if (!every) return window;
  const std::optional<double> every_s = read(*every);
  if (!every_s) return unreadable;
  if (Seconds(*every_s) < length) return BadInput("the window must end before it repeats.");
  window.every = Seconds(*every_s);
  return window;
}

}  // namespace afield
