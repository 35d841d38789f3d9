#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/formats/decoder.h"
#include "io/formats/table/table_layout.h"

namespace afield {

// Reads the time of each row of a table: a number of any unit, a timestamp or a time of day.
class TableClock {
 public:
  // Where neither the options nor the header give the unit, it is the one that makes the first
  // times a recent date, or else their steps a likely rate, with a warning.
  static absl::StatusOr<TableClock> Make(const TableLayout& layout, TableHeader& header,
                                         std::span<const TableLine> first_rows,
                                         const TableOptions& options, DecodeReport& report);

  // For each row, in order.
  std::optional<Time> TimeOf(std::span<const std::string_view> cells, TableDialect& dialect);

 private:
  TableClock() = default;

  size_t time_column_ = 0;
  std::optional<size_t> nanoseconds_column_;
  std::optional<size_t> date_column_;
  int decimals_ = 9;
  std::optional<Time> last_;
};

}  // namespace afield
