#include "io/formats/table/table_header.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/table/column_name.h"
#include "io/formats/words.h"

namespace afield {
namespace {

using Names = std::vector<std::string>;

constexpr size_t kTumWidth = 8;

bool IsRename(const std::string& column) { return column.find('=') != std::string::npos; }

size_t CountKnown(std::span<const std::string> names) {
  return static_cast<size_t>(std::count_if(names.begin(), names.end(), [](const std::string& name) {
    return ParseColumnName(name).field != Field::kUnknown;
  }));
}

bool NamesTumColumns(const Names& names) {
  for (size_t i = 0; i < names.size(); ++i) {
    const Field wanted = i == 0 ? Field::kTime : Field::kX + static_cast<int>(i - 1);
    if (ParseColumnName(names[i]).field != wanted) return false;
  }
  return names.size() == kTumWidth;
}

class HeaderFinder {
 public:
  HeaderFinder(std::span<const TableLine> lines, const TableOptions& options, DecodeReport& report)
      : lines_(lines), options_(options), report_(report), header_{TableDialect::Sniff(lines)} {}

  absl::StatusOr<TableHeader> Find() {
    MeasureRows();
    const bool given = !std::all_of(options_.columns.begin(), options_.columns.end(), IsRename);
    const bool found = !options_.is_tum && FindNames();
    if (!found && !given && header_.dialect.separator() == '\t') {
      // Tabs that only line the columns up may be doubled, or stand under a header with spaces.
      header_.dialect = header_.dialect.WithSeparator(TableDialect::kSpaces);
      return Find();
    }
    if (rows_.empty()) {
      return BadInput(report_.origin,
                      found ? ": it has a header and no rows. Record again."
                            : ": it is in no format that afield reads, and has no "
                              "rows of numbers. `afield import --help` lists the formats.");
    }
    if (!found) {
      header_.first_row = rows_.front();
      header_.line = lines_[rows_.front()].number;
    }
    if (given) {
      AFIELD_RETURN_IF_ERROR(UseGivenNames());
    } else if (found) {
      AFIELD_RETURN_IF_ERROR(FitNamesToRows());
    } else {
      AFIELD_RETURN_IF_ERROR(CheckRenamed());
      AFIELD_RETURN_IF_ERROR(AssumeTum());
    }
    return std::move(header_);
  }

 private:
  std::span<const std::string_view> Cells(size_t line) {
    return header_.dialect.Split(lines_[line].text);
  }
  bool by_spaces() const { return header_.dialect.separator() == TableDialect::kSpaces; }
  std::string Here() const { return report_.Where(header_.line); }

  // Finds the lines that hold values, and their usual width.
  void MeasureRows() {
    rows_.clear();
    std::map<size_t, size_t> rows_of_width;
    for (size_t i = 0; i < lines_.size(); ++i) {
      if (IsCommentLine(lines_[i].text)) continue;
      const std::span<const std::string_view> cells = Cells(i);
      const size_t values = header_.dialect.CountValues(cells);
      const bool leads_with_value = values > 0 && header_.dialect.CountValues(cells.first(1)) == 1;
      if (values < (leads_with_value ? 2U : 3U)) continue;
      rows_.push_back(i);
      const size_t count = ++rows_of_width[cells.size()];
      const size_t best = rows_of_width[header_.width];
      if (count > best || (count == best && cells.size() > header_.width)) {
        header_.width = cells.size();
      }
    }
  }

  // Of a line that is no row, after renaming. Empty if it cannot be the header.
  Names NamesIn(size_t line) {
    std::string_view text = lines_[line].text;
    const bool is_comment = IsCommentLine(text);
    if (is_comment && by_spaces()) {
      text.remove_prefix(std::min(text.find_first_not_of("#%/ \t"), text.size()));
      const size_t colon = text.find(':');  // As in "# columns: t x y z".
      if (colon < text.find('(')) text.remove_prefix(colon + 1);
    }
    const std::span<const std::string_view> cells = header_.dialect.Split(text);
    Names names(cells.begin(), cells.end());
    for (std::string& name : names) name = Renamed(name);
    if (is_comment && by_spaces() && !rows_.empty()) {
      // A comment may be prose, and may go on after the names.
      if (names.size() < header_.width || CountKnown(std::span(names).subspan(header_.width)) > 0) {
        return {};
      }
      names.resize(header_.width);
      const bool leads_with_time = ParseColumnName(names.front()).field == Field::kTime;
      if (!leads_with_time && CountKnown(names) + 1 < names.size()) return {};
    }
    return names;
  }

