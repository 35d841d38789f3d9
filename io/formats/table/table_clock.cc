#include "io/formats/table/table_clock.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "afield/text.h"
#include "io/formats/calendar.h"
#include "io/formats/numbers.h"
#include "io/formats/words.h"

namespace afield {
namespace {

struct TimeUnit {
  std::string_view name;
  int decimals;
  double seconds;
};

constexpr TimeUnit kTimeUnits[] = {{"s", 9, 1}, {"ms", 6, 1e-3}, {"us", 3, 1e-6}, {"ns", 0, 1e-9}};

double LowerMedian(std::vector<double> values) {
  if (values.empty()) return 0;
  std::sort(values.begin(), values.end());
  return values[(values.size() - 1) / 2];
}

// Longer than this between rows, and the unit is more likely a thousand times smaller.
double SlowestLikelyStepS(const TableLayout& layout, const TableHeader& header, size_t rows) {
  // The format says seconds, so it takes many slow rows to doubt that.
  if (header.is_tum) return rows < 10 ? 1e4 : 3;
  const ColumnSet& device = layout.devices.front();
  if (layout.row.Has(Field::kKind)) return 90;
  if (device.Has(Field::kGx) || device.Has(Field::kAx)) return 0.4;
  return device.Has(Field::kLat) ? 90 : 2.2;
}

int InferDecimals(const std::vector<double>& times, double slowest_step_s, const std::string& here,
                  DecodeReport& report) {
  std::vector<double> steps;
  for (size_t i = 1; i < times.size(); ++i) {
    if (times[i] > times[i - 1]) steps.push_back(times[i] - times[i - 1]);
  }
  const double step = LowerMedian(steps);
  const double time = LowerMedian(times);
  for (const TimeUnit& unit : kTimeUnits) {
    // From 1990 to 2100. A count of smaller units since power-on can look the same, but for its
    // steps.
    const bool is_date = time * unit.seconds > 6.3e8 && time * unit.seconds < 4.1e9;
    if (is_date && (steps.size() < 3 || step * unit.seconds < std::max(slowest_step_s, 400.0))) {
      return unit.decimals;
    }
  }
  if (steps.size() < 2 || step <= slowest_step_s) return 9;
  const TimeUnit* unit = std::find_if(
      std::begin(kTimeUnits), std::end(kTimeUnits) - 1, [&](const TimeUnit& candidate) {
        return step * candidate.seconds <= std::min(slowest_step_s, 90.0);
      });
  report.warnings.push_back(Cat(here, ": the times have no unit, and are taken to be in ",
                                unit->name, ", which makes ", 1 / (step * unit->seconds),
                                " rows a second. If that is wrong, give --time-unit."));
  return unit->decimals;
}

}  // namespace

absl::StatusOr<TableClock> TableClock::Make(const TableLayout& layout, TableHeader& header,
                                            std::span<const TableLine> first_rows,
                                            const TableOptions& options, DecodeReport& report) {
  const TableColumn& column = *layout.row.Find(Field::kTime);
  TableClock clock;
  clock.time_column_ = column.index;
  if (const TableColumn* date = layout.row.Find(Field::kDate)) clock.date_column_ = date->index;
  if (const TableColumn* ns = layout.row.Find(Field::kNanoseconds)) {
    clock.nanoseconds_column_ = ns->index;
  }

  std::vector<double> times;
  for (const TableLine& row : first_rows) {
    const std::span<const std::string_view> cells = header.dialect.Split(row.text);
    if (column.index >= cells.size()) continue;
    const std::string_view cell = cells[column.index];
    if (const std::optional<double> time = ParseFinite(header.dialect.Plain(cell))) {
      times.push_back(*time);
    } else if (ParseTimestamp(cell).value_or(Timestamp{}).has_zone) {
      report.timescale = Timescale::kUtc;
    }
  }

  const std::string& unit = options.time_unit.empty() ? column.name.unit : options.time_unit;
  const std::string here = report.Where(header.line);
  if (column.name.unit == "gpst") report.timescale = Timescale::kGps;
  if (column.name.unit == "utc") report.timescale = Timescale::kUtc;
  if (const std::optional<int> decimals = DecimalsOfTimeUnit(unit)) {
    clock.decimals_ = *decimals;
  } else if (!times.empty() && !unit.empty() && !IsAmong(unit, "gps gpst utc unix epoch")) {
    return BadInput(here, ": the unit of ", Excerpt(header.names[column.index]),
                    " is not known. Give it with --time-unit s, ms, us or ns.");
  } else if (!clock.nanoseconds_column_) {
    clock.decimals_ =
        InferDecimals(times, SlowestLikelyStepS(layout, header, times.size()), here, report);
  }
  return clock;
}

std::optional<Time> TableClock::TimeOf(std::span<const std::string_view> cells,
                                       TableDialect& dialect) {
  const auto cell = [cells](size_t i) { return i < cells.size() ? cells[i] : std::string_view(); };
  const std::string_view text = cell(time_column_);
  if (const std::optional<int64_t> ns = ParseScaled(dialect.Plain(text), decimals_)) {
    if (!nanoseconds_column_) return Time{*ns};
    const std::optional<int64_t> more = ParseScaled(dialect.Plain(cell(*nanoseconds_column_)), 0);
    return more ? std::optional(Time{*ns} + Duration{*more}) : std::nullopt;
  }
  if (const std::optional<Timestamp> stamp = ParseTimestamp(text)) return stamp->time;
  const std::optional<Duration> time_of_day = ParseTimeOfDay(text);
  if (!time_of_day) return std::nullopt;
  if (const std::optional<Time> midnight = ParseDate(date_column_ ? cell(*date_column_) : "")) {
    last_ = *midnight + *time_of_day;
  } else {
    last_ = last_ ? NearestAt(*time_of_day, *last_) : Time{} + *time_of_day;
  }
  return last_;
}

}  // namespace afield
