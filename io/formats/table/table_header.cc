#include "io/formats/table/table_header.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_split.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/table/table_row.h"
#include "io/formats/words.h"

namespace afield {
namespace {

using Names = std::vector<std::string>;

constexpr size_t kMostColumns = 20'000;
constexpr std::string_view kTumNames = "t x y z qx qy qz qw";

// What unnamed columns may be, with or without the time. A 0 or a 1 is a matrix's constant.
constexpr std::string_view kUnnamedLayouts[] = {
    kTumNames, "t qx qy qz qw x y z", "t r11 r12 r13 x r21 r22 r23 y r31 r32 r33 z",
    "t r11 r12 r13 x r21 r22 r23 y r31 r32 r33 z 0 0 0 1",
    "t r11 r21 r31 0 r12 r22 r32 0 r13 r23 r33 0 x y z 1"};

bool IsRename(const std::string& column) { return column.find('=') != std::string::npos; }

// The column that a profile or an option describes, as in "head:-ax[g]". The file's own unit holds
// unless another is given.
ColumnName ColumnOfTarget(std::string_view target, std::string_view own_name) {
  const size_t colon = target.rfind(':');
  ColumnName column = ParseColumnName(target.substr(colon + 1));
  if (colon != std::string_view::npos) column.device = target.substr(0, colon);
  if (column.unit.empty()) {
    column.unit = BracketedUnit(own_name);
    if (!UnitFits(column)) column.unit.clear();
  }
  column.is_meant = true;
  return column;
}

// Appends the numbers of "(0.5, 1, 2)", "[0.5 1 2]" or "X=0.5 Y=1 Z=2".
void SplitVector(std::string_view cell, std::vector<std::string_view>& parts) {
  // With a decimal comma, a comma that separates has a space after it.
  const bool has_spaces = Trimmed(cell).find_first_of(" ;") != std::string_view::npos;
  for (absl::string_view piece :
       absl::StrSplit(ForAbseil(cell), absl::ByAnyChar(has_spaces ? "()[] ;" : "()[],"))) {
    std::string_view part(piece.data(), piece.size());
    if (part.ends_with(',')) part.remove_suffix(1);
    if (!part.empty()) parts.push_back(part.substr(part.find('=') + 1));
  }
}

class HeaderFinder {
 public:
  HeaderFinder(std::span<const TableLine> lines, const TableOptions& options, DecodeReport& report)
      : lines_(lines), options_(options), report_(report), header_{TableDialect::Sniff(lines)} {}

  absl::StatusOr<TableHeader> Find() {
    MeasureRows();
    if (widest_ > kMostColumns) {
      return BadInput(report_.origin, ": a line has ", widest_, " cells, and the limit is ",
                      kMostColumns, ". Export fewer columns.");
    }
    const bool given = !std::ranges::all_of(options_.columns, IsRename);
    const bool found = !options_.is_tum && options_.form.names.empty() &&
                       (options_.form.name_lines.empty() ? FindNames() : StackNames());
    if (!found && !given && header_.dialect.separator() == '\t') {
      // Tabs that only line the columns up may be doubled, or stand under a header with spaces.
      header_.dialect = header_.dialect.WithSeparator(TableDialect::kSpaces);
      return Find();
    }
    if (rows_.empty()) {
      return BadInput(report_.origin,
                      found ? ": it has a header and no rows. Record again."
                            : ": it is in no format that afield reads, and has no "
                              "rows of numbers. `afield import --list` lists the formats.");
    }
    if (!found) {
      header_.first_row = rows_.front();
      header_.line = lines_[rows_.front()].number;
    }
    AFIELD_RETURN_IF_ERROR(given ? UseGivenNames() : found ? FitNamesToRows() : FindLayout());
    header_.most_cells = std::max(header_.width, header_.names.size());
    header_.names.resize(header_.most_cells);
    for (const std::string& name : header_.names) {
      header_.columns.push_back(given ? ColumnOfTarget(name, "") : ColumnOf(name));
    }
    FindVectors();
    if (!given) AFIELD_RETURN_IF_ERROR(RenameByMeaning());
    for (size_t i = 0; i < header_.first_row; ++i) header_.title += lines_[i].text + "\n";
    for (const size_t row : rows_) {
      const std::span<const std::string_view> cells = header_.WithVectorParts(Cells(row));
      header_.first_rows.emplace_back(cells.begin(), cells.end());
    }
    return std::move(header_);
  }

 private:
  std::span<const std::string_view> Cells(size_t line) {
    return header_.dialect.Split(lines_[line].text);
  }
  bool by_spaces() const { return header_.dialect.separator() == TableDialect::kSpaces; }
  std::string Here() const { return report_.Where(header_.line); }

