#include "io/formats/table/table_layout.h"

#include <algorithm>
#include <climits>
#include <cmath>
#include <tuple>
#include <utility>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/numbers.h"
#include "io/formats/table/table_row.h"
#include "io/formats/words.h"

namespace afield {
namespace {

void MoveColumn(ColumnSet& set, Field from, Field to) {
  set[to] = std::exchange(set[from], std::nullopt);
  if (std::optional<TableColumn>& moved = set[to]) moved->name.field = to;
}

template <typename Visit>
void ForEachColumn(ColumnSet& set, const Visit& visit) {
  for (Field field = Field::kTime; field != Field::kCount; field = field + 1) {
    if (std::optional<TableColumn>& column = set[field]) visit(*column);
  }
}

bool HasAnyOf(const ColumnSet& set, Field first, Field last) {
  for (Field field = first; field <= last; field = field + 1) {
    if (set.Has(field)) return true;
  }
  return false;
}

class LayoutMaker {
 public:
  LayoutMaker(TableHeader& header, const TableOptions& options, DecodeReport& report)
      : header_(header), options_(options), report_(report), here_(report.Where(header.line)) {}

  absl::StatusOr<TableLayout> Make() {
    ReadTitle();
    NameBareQuaternions();
    GroupColumns();
    ColumnSet& row = layout_.row;
    if (!row.Has(Field::kKind, 2)) row.Drop(Field::kKind, Field::kDetails);
    if (row.Has(Field::kRole)) row.Drop(Field::kDevice, Field::kDevice);
    const bool has_imu = std::ranges::any_of(layout_.devices, [](const ColumnSet& set) {
      return set.Has(Field::kGx, 3) || set.Has(Field::kAx, 3);
    });
    for (ColumnSet& set : layout_.devices) {
      // Beside an IMU, "thing_x" is some other sensor and no place.
      if (has_imu && set.Has(Field::kX) && set.Find(Field::kX)->name.is_bare_axis &&
          !set.device().empty() && !HasAnyOf(set, Field::kQx, Field::kYaw)) {
        set.Drop(Field::kX, Field::kZ);
      }
      AFIELD_RETURN_IF_ERROR(KeepWhatIsUsed(set));
      AFIELD_RETURN_IF_ERROR(SetScales(set));
    }
    std::erase_if(layout_.devices,
                  [](const ColumnSet& set) { return !HasAnyOf(set, Field::kX, Field::kTrigger); });
    const std::string names = Excerpt(absl::StrJoin(header_.names, ","));
    if (layout_.devices.empty()) {
      return BadInput(
          here_, ": the columns ", names,
          " hold no whole position (x, y, z), quaternion (qx, qy, qz, qw), IMU reading "
          "(gx, gy, gz, ax, ay, az) or fix (lat, lon). Rename them with --columns OLD=NEW.");
    }
    if (!ChooseTime()) {
      return BadInput(
          here_, ": none of the columns ", names,
          " is a time. Name it with --columns OLD=t, or give the rows' rate with --rate.");
    }
    WarnOfUnusedColumns();
    return std::move(layout_);
  }

 private:
  void ReadTitle() {
    const TableForm& form = options_.form;
    const auto number = [this](const TableFact& fact) {
      const std::string word = fact.In(header_.title);
      std::string_view rest = word;
      const std::optional<double> value = TakeNumber<double>(rest);
      return value >= 1e-3 && value <= 1e9 ? value : std::nullopt;
    };
    layout_.rate_hz = number(form.rate_hz);
    if (const std::optional<double> ms = number(form.period_ms)) layout_.rate_hz = 1000 / *ms;
    layout_.conventions = form.conventions;
    layout_.conventions.may_lead_with_w = header_.is_tum ||
                                          (header_.text.empty() && form.name_lines.empty()) ||
                                          !header_.vectors.empty();
    length_unit_ = form.units.In(header_.title);
    if (header_.is_unreal && form.conventions.axes.empty()) {
      layout_.conventions.axes = "unreal";
      length_unit_ = "cm";
    }
    layout_.axes = options_.axes.empty() ? layout_.conventions.axes : options_.axes;
    layout_.euler = options_.euler.empty() ? form.euler.In(header_.title) : options_.euler;
    if (std::ranges::count(EulerOrders(), layout_.euler) == 0) layout_.euler.clear();
  }

  // An x, y and z that stand next to a w are a quaternion's, whatever else has those names.
  void NameBareQuaternions() {
    std::vector<ColumnName>& columns = header_.columns;
    const auto are_bare = [&columns](size_t first, const ColumnName& w) {
      return first < columns.size() && first + 3 <= columns.size() &&
             std::ranges::all_of(
                 std::span(columns).subspan(first, 3), [&w](const ColumnName& name) {
                   return name.is_bare_axis && name.field <= Field::kZ && name.device == w.device;
                 });
    };
    for (size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].field != Field::kQw || !columns[i].is_bare_axis) continue;
      const size_t first = are_bare(i + 1, columns[i]) ? i + 1 : i - 3;
      if (!are_bare(first, columns[i])) continue;
      for (ColumnName& name : std::span(columns).subspan(first, 3)) name.field = name.field + 3;
    }
  }