  std::string Renamed(const std::string& name) {
    for (const std::string& column : options_.columns) {
      const size_t equals = column.find('=');
      if (equals != std::string::npos && WordsOf(column.substr(0, equals)) == WordsOf(name)) {
        renamed_.push_back(column);
        return column.substr(equals + 1);
      }
    }
    return name;
  }

  // The header is the line above the rows that has the most names that we know.
  bool FindNames() {
    size_t most_known = 1;
    // A title may hold a few numbers, but hardly three lines of them.
    const size_t end = rows_.size() > 3 ? rows_[3] : rows_.empty() ? lines_.size() : rows_.back();
    for (size_t i = 0; i < end; ++i) {
      if (std::binary_search(rows_.begin(), rows_.end(), i)) continue;
      Names names = NamesIn(i);
      const size_t known = CountKnown(names);
      if (known <= most_known || (IsCommentLine(lines_[i].text) && known < 3)) continue;
      most_known = known;
      header_.names = std::move(names);
      header_.text = lines_[i].text;
      header_.line = lines_[i].number;
      header_.first_row = i + 1;
    }
    if (header_.names.empty()) return false;
    std::erase_if(rows_, [this](size_t row) { return row < header_.first_row; });
    TakeRowOfUnits();
    if (rows_.empty()) TakeAnyLinesAsRows();
    return true;
  }

  // So that each is refused for its own reason.
  void TakeAnyLinesAsRows() {
    header_.width = header_.names.size();
    for (size_t i = header_.first_row; i < lines_.size(); ++i) {
      if (!IsCommentLine(lines_[i].text) && !Cells(i).empty()) rows_.push_back(i);
    }
  }

  void TakeRowOfUnits() {
    const size_t line = header_.first_row;
    if (rows_.empty() || line == rows_.front() || IsCommentLine(lines_[line].text)) return;
    const std::span<const std::string_view> cells = Cells(line);
    if (cells.size() > header_.names.size() || header_.dialect.CountValues(cells) > 0) return;
    Names names = header_.names;
    for (size_t i = 0; i < cells.size(); ++i) {
      if (cells[i].empty()) continue;
      names[i] += Cat(" (", cells[i], ")");
      if (!ScaleOf(ParseColumnName(names[i]))) return;
    }
    header_.names = std::move(names);
    ++header_.first_row;
  }

  // Whether the first column just numbers the rows.
  bool HasIndexColumn() {
    std::optional<double> last;
    for (size_t i = 0; i < std::min<size_t>(rows_.size(), 5); ++i) {
      const std::optional<double> index = header_.dialect.Number(Cells(rows_[i]).front());
      if (!index || (last ? *index != *last + 1 : *index != 0 && *index != 1)) return false;
      last = index;
    }
    return true;
  }

  absl::Status CheckRenamed() const {
    for (const std::string& column : options_.columns) {
      if (std::count(renamed_.begin(), renamed_.end(), column) == 0) {
        return BadInput(
            Here(), ": --columns has ", Excerpt(column), ", but no column has that name. ",
            header_.names.empty() ? "No header is known, so name every column from the left."
                                  : Cat("The header is ", Excerpt(header_.text), "."));
      }
    }
    return absl::OkStatus();
  }

  absl::Status FitNamesToRows() {
    AFIELD_RETURN_IF_ERROR(CheckRenamed());
    if (header_.width == header_.names.size() + 1 && HasIndexColumn()) {
      header_.names.insert(header_.names.begin(), "");
    }
    if (header_.width > header_.names.size() ||
        (by_spaces() && header_.width < header_.names.size())) {
      return BadInput(Here(), ": the header names ", header_.names.size(),
                      " columns, but the rows have ", header_.width,
                      header_.dialect.separator() == ',' ? ", perhaps through decimal commas" : "",
                      ". Mend the header, or name every column with --columns.");
    }
    header_.is_tum = by_spaces() && NamesTumColumns(header_.names);
    return absl::OkStatus();
  }

