// Numbers as recordings hold them: times too long for a double, and spreadsheets' spellings.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/number_text.h"

namespace afield {

// A number such as "-12.345" of at most 15 digits, which is what tables mostly hold. Both its
// digits and its power of ten are exact as doubles, so their quotient is what ParseReal gives, but
// sooner.
struct ShortDecimal {
  static constexpr std::array<int64_t, 16> kPowers = [] {
    std::array<int64_t, 16> powers{1};
    for (size_t i = 1; i < powers.size(); ++i) powers[i] = powers[i - 1] * 10;
    return powers;
  }();

  static std::optional<ShortDecimal> Of(std::string_view text) {
    ShortDecimal number{.is_negative = !text.empty() && text.front() == '-'};
    if (number.is_negative) text.remove_prefix(1);
    if (text.size() > 16) return std::nullopt;
    size_t point = text.size();
    for (size_t i = 0; i < text.size(); ++i) {
      if (text[i] >= '0' && text[i] <= '9') {
        number.digits = number.digits * 10 + (text[i] - '0');
      } else if (text[i] == '.' && point == text.size()) {
        point = i;
        number.places = text.size() - i - 1;
      } else {
        return std::nullopt;
      }
    }
    const size_t count = text.size() - (point < text.size() ? 1 : 0);
    return count > 0 && count < 16 ? std::optional(number) : std::nullopt;
  }

  double value() const {
    const double size = static_cast<double>(digits) / static_cast<double>(kPowers[places]);
    return is_negative ? -size : size;
  }

  int64_t digits = 0;
  size_t places = 0;
  bool is_negative = false;
};

// The number times 10^`decimals`, rounded. Exact, where a double would lose the nanoseconds of a
// time since 1970.
std::optional<int64_t> ParseScaled(std::string_view text, int decimals);

// Respells a spreadsheet's number as C would: "−1.234,5" becomes "-1234.5". `decimal_comma` settles
// only what "1,234" and "1.234" mean. The result may point into `scratch`.
std::string_view PlainNumber(std::string_view cell, bool decimal_comma, std::string& scratch);

// ',' or '.' if the cell can only be a number with that decimal mark, and otherwise zero.
char EvidentDecimalMark(std::string_view cell);

}  // namespace afield