  // By the options, or else the profile, or else the name alone.
  ColumnName ColumnOf(const std::string& name) {
    for (const std::string& column : options_.columns) {
      const size_t equals = column.rfind('=');
      if (equals != std::string::npos && WordsOf(column.substr(0, equals)) == WordsOf(name)) {
        renamed_.push_back(column);
        ColumnName renamed = ColumnOfTarget(std::string_view(column).substr(equals + 1), name);
        renamed.rank = -2000;
        return renamed;
      }
    }
    const std::optional<std::pair<std::string, int>> known = NameInForm(options_.form, name);
    if (!known) return ParseColumnName(name);
    ColumnName column = ColumnOfTarget(known->first, name);
    column.rank = known->second - 1000;
    return column;
  }

  size_t CountKnown(std::span<const std::string> names) {
    return static_cast<size_t>(std::ranges::count_if(names, [this](const std::string& name) {
      return ColumnOf(name).field != Field::kUnknown || (!name.empty() && NamesVector(name));
    }));
  }

  // Finds the lines that hold values, and their usual width.
  void MeasureRows() {
    rows_.clear();
    std::map<size_t, size_t> rows_of_width;
    for (size_t i = 0; i < lines_.size(); ++i) {
      const std::span<const std::string_view> cells = Cells(i);
      widest_ = std::max(widest_, cells.size());
      if (IsCommentLine(lines_[i].text)) continue;
      const size_t values = header_.dialect.CountValues(cells);
      const bool leads_with_value = values > 0 && header_.dialect.CountValues(cells.first(1)) == 1;
      // Among stacked names, a title or a line of identifiers may have many numbers.
      if (!leads_with_value && !options_.form.name_lines.empty()) continue;
      if (values < (leads_with_value ? 2U : 3U)) continue;
      rows_.push_back(i);
      const size_t count = ++rows_of_width[cells.size()];
      const size_t best = rows_of_width[header_.width];
      if (count > best || (count == best && cells.size() > header_.width)) {
        header_.width = cells.size();
      }
    }
  }

  // Of a line that is no row. Empty if it cannot be the header.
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
    if (is_comment && by_spaces() && !rows_.empty()) {
      // A comment may be prose, and may go on after the names.
      if (names.size() < header_.width || CountKnown(std::span(names).subspan(header_.width)) > 0) {
        return {};
      }
      names.resize(header_.width);
      const bool leads_with_time = ColumnOf(names.front()).field == Field::kTime;
      if (!leads_with_time && CountKnown(names) + 1 < names.size()) return {};
    }
    return names;
  }