  void GroupColumns() {
    std::vector<ColumnSet>& devices = layout_.devices;
    for (size_t i = 0; i < header_.columns.size(); ++i) {
      const ColumnName& name = header_.columns[i];
      if (name.field == Field::kUnknown || name.field == Field::kTime) continue;
      ColumnSet* set = &layout_.row;
      if (name.field >= Field::kX) {
        const auto found = std::ranges::find(devices, name.device, &ColumnSet::device);
        if (found == devices.end() && devices.size() == DecodeReport::kMaxChannels) continue;
        set = found != devices.end() ? &*found : &devices.emplace_back(name.device);
      } else if (name.field >= Field::kDevice && !name.device.empty()) {
        continue;
      }
      std::optional<TableColumn>& slot = (*set)[name.field];
      if (!slot || name.rank < slot->name.rank) slot = TableColumn{i, name};
    }
  }

  // Whether the column's first cells are mostly times, and not all the same one.
  bool Rises(size_t column) {
    const std::vector<std::string_view> cells = header_.FirstCells(column);
    if (cells.size() * 2 < header_.first_rows.size() ||
        header_.dialect.CountValues(cells) * 2 <= cells.size()) {
      return false;
    }
    size_t falls = 0;
    for (size_t i = 1; i < cells.size(); ++i) {
      if (header_.dialect.Number(cells[i]) < header_.dialect.Number(cells[i - 1])) ++falls;
    }
    return falls * 4 <= cells.size() && (cells.size() == 1 || cells.front() != cells.back());
  }

  // Such as a clock in whole seconds, beside one in milliseconds.
  bool IsCoarse(size_t column) const {
    const TableColumn* nanoseconds = layout_.row.Find(Field::kNanoseconds);
    if (nanoseconds != nullptr && IsBeside(*nanoseconds, {column})) return false;
    std::vector<std::string_view> cells = header_.FirstCells(column);
    const auto repeats = cells.end() - std::unique(cells.begin(), cells.end());
    return repeats * 2 > std::ssize(cells);
  }

  // The best-named column that rises. One whose name only mentions time has to rise.
  bool ChooseTime() {
    ColumnSet& row = layout_.row;
    std::optional<TableColumn>& time = row[Field::kTime];
    std::tuple best(true, true, INT_MAX);
    for (size_t i = 0; i < header_.columns.size() && options_.needs_time; ++i) {
      ColumnName name = header_.columns[i];
      const bool is_named = name.field == Field::kTime;
      if (name.field == Field::kUnknown && !name.is_meant) name = LooseTimeName(header_.names[i]);
      if (name.field != Field::kTime) continue;
      const bool rises = Rises(i);
      const std::tuple merit(!rises, !is_named || IsCoarse(i), name.rank);
      if (merit < best && (is_named || (rises && !row.Has(Field::kUtc)))) {
        best = merit;
        time = TableColumn{i, name};
      }
    }
    if (!time && row.Has(Field::kUtc)) {
      MoveColumn(row, Field::kUtc, Field::kTime);
      report_.timescale = Timescale::kUtc;
    }
    if (!time) MoveColumn(row, Field::kDate, Field::kTime);
    if (!time || !row.Has(Field::kNanoseconds) || !IsBeside(*time, *row[Field::kNanoseconds])) {
      row[Field::kNanoseconds].reset();
    }
    if (time || !layout_.rate_hz || (row.Has(Field::kFrame) && !Rises(row[Field::kFrame]->index))) {
      const bool was_needed = !time && row.Has(Field::kFrame);
      row[Field::kFrame].reset();
      if (was_needed) layout_.rate_hz.reset();
    }
    if (!options_.needs_time) row.Drop(Field::kTime, Field::kDate);
    return !options_.needs_time || time || layout_.rate_hz;
  }

  static bool IsBeside(const TableColumn& a, const TableColumn& b) {
    return a.index + 1 == b.index || b.index + 1 == a.index;
  }

