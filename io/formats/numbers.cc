#include "io/formats/numbers.h"

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "afield/text.h"
#include "io/formats/words.h"

namespace afield {
namespace {

// Whether `mark` could be separating thousands, as in "-12,345,678".
bool IsGrouped(std::string_view number, char mark) {
  if (number.starts_with('-') || number.starts_with('+')) number.remove_prefix(1);
  const size_t lead = number.find(mark);
  if (lead == 0 || lead > 3 || number.front() == '0' || (number.size() - lead) % 4 != 0) {
    return false;
  }
  for (size_t i = 0; i < number.size(); ++i) {
    if (i >= lead && (i - lead) % 4 == 0 ? number[i] != mark : !IsDigit(number[i])) return false;
  }
  return true;
}

}  // namespace

std::optional<int64_t> ParseScaled(std::string_view text, int decimals) {
  if (const std::optional<ShortDecimal> number = ShortDecimal::Of(text)) {
    const auto power = static_cast<size_t>(decimals) - number->places;
    if (int64_t scaled = 0;
        power < ShortDecimal::kPowers.size() &&
        !__builtin_mul_overflow(number->digits, ShortDecimal::kPowers[power], &scaled)) {
      return number->is_negative ? -scaled : scaled;
    }
  }
  text = Trimmed(text);
  if (!ParseFinite(text)) return std::nullopt;
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  if (const size_t e = std::min(text.find('e'), text.find('E')); e != std::string_view::npos) {
    const std::optional<int16_t> exponent = ParseAs<int16_t>(text.substr(e + 1));
    if (!exponent) return std::nullopt;
    decimals += *exponent;
    text = text.substr(0, e);
  }
  int64_t wanted = static_cast<int64_t>(std::min(text.find('.'), text.size())) + decimals;
  int64_t value = 0;
  const auto append = [&value](int64_t base, int64_t digit) {
    return !__builtin_mul_overflow(value, base, &value) &&
           !__builtin_add_overflow(value, digit, &value);
  };
  for (const char c : text) {
    if (c == '.') continue;
    if (wanted <= 0) {
      if (wanted == 0 && c >= '5' && !append(1, 1)) return std::nullopt;
      break;
    }
    if (!append(10, c - '0')) return std::nullopt;
    --wanted;
  }
  for (; wanted > 0; --wanted) {
    if (!append(10, 0)) return std::nullopt;
  }
  return negative ? -value : value;
}

char EvidentDecimalMark(std::string_view cell) {
  const size_t last = cell.find_last_of(".,");
  if (last == std::string_view::npos || IsGrouped(cell, cell[last])) return 0;
  return cell.find(cell[last]) == last ? cell[last] : '\0';
}

std::string_view PlainNumber(std::string_view cell, bool decimal_comma, std::string& scratch) {
  const auto is_plain = [](char c) { return IsDigit(c) || c == '.' || c == '-' || c == 'e'; };
  if (!decimal_comma && std::all_of(cell.begin(), cell.end(), is_plain)) return cell;

  if (cell.starts_with('\'')) cell.remove_prefix(1);
  scratch = absl::StrReplaceAll(ForAbseil(cell), {{"\xE2\x88\x92", "-"},  // Minus sign.
                                                  {"\xE2\x80\xAF", " "},  // Narrow no-break space.
                                                  {"\xC2\xA0", " "},
                                                  {"\xE2\x80\x99", "'"}});
  char mark = EvidentDecimalMark(scratch);
  if (mark == 0) {
    mark = decimal_comma ? ',' : '.';
    if (std::count(scratch.begin(), scratch.end(), mark) > 1) mark = decimal_comma ? '.' : ',';
  }
  for (const char group : {',', '.', ' ', '\''}) {
    const size_t whole = std::min(scratch.find(mark), scratch.size());
    if (group != mark && IsGrouped(std::string_view(scratch).substr(0, whole), group)) {
      std::erase(scratch, group);
    }
  }
  std::replace(scratch.begin(), scratch.end(), mark, '.');
  return scratch;
}

}  // namespace afield