  // The header is the line above the rows that has the most names that we know.
  bool FindNames() {
    size_t most_known = 1;
    // A title may hold a few numbers, but hardly three lines of them.
    const size_t end = rows_.size() > 3 ? rows_[3] : rows_.empty() ? lines_.size() : rows_.back();
    for (size_t i = 0; i < end; ++i) {
      if (std::ranges::binary_search(rows_, i)) continue;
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

  // Joins the lines that the profile lists. A cell of the first also covers the empty ones after
  // it.
  bool StackNames() {
    if (rows_.empty()) return true;
    std::vector<size_t> above;
    for (size_t i = 0; i < rows_.front(); ++i) {
      if (!Cells(i).empty()) above.push_back(i);
    }
    std::vector<Names> stack;
    for (const int offset : options_.form.name_lines) {
      const size_t index = static_cast<size_t>(offset) + (offset < 0 ? above.size() : 0);
      if (index >= above.size()) return false;
      const std::span<const std::string_view> cells = Cells(above[index]);
      stack.emplace_back(cells.begin(), cells.end());
      header_.line = lines_[above[index]].number;
      header_.names.resize(std::max({header_.names.size(), cells.size(), header_.width}));
    }
    for (Names& line : stack) line.resize(header_.names.size());
    for (size_t i = 0; i < header_.names.size(); ++i) {
      if (i > 0 && stack[0][i].empty()) stack[0][i] = stack[0][i - 1];
      for (const Names& line : stack) {
        if (!line[i].empty()) header_.names[i] += (header_.names[i].empty() ? "" : "|") + line[i];
      }
    }
    header_.first_row = rows_.front();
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

  // Whole numbers that only rise are a time, such as an Arduino's millis(), and no coordinate.
  bool BeginsWithCounter() {
    std::optional<double> last;
    for (const size_t row : rows_) {
      const std::optional<double> count = header_.dialect.Number(Cells(row).front());
      if (!count || *count != std::floor(*count) || *count <= last) return false;
      last = count;
    }
    return rows_.size() > 2;
  }

  // Gives each part of a vector in one cell a column of its own, after the others.
  void FindVectors() {
    for (size_t i = 0; i < header_.most_cells; ++i) {
      const std::string name = header_.names[i];
      if (header_.columns[i].field != Field::kUnknown || !NamesVector(name)) continue;
      std::vector<std::string_view> parts;
      std::string cell;
      for (size_t row = 0; row < rows_.size() && cell.empty(); ++row) {
        if (const auto cells = Cells(rows_[row]); i < cells.size()) cell = cells[i];
      }
      SplitVector(cell, parts);
      if (parts.size() < 3 || parts.size() > 4) continue;
      const bool is_rotator = cell.find("P=") != std::string::npos;
      header_.is_unreal = header_.is_unreal || is_rotator || cell.starts_with("X=");
      const bool leads_with_w = parts.size() == 4 && options_.quat_order == "wxyz";
      const std::string_view axes = is_rotator ? "yzxw" : leads_with_w ? "wxyz" : "xyzw";
      const size_t bracket = std::min(name.find_first_of("(["), name.size());
      for (size_t part = 0; part < parts.size(); ++part) {
        header_.names.push_back(
            Cat(name.substr(0, bracket), " ", axes.substr(part, 1), name.substr(bracket)));
        header_.columns.push_back(ColumnOf(header_.names.back()));
      }
      header_.columns[i].is_meant = true;
      header_.vectors.push_back({i, parts.size()});
    }
  }

  // In OLD=NEW, OLD may be our name for a column and not the file's: "ax=ax[g]" suits "Accel X".
  absl::Status RenameByMeaning() {
    const std::vector<ColumnName> before = header_.columns;
    for (const std::string& option : options_.columns) {
      bool is_used = std::ranges::count(renamed_, option) > 0;
      const size_t equals = option.rfind('=');
      const ColumnName old = is_used ? ColumnName{} : ParseColumnName(option.substr(0, equals));
      for (size_t i = 0; i < before.size() && old.field != Field::kUnknown; ++i) {
        if (before[i].field != old.field ||
            (!old.device.empty() && old.device != before[i].device)) {
          continue;
        }
        ColumnName& column = header_.columns[i];
        column = ColumnOfTarget(std::string_view(option).substr(equals + 1), header_.names[i]);
        if (column.device.empty()) column.device = before[i].device;
        column.rank = before[i].rank;
        is_used = true;
      }
      if (is_used) continue;
      return BadInput(Here(), ": --columns has ", Excerpt(option),
                      ", but no column has that name. ",
                      header_.text.empty() ? "Name every column from the left."
                                           : Cat("The header is ", Excerpt(header_.text), "."));
    }
    return absl::OkStatus();
  }

  absl::Status FitNamesToRows() {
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
    header_.is_tum = by_spaces() && std::ranges::equal(header_.names, LayoutNames(kTumNames), {},
                                                       FieldNamed, FieldNamed);
    return absl::OkStatus();
  }

  absl::Status UseGivenNames() {
    if (std::ranges::any_of(options_.columns, IsRename)) {
      return BadInput(report_.origin,
                      ": --columns mixes names in order with OLD=NEW. Use one form or the other.");
    }
    if (options_.columns.size() > std::max(header_.width, header_.names.size())) {
      return BadInput(Here(), ": --columns names ", options_.columns.size(),
                      " columns, but the rows have ", header_.width, ". Name them from the left.");
    }
    header_.width = by_spaces() ? header_.width : std::max(header_.width, header_.names.size());
    header_.names = options_.columns;
    return absl::OkStatus();
  }

  static Names LayoutNames(std::string_view layout) {
    return absl::StrSplit(ForAbseil(layout), ' ');
  }
  static Field FieldNamed(const std::string& name) { return ParseColumnName(name).field; }

  // How far from a true rotation the usual row is, where these names say that it has one.
  double MisfitOf(const Names& names) {
    if (names.size() != header_.width) return 1;
    std::vector<double> misfits;
    for (const size_t row : rows_) {
      const std::span<const std::string_view> cells = Cells(row);
      if (cells.size() != header_.width) continue;
      double squares = 0;
      bool has_constants = true;
      std::array<double, 9> matrix{};
      for (size_t i = 0; i < names.size(); ++i) {
        const std::string& name = names[i];
        const double value = header_.dialect.Number(cells[i]).value_or(0);
        if (name == "0" || name == "1") has_constants &= value == (name == "1" ? 1 : 0);
        if (name.starts_with('q')) squares += value * value;
        if (IsAmong(name, "r11 r12 r13 r21 r22 r23 r31 r32 r33")) {
          matrix.at(static_cast<size_t>((name[1] - '1') * 3 + name[2] - '1')) = value;
        }
      }
      if (squares > 0) misfits.push_back(std::abs(squares - 1));
      if (matrix != std::array<double, 9>{})
        misfits.push_back(has_constants && RotationOfMatrix(matrix) ? 0 : 1);
    }
    if (misfits.empty()) return options_.form.names.empty() ? 1 : 0;
    std::ranges::sort(misfits);
    return misfits[(misfits.size() - 1) / 2];
  }

  // Empty if none fits. An earlier one wins unless it fits worse than rounding would explain.
  Names BestLayout() {
    Names best;
    double least = 0.1;
    for (Names& names : CandidateLayouts()) {
      const double misfit = options_.is_tum && names.size() == header_.width ? 0 : MisfitOf(names);
      if (misfit >= least) continue;
      best = std::move(names);
      least = misfit - 0.002;
    }
    return best;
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

  std::vector<Names> CandidateLayouts() {
    if (!options_.form.names.empty()) return {options_.form.names};
    std::vector<Names> candidates;
    if (!options_.may_be_poses) return candidates;
    for (const std::string_view layout :
         std::span(kUnnamedLayouts).first(options_.is_tum ? 1 : std::size(kUnnamedLayouts))) {
      Names names = LayoutNames(layout);
      candidates.push_back(names);
      if (!options_.is_tum && !BeginsWithCounter())
        candidates.emplace_back(names.begin() + 1, names.end());
      names.insert(names.begin(), "-");
      if (rows_.size() > 2 && HasIndexColumn()) candidates.push_back(names);
    }
    return candidates;
  }

  absl::Status FindLayout() {
    if (const std::optional<size_t> line = UnknownHeader(); line && !options_.is_tum) {
      return BadInput(report_.Where(lines_[*line].number), ": the names in the header ",
                      Excerpt(lines_[*line].text),
                      " are not known. Give new ones with --columns, such as t,x,y,z,qx,qy,qz,qw.");
    }
    if (Names names = BestLayout(); !names.empty()) {
      const auto qx = std::ranges::find(names, "qx");
      header_.is_tum = names.back() == "qw" && names.size() >= 8 && options_.form.names.empty();
      if (options_.form.names.empty() && qx != names.end() && options_.quat_order == "wxyz") {
        std::rotate(qx, qx + 3, qx + 4);
      }
      std::ranges::replace_if(
          names, [](const std::string& name) { return IsAmong(name, "0 1"); }, "-");
      header_.names = std::move(names);
      return absl::OkStatus();
    }
    if (options_.is_tum) {
      return BadInput(Here(), ": the rows have ", header_.width,
                      " columns, where TUM has 8: t x y z qx qy qz qw. Name them with --columns.");
    }
    return BadInput(Here(), ": it has no header to say what its ", header_.width, " columns are",
                    options_.form.names.empty() ? "" : ", and they do not fit the profile's names",
                    ". Name them with --columns, or in the rig's column map, as in "
                    "--columns 't,ax[g],ay[g],az[g],gx,gy,gz'.");
  }

  std::span<const TableLine> lines_;
  const TableOptions& options_;
  DecodeReport& report_;
  TableHeader header_;
  std::vector<size_t> rows_;  // Indices of lines.
  size_t widest_ = 0;
  Names renamed_;  // The options' columns that matched a name.
};

}  // namespace

std::span<const std::string_view> TableHeader::WithVectorParts(
    std::span<const std::string_view> cells) {
  if (vectors.empty()) return cells;
  scratch.assign(cells.begin(), cells.end());
  scratch.resize(most_cells);
  for (const VectorColumn& vector : vectors) {
    const size_t start = scratch.size();
    const std::string_view cell = scratch[vector.index];
    SplitVector(cell, scratch);
    // A vector of another length is no number, in any of its parts.
    if (scratch.size() != start + vector.size) scratch.resize(start);
    scratch.resize(start + vector.size, cell);
  }
  return scratch;
}

std::vector<std::string_view> TableHeader::FirstCells(size_t column) const {
  std::vector<std::string_view> cells;
  for (const std::vector<std::string>& row : first_rows) {
    if (column < row.size() && !row[column].empty()) cells.emplace_back(row[column]);
  }
  return cells;
}

absl::StatusOr<TableHeader> FindTableHeader(std::span<const TableLine> lines,
                                            const TableOptions& options, DecodeReport& report) {
  return HeaderFinder(lines, options, report).Find();
}

}  // namespace afield
