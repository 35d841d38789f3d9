#include "io/formats/table/table_dialect.h"

#include <algorithm>

#include "afield/text.h"
#include "io/formats/calendar.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {
namespace {

bool IsDateInSomeOrder(std::string_view cell) {
  return ParseDate(cell, DateOrder::kDayFirst) || ParseDate(cell, DateOrder::kMonthFirst);
}

// "(1, 2, 3)", "[1 2 3]" or "X=1 Y=2 Z=3".
bool IsVectorCell(std::string_view cell) {
  if (cell.size() < 7) return false;
  const bool is_opened = cell[0] == '(' || cell[0] == '[' || cell[1] == '=';
  return is_opened && cell.find_first_not_of("0123456789+-.,; eE()[]XYZWPR=") == cell.npos &&
         cell.find_first_of(", ;") != cell.npos;
}

}  // namespace

bool IsCommentLine(std::string_view line) {
  line = Trimmed(line);
  if (line.starts_with('"')) line.remove_prefix(1);
  return line.starts_with('#') || line.starts_with('%') || line.starts_with("//");
}

TableDialect TableDialect::Sniff(std::span<const TableLine> lines) {
  TableDialect best;
  size_t most_values = 0;
  for (const char separator : {';', '\t', ',', '|', kSpaces}) {
    TableDialect dialect(separator);
    size_t values = 0;
    int64_t comma_votes = 0;
    for (const TableLine& line : lines) {
      if (IsCommentLine(line.text)) continue;
      const std::span<const std::string_view> cells = dialect.Split(line.text);
      if (cells.size() < 2) continue;
      values += dialect.CountValues(cells);
      // Commas that split the vectors in a row's cells are not its separator.
      if (separator == '\t' || separator == ';') {
        for (const std::string_view cell : cells) {
          const auto commas = static_cast<size_t>(std::ranges::count(cell, ','));
          if (commas >= 2 && commas <= 3 && !dialect.Number(cell) &&
              IsVectorCell(Cat("( ", cell, ")")))
            values += commas + 1;
        }
      }
      for (const std::string_view cell : cells) {
        if (!dialect.Number(cell)) continue;
        // "1,234" could be either, so it counts only where nothing is more evident.
        const char mark = EvidentDecimalMark(cell);
        const int64_t weight = mark == 0 ? 1 : 1'000'000;
        if (mark != '.' && cell.find(',') != std::string_view::npos) comma_votes += weight;
        if (mark != ',' && cell.find('.') != std::string_view::npos) comma_votes -= weight;
      }
    }
    if (values > most_values) {
      most_values = values;
      best = TableDialect(separator);
      best.decimal_comma_ = comma_votes > 0;
    }
  }
  return best;
}

TableDialect TableDialect::WithSeparator(char separator) const {
  TableDialect dialect(separator);
  dialect.decimal_comma_ = decimal_comma_;
  return dialect;
}

std::span<const std::string_view> TableDialect::Split(std::string_view line) {
  cells_.clear();
  ended_in_quotes_ = false;
  // Cells point into it, so it must not grow.
  unquoted_.clear();
  unquoted_.reserve(line.size());
  if (separator_ == kSpaces) {
    SplitAtSpaces(line);
  } else {
    SplitAtSeparators(line);
  }
  while (!cells_.empty() && cells_.back().empty()) cells_.pop_back();
  return cells_;
}

// `rest` begins with a quote, and is left after the one that closes it.
std::string_view TableDialect::TakeQuoted(std::string_view& rest) {
  const size_t start = unquoted_.size();
  size_t i = 1;
  for (; i < rest.size(); ++i) {
    if (rest[i] == '"' && (++i == rest.size() || rest[i] != '"')) {
      rest.remove_prefix(i);
      return Trimmed(std::string_view(unquoted_).substr(start));
    }
    unquoted_ += rest[i];
  }
  ended_in_quotes_ = true;
  rest = {};
  return std::string_view(unquoted_).substr(start);
}

void TableDialect::SplitAtSeparators(std::string_view line) {
  while (true) {
    while (line.starts_with(' ')) line.remove_prefix(1);
    if (line.starts_with("=\"")) line.remove_prefix(1);  // A spreadsheet's way to keep digits.
    const bool quoted = line.starts_with('"');
    if (quoted) cells_.push_back(TakeQuoted(line));
    size_t end = line.starts_with('(') || line.starts_with('[') ? line.find_first_of(")]") : 0;
    end = line.find(separator_, end == std::string_view::npos ? 0 : end);
    if (!quoted) cells_.push_back(Trimmed(line.substr(0, end)));
    if (end == std::string_view::npos) return;
    line.remove_prefix(end + 1);
  }
}

void TableDialect::SplitAtSpaces(std::string_view line) {
  const auto is_space = [](char c) { return c == ' ' || c == '\t'; };
  bool may_join = false;
  for (line = Trimmed(line); !line.empty();) {
    if (is_space(line.front())) {
      line.remove_prefix(1);
      continue;
    }
    // Nearly every cell is a number, which is never joined to another.
    const char* const end =
        std::find_if_not(line.begin(), line.end(), [](char c) { return c >= '-' && c <= '9'; });
    if (end != line.begin() && (end == line.end() || *end == ' ')) {
      cells_.emplace_back(line.begin(), end);
      line = {end, line.end()};
      may_join = true;
      continue;
    }
    if (line.front() == '"') {
      cells_.push_back(TakeQuoted(line));
      may_join = false;
      continue;
    }
    if (line.front() == '#' && !cells_.empty()) return;
    const bool is_unit = line.front() == '(' || line.front() == '[';
    size_t length = is_unit ? std::min(line.find_first_of(")]"), line.size()) : 0;
    while (length < line.size() && !is_space(line[length])) ++length;
    const std::string_view cell = line.substr(0, length);
    line.remove_prefix(length);
    const bool is_time = cell.size() > 2 && (cell[1] == ':' || cell[2] == ':');
    if (may_join &&
        ((is_unit && !IsVectorCell(cell)) || (is_time && IsDateInSomeOrder(cells_.back())))) {
      cells_.back() = {cells_.back().data(), cell.data() + cell.size()};
    } else {
      cells_.push_back(cell);
    }
    may_join = true;
  }
}

std::string_view TableDialect::Plain(std::string_view cell) {
  return PlainNumber(cell, decimal_comma_, number_);
}

std::optional<double> TableDialect::Number(std::string_view cell) { return ParseReal(Plain(cell)); }

size_t TableDialect::CountValues(std::span<const std::string_view> cells) {
  return static_cast<size_t>(
      std::count_if(cells.begin(), cells.end(), [this](std::string_view cell) {
        return Number(cell) || ParseTimestamp(cell, DateOrder::kDayFirst) ||
               ParseTimestamp(cell, DateOrder::kMonthFirst) || ParseTimeOfDay(cell) ||
               IsVectorCell(cell);
      }));
}

}  // namespace afield