  absl::Status UseGivenNames() {
    if (std::any_of(options_.columns.begin(), options_.columns.end(), IsRename)) {
      return BadInput(report_.origin,
                      ": --columns mixes names in order with OLD=NEW. Use one form or the other.");
    }
    if (options_.columns.size() > std::max(header_.width, header_.names.size())) {
      return BadInput(Here(), ": --columns names ", options_.columns.size(),
                      " columns, but the rows have ", header_.width, ". Name them from the left.");
    }
    header_.names = options_.columns;
    return absl::OkStatus();
  }

  // Whether the last four columns hold quaternions, in any of the rows that have one at all.
  bool EndsInQuaternions() {
    size_t unit = 0;
    size_t other = 0;
    for (const size_t row : rows_) {
      const std::span<const std::string_view> cells = Cells(row);
      if (cells.size() != header_.width) continue;
      double squared = 0;
      for (const std::string_view cell : cells.last(4)) {
        squared += std::pow(header_.dialect.Number(cell).value_or(0), 2);
      }
      if (squared > 0) ++(squared > 0.16 && squared < 6.25 ? unit : other);
    }
    return unit >= other;
  }

  // A line of as many words as there are columns, just above the rows.
  std::optional<size_t> UnknownHeader() {
    if (rows_.front() == 0) return std::nullopt;
    const size_t above = rows_.front() - 1;
    if (IsCommentLine(lines_[above].text) || Cells(above).size() != header_.width ||
        header_.dialect.CountValues(Cells(above)) > 0) {
      return std::nullopt;
    }
    return above;
  }

  absl::Status AssumeTum() {
    const bool indexed = header_.width == kTumWidth + 1 && rows_.size() > 2 && HasIndexColumn();
    const bool fits = header_.width == kTumWidth || indexed;
    if (options_.is_tum && !fits) {
      return BadInput(Here(), ": the rows have ", header_.width,
                      " columns, where TUM has 8: t x y z qx qy qz qw. Name them with --columns.");
    }
    if (const std::optional<size_t> line = UnknownHeader(); line && !options_.is_tum) {
      return BadInput(report_.Where(lines_[*line].number), ": the names in the header ",
                      Excerpt(lines_[*line].text),
                      " are not known. Give new ones with --columns, such as t,x,y,z,qx,qy,qz,qw.");
    }
    if (!options_.is_tum && !(fits && EndsInQuaternions())) {
      return BadInput(Here(), ": it has no header to say what its ", header_.width,
                      " columns are. Name them with --columns, or in the rig's column map, as in "
                      "--columns 't,ax[g],ay[g],az[g],gx,gy,gz'.");
    }
    header_.names = {"t", "x", "y", "z", "qx", "qy", "qz", "qw"};
    if (options_.quat_order == "wxyz") {
      std::rotate(header_.names.begin() + 4, header_.names.end() - 1, header_.names.end());
    } else if (options_.quat_order.empty() && !options_.is_tum && !by_spaces()) {
      report_.warnings.push_back(
          Cat(Here(),
              ": it has no header, and is read as TUM: t, x, y, z, qx, qy, qz, qw. If w "
              "comes first, give --quat-order wxyz."));
    }
    if (indexed) header_.names.insert(header_.names.begin(), "");
    header_.is_tum = true;
    return absl::OkStatus();
  }

  std::span<const TableLine> lines_;
  const TableOptions& options_;
  DecodeReport& report_;
  TableHeader header_;
  std::vector<size_t> rows_;  // Indices of lines.
  Names renamed_;             // The options' columns that matched a name.
};

}  // namespace

absl::StatusOr<TableHeader> FindTableHeader(std::span<const TableLine> lines,
                                            const TableOptions& options, DecodeReport& report) {
  return HeaderFinder(lines, options, report).Find();
}

}  // namespace afield
