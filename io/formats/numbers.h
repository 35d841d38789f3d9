// Numbers as recordings hold them: times too long for a double, and spreadsheets' spellings.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/number_text.h"

namespace afield {

// The number times 10^`decimals`, rounded. Exact, where a double would lose the nanoseconds of a
// time since 1970.
std::optional<int64_t> ParseScaled(std::string_view text, int decimals);

// Respells a spreadsheet's number as C would: "−1.234,5" becomes "-1234.5". `decimal_comma` settles
// only what "1,234" and "1.234" mean. The result may point into `scratch`.
std::string_view PlainNumber(std::string_view cell, bool decimal_comma, std::string& scratch);

// ',' or '.' if the cell can only be a number with that decimal mark, and otherwise zero.
char EvidentDecimalMark(std::string_view cell);

}  // namespace afield
