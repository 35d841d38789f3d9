// How a table's lines divide into cells.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/formats/numbers.h"

namespace afield {

struct TableLine {
  std::string text;
  int64_t number = 0;
};

// Begins with #, % or //.
bool IsCommentLine(std::string_view line);

class TableDialect {
 public:
  // Any run of spaces and tabs.
  static constexpr char kSpaces = ' ';

  explicit TableDialect(char separator = ',') : separator_(separator) {}
  // The separator and decimal mark that make the most numbers of the lines.
  static TableDialect Sniff(std::span<const TableLine> lines);

  char separator() const { return separator_; }
  TableDialect WithSeparator(char separator) const;

  // Trimmed, unquoted, and without the empty ones at the end. They last until the next call, and no
  // longer than `line`. Between spaces, a date with its time and a name with its (unit) are one
  // cell. So is anything in brackets, such as a vector.
  std::span<const std::string_view> Split(std::string_view line);
  // Whether the line last split ended inside quotes, so that its last cell goes on in the next.
  bool ended_in_quotes() const { return ended_in_quotes_; }

  // The cell as C would spell its number. It lasts until the next call.
  std::string_view Plain(std::string_view cell);
  std::optional<double> Number(std::string_view cell);
  // The quick way for a cell that is spelt as in C. If it fails, Number may not.
  bool ReadFinite(std::string_view cell, double& number) const {
    if (decimal_comma_) return false;
    if (const std::optional<ShortDecimal> decimal = ShortDecimal::Of(cell)) {
      number = decimal->value();
      return true;
    }
    return ParseInto(cell, number) && std::isfinite(number);
  }
  // How many of the cells are numbers, times or vectors.
  size_t CountValues(std::span<const std::string_view> cells);

 private:
  std::string_view TakeQuoted(std::string_view& rest);
  void SplitAtSeparators(std::string_view line);
  void SplitAtSpaces(std::string_view line);

  char separator_;
  bool decimal_comma_ = false;
  bool ended_in_quotes_ = false;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
  std::string number_;
};

}  // namespace afield