  // Gives the names x, y, z and w to a quaternion whose columns are numbered.
  absl::Status NameQuaternion(ColumnSet& set) const {
    const Field first = set.Has(Field::kQ0) ? Field::kQ0 : Field::kQ1;
    if (set.Has(first, 4) && !set.Has(Field::kQx, 4)) {
      if (options_.quat_order.empty()) {
        return BadInput(here_,
                        ": the quaternion's columns are numbered, so w may be first or last. "
                        "Say which with --quat-order wxyz or --quat-order xyzw.");
      }
      const int x_offset = options_.quat_order == "wxyz" ? 1 : 0;
      for (int i = 0; i < 4; ++i) MoveColumn(set, first + (i + x_offset) % 4, Field::kQx + i);
    } else if (header_.is_tum && !header_.text.empty() && options_.quat_order == "wxyz") {
      // The option is believed over a comment.
      std::rotate(&set[Field::kQx], &set[Field::kQy], &set[Field::kQw] + 1);
    }
    set.Drop(Field::kQ0, Field::kQ4);
    return absl::OkStatus();
  }

  // Leaves a matrix's rotation in the first nine of its fields, row by row, and its translation as
  // the position. The file may count from 0 or 1, and may have the translation as its last row.
  void NameMatrix(ColumnSet& set) {
    const int base = set.Has(Field::kMatrix) ? 0 : 1;
    const auto field = [base](int row, int column) {
      return Field::kMatrix + (5 * (row + base) + column + base);
    };
    bool is_transposed = false;
    for (int i = 0; i < 3; ++i) {
      if (!set.Has(field(3, i))) continue;
      for (const std::string_view cell : header_.FirstCells(set.Find(field(3, i))->index)) {
        is_transposed = is_transposed || header_.dialect.Number(cell).value_or(0) != 0;
      }
    }
    ColumnSet old = set;
    const auto take = [&](int row, int column, Field to) {
      set[to] = old[is_transposed ? field(column, row) : field(row, column)];
      if (std::optional<TableColumn>& moved = set[to]) moved->name.field = to;
    };
    set.Drop(Field::kMatrix, Field::kMatrixEnd);
    for (int i = 0; i < 9; ++i) take(i / 3, i % 3, Field::kMatrix + i);
    for (int i = 0; i < 3 && !old.Has(Field::kX, 3); ++i) take(i, 3, Field::kX + i);
  }

  // Keeps one whole form of the rotation, the least ambiguous.
  absl::Status KeepOneRotation(ColumnSet& set) {
    AFIELD_RETURN_IF_ERROR(NameQuaternion(set));
    if (HasAnyOf(set, Field::kMatrix, Field::kMatrixEnd)) NameMatrix(set);
    if (set.Has(Field::kQx, 3) && !set.Has(Field::kQw)) {
      for (int i = 0; i < 3; ++i) MoveColumn(set, Field::kQx + i, Field::kRx + i);
    }
    bool is_found = false;
    for (const auto& [first, count] : {std::pair(Field::kQx, 4),
                                       {Field::kMatrix, 9},
                                       {Field::kRoll, 3},
                                       {Field::kRx, 3},
                                       {Field::kFacingX, 3}}) {
      if (is_found || !set.Has(first, count)) set.Drop(first, first + (count - 1));
      is_found = is_found || set.Has(first);
    }
    if (!set.Has(Field::kRx) || !layout_.euler.empty() || IsAmong(layout_.axes, "unity unreal")) {
      return absl::OkStatus();
    }
    if (!set.Has(Field::kX, 3) && HasAnyOf(set, Field::kGx, Field::kLon)) {
      set.Drop(Field::kRx, Field::kRz);
      return absl::OkStatus();
    }
    return BadInput(here_, ": ", Excerpt(header_.names[set.Find(Field::kRx)->index]),
                    " is one of three angles, and nothing says in which order they turn. Give "
                    "--axes unity or --axes unreal for those engines' own, or else --euler, as in "
                    "--euler zyx, or --euler vector for an axis scaled by its angle.");
  }

  // In a table with a kind column, each row holds just one kind, so none has to win.
  absl::Status KeepWhatIsUsed(ColumnSet& set) {
    const bool rows_have_kinds = layout_.row.Has(Field::kKind);
    // A tracked pose says more than the IMU in it, but an orientation is only its estimate.
    const bool is_tracked =
        set.Has(Field::kX, 3) && !set.Find(Field::kX)->name.is_bare_axis && !set.device().empty();
    if (!rows_have_kinds && set.Has(Field::kGx, 6) && !is_tracked) set.Drop(Field::kX, Field::kYaw);
    AFIELD_RETURN_IF_ERROR(KeepOneRotation(set));
    for (const Field first : {Field::kX, Field::kGx, Field::kAx, Field::kMx}) {
      if (!set.Has(first, 3)) set.Drop(first, first + 2);
    }
    // A direction alone may be anything's, such as an eye's.
    if (!set.Has(Field::kX)) set.Drop(Field::kFacingX, Field::kFacingZ);
    // With no "ew" beside it, "ns" is the number of satellites.
    if (!set.Has(Field::kEastWest) && !set.Has(Field::kSatellites)) {
      MoveColumn(set, Field::kNorthSouth, Field::kSatellites);
    }
    if (!set.Has(Field::kNorthSouth, 2)) set.Drop(Field::kNorthSouth, Field::kEastWest);
    if (!set.Has(Field::kLat, 2)) set.Drop(Field::kLat, Field::kFixTime);
    if (rows_have_kinds) return absl::OkStatus();
    if (set.Has(Field::kLat)) set.Drop(Field::kX, Field::kZ);
    if (HasAnyOf(set, Field::kX, Field::kYaw)) set.Drop(Field::kGx, Field::kMz);
    return absl::OkStatus();
  }

