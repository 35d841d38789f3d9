// The time of each row of a table: a count of some unit from some epoch, a timestamp, a time of
// day, or a frame's number at a known rate.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "io/formats/calendar.h"
#include "io/formats/decoder.h"
#include "io/formats/table/table_layout.h"

namespace afield {

// As --epoch spells them.
std::span<const std::string> EpochNames();

class TableClock {
 public:
  // Where nothing gives the unit and the epoch, they are those that make the first times a date of
  // this century, or else their steps a likely rate. The report's description then says which.
  static absl::StatusOr<TableClock> Make(const TableLayout& layout, TableHeader& header,
                                         const TableOptions& options, DecodeReport& report);

  // For each row, in order.
  std::optional<Time> TimeOf(std::span<const std::string_view> cells, TableDialect& dialect);

  // Numbers with `decimals` places, less `zero`, are counts of `tick_ns` since `origin`.
  struct Scale {
    int decimals = 9;
    int64_t zero = 0;
    int64_t tick_ns = 1;
    Duration origin{};
    int64_t rounding_ns = 1;
  };

 private:
  TableClock() = default;

  absl::Status ChooseScale(const TableLayout& layout, TableHeader& header,
                           const TableOptions& options, DecodeReport& report);
  absl::Status ChooseDateOrder(const TableHeader& header, const TableOptions& options,
                               const std::string& here);
  int64_t Unwrapped(int64_t count, int64_t one);
  std::optional<Time> TimeOfCount(int64_t count);

  std::optional<size_t> time_column_;  // With none, the rows are counted.
  std::optional<size_t> nanoseconds_column_;
  std::optional<size_t> date_column_;
  std::optional<double> frames_hz_;  // The column counts frames.
  bool is_hhmmss_ = false;
  Scale scale_;
  int64_t one_ = 1;  // The count that the number 1 makes.
  DateOrder date_order_ = DateOrder::kUnknown;
  int64_t rows_ = 0;
  int64_t last_count_ = 0;
  int64_t wrapped_ = 0;
  std::optional<Time> last_;
};

}  // namespace afield
