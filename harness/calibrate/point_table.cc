#include "harness/calibrate/point_table.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/base/text_encoding.h"
#include "io/formats/table/table_dialect.h"

namespace afield {
namespace {

constexpr std::array<std::string_view, 7> kPointColumns{
    "x_m", "y_m", "z_m", "tracker_x", "tracker_y", "tracker_z", "t_s"};
constexpr size_t kFirstTrackerColumn = 3;
constexpr size_t kTimeColumn = 6;
constexpr std::string_view kColumnsRemedy =
    "Name the columns x_m, y_m, z_m for the room's points, with tracker_x, tracker_y, tracker_z "
    "for the tracker's readings or t_s for times in a trace.";

// The cell of each of kPointColumns.
using PointLayout = std::array<std::optional<size_t>, kPointColumns.size()>;

bool IsBlankRow(std::string_view line) { return line.find_first_not_of(" \t,;") == line.npos; }

absl::StatusOr<std::vector<TableLine>> RowsOf(std::string_view text, const std::string& path) {
  std::vector<TableLine> rows;
  for (int64_t number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(std::min<size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
    const bool is_excels_hint = rows.empty() && line.starts_with("sep=");
    if (IsBlankRow(line) || IsCommentLine(line) || is_excels_hint) continue;
    if (rows.size() > kMaxTablePoints) {
      return BadInput(path, ":", number, ": there are over ", kMaxTablePoints,
                      " points. A dozen, far apart, are enough.");
    }
    rows.push_back({std::string(line), number});
  }
  return rows;
}

// "World X (m)" and "x" are both "x_m".
std::string PointColumnName(std::string_view cell) {
  std::string name;
  for (const char c : cell) {
    const auto byte = static_cast<unsigned char>(c);
    if (absl::ascii_isalnum(byte)) name += absl::ascii_tolower(byte);
  }
  for (const std::string_view prefix : {"world", "room"}) {
    if (name.starts_with(prefix)) name.erase(0, prefix.size());
  }
  if (name == "x" || name == "y" || name == "z") name += 'm';
  for (const std::string_view column : kPointColumns) {
    std::string plain(column);
    std::erase(plain, '_');
    if (name == plain) return std::string(column);
  }
  return "";
}

absl::StatusOr<PointLayout> LayoutOfHeader(std::span<const std::string_view> cells,
                                           const std::string& place) {
  PointLayout layout;
  for (size_t cell = 0; cell < cells.size(); ++cell) {
    const std::string name = PointColumnName(cells[cell]);
    for (size_t i = 0; i < kPointColumns.size(); ++i) {
      if (name != kPointColumns[i]) continue;
      if (layout[i]) return BadInput(place, "two columns are ", name, ". ", kColumnsRemedy);
      layout[i] = cell;
    }
  }
  const bool has_tracker = layout[3] || layout[4] || layout[5];
  for (size_t i = 0; i < (has_tracker ? kTimeColumn : kFirstTrackerColumn); ++i) {
    if (!layout[i]) return BadInput(place, "no column is ", kPointColumns[i], ". ", kColumnsRemedy);
  }
  return layout;
}

// With no header, a row is the room's point, after the tracker's if there are two.
absl::StatusOr<PointLayout> LayoutOfBareRow(size_t cells, const std::string& place) {
  if (cells == 3) return PointLayout{0, 1, 2};
  if (cells == 6) return PointLayout{3, 4, 5, 0, 1, 2};
  return BadInput(place, "with no header a row has 3 or 6 numbers, and this has ", cells, ". ",
                  kColumnsRemedy);
}

// A row of units, below the header, which agrees with it.
bool IsRowOfMetres(std::span<const std::string_view> cells, const PointLayout& layout) {
  return std::all_of(layout.begin(), layout.begin() + 3, [cells](std::optional<size_t> cell) {
    const std::string_view unit = cell < cells.size() ? cells[cell.value_or(0)] : "";
    return unit == "m" || unit == "(m)" || unit == "[m]";
  });
}

absl::StatusOr<MeasuredPoint> PointOfRow(std::span<const std::string_view> cells,
                                         const PointLayout& layout, TableDialect& dialect,
                                         const std::string& place) {
  constexpr double kLargest = 1e10;
  std::array<double, kPointColumns.size()> numbers{};
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (!layout[i]) continue;
    const std::string_view cell = *layout[i] < cells.size() ? cells[*layout[i]] : "";
    const std::optional<double> number = dialect.Number(cell);
    if (!number || !(std::abs(*number) <= kLargest)) {
      return BadInput(place, kPointColumns[i], " is \"", cell.substr(0, 40),
                      "\". Give a number, or take the row out.");
    }
    numbers[i] = *number;
  }
  MeasuredPoint point{.room_m = {numbers[0], numbers[1], numbers[2]}};
  if (layout[kFirstTrackerColumn]) point.tracker = {numbers[3], numbers[4], numbers[5]};
  if (layout[kTimeColumn]) point.time = Time{} + Seconds(numbers[kTimeColumn]);
  return point;
}

}  // namespace

absl::StatusOr<PointTable> ParsePointTable(std::string_view bytes, const std::string& path) {
  constexpr size_t kRowsSniffed = 50;
  AFIELD_ASSIGN_OR_RETURN(const std::vector<TableLine> rows, RowsOf(ToUtf8(bytes), path));
  TableDialect dialect =
      TableDialect::Sniff(std::span(rows).first(std::min(rows.size(), kRowsSniffed)));
  PointTable table{path};
  absl::StatusOr<PointLayout> layout = absl::NotFoundError("");
  size_t width = 0;
  for (const TableLine& row : rows) {
    const std::string place = Cat(path, ":", row.number, ": ");
    const std::span<const std::string_view> cells = dialect.Split(row.text);
    const size_t values = dialect.CountValues(cells);
    if (!layout.ok() && values < 3) {
      // A title, or else the header.
      if (cells.size() >= 3) layout = LayoutOfHeader(cells, place);
      width = cells.size();
      continue;
    }
    if (absl::IsNotFound(layout.status())) {
      width = cells.size();
      layout = LayoutOfBareRow(width, place);
    }
    AFIELD_RETURN_IF_ERROR(layout.status());
    if (values == 0 && table.points.empty() && IsRowOfMetres(cells, *layout)) continue;
    if (cells.size() > width) {
      return BadInput(place, "this row has ", cells.size(), " cells, and the first has ", width,
                      ". With decimal commas, separate the cells by semicolons.");
    }
    AFIELD_ASSIGN_OR_RETURN(MeasuredPoint point, PointOfRow(cells, *layout, dialect, place));
    point.line = row.number;
    table.points.push_back(point);
  }
  if (table.points.empty()) return BadInput(path, ": there is no point in it. ", kColumnsRemedy);
  return table;
}

}  // namespace afield