  // For a producer whose versions differ. Gravity is 1 in one unit and 9.8 in the other.
  std::string UnitOfGravity(const ColumnSet& set) {
    double squares = 0;
    for (int i = 0; i < 3; ++i) {
      for (const std::string_view cell : header_.FirstCells(set.Find(Field::kAx + i)->index)) {
        squares += std::pow(header_.dialect.Number(cell).value_or(0), 2);
      }
    }
    return squares < 16 * static_cast<double>(header_.first_rows.size()) ? "g" : "ms2";
  }

  void SettleUnit(const ColumnSet& set, ColumnName& name) {
    Conventions& stated = layout_.conventions;
    if (name.field <= Field::kZ) {
      if (name.unit.empty()) name.unit = length_unit_;
      stated.has_length_unit = stated.has_length_unit || !name.unit.empty();
      if (options_.keep_lengths) name.unit.clear();
    } else if (name.field >= Field::kRx && name.field <= Field::kYaw) {
      if (!options_.angle_unit.empty()) name.unit = options_.angle_unit;
      layout_.assumes_degrees |= name.unit.empty() && !IsAmong(layout_.axes, "unity unreal");
    } else if (name.field >= Field::kAx && name.field <= Field::kAz &&
               name.unit == kEitherGravityUnit) {
      name.unit = UnitOfGravity(set);
    }
    if (name.field == Field::kGx && !name.unit.empty()) stated.has_gyro_unit = true;
    if (name.field == Field::kMx && !name.unit.empty()) stated.has_mag_unit = true;
  }

  absl::Status SetScales(ColumnSet& set) {
    // A fix can do without these.
    for (Field field = Field::kHeight; field <= Field::kCourse; field = field + 1) {
      if (set.Has(field) && !ScaleOf(set.Find(field)->name)) set.Drop(field, field);
    }
    absl::Status status;
    ForEachColumn(set, [&](TableColumn& column) {
      SettleUnit(set, column.name);
      const std::optional<double> scale = ScaleOf(column.name);
      column.scale = scale.value_or(1);
      if (scale) return;
      status.Update(BadInput(here_, ": the unit of ", Excerpt(header_.names[column.index]),
                             " is not known. Give a known one with --columns 'OLD=NAME[UNIT]'."));
    });
    return status;
  }

  void WarnOfUnusedColumns() {
    constexpr size_t kMostListed = 20;
    std::vector<std::string> unused = header_.names;
    for (size_t i = 0; i < unused.size(); ++i) {
      if (header_.columns[i].is_meant) unused[i].clear();
    }
    const auto mark = [&unused](const TableColumn& column) { unused[column.index].clear(); };
    ForEachColumn(layout_.row, mark);
    for (ColumnSet& set : layout_.devices) ForEachColumn(set, mark);
    // These only repeat what the rest of the row says.
    std::erase_if(unused, [](const std::string& name) {
      return WordsOf(name).empty() || IsAmong(Lowered(name), "tick index frame seconds_elapsed");
    });
    if (unused.empty()) return;
    const std::string more =
        unused.size() > kMostListed ? Cat(" and ", unused.size() - kMostListed, " more") : "";
    unused.resize(std::min(unused.size(), kMostListed));
    for (std::string& name : unused) name = Excerpt(name);
    report_.warnings.push_back(
        Cat(here_, ": ignored columns: ", absl::StrJoin(unused, ", "), more, "."));
  }

  TableHeader& header_;
  const TableOptions& options_;
  DecodeReport& report_;
  const std::string here_;
  std::string length_unit_;
  TableLayout layout_;
};

}  // namespace

bool ColumnSet::Has(Field first, int count) const {
  for (int i = 0; i < count; ++i) {
    if (Find(first + i) == nullptr) return false;
  }
  return true;
}

void ColumnSet::Drop(Field first, Field last) {
  for (Field field = first; field <= last; field = field + 1) (*this)[field].reset();
}

absl::StatusOr<TableLayout> LayOutTable(TableHeader& header, const TableOptions& options,
                                        DecodeReport& report) {
  return LayoutMaker(header, options, report).Make();
}

}  // namespace afield
