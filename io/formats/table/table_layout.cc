#include "io/formats/table/table_layout.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "afield/text.h"
#include "core/base/status_macros.h"
#include "io/formats/words.h"

namespace afield {
namespace {

TableLayout GroupColumns(const TableHeader& header) {
  TableLayout layout;
  for (size_t i = 0; i < header.names.size(); ++i) {
    const ColumnName name = ParseColumnName(header.names[i]);
    if (name.field == Field::kUnknown) continue;
    ColumnSet* set = &layout.row;
    if (name.field >= Field::kX) {
      const auto found =
          std::find_if(layout.devices.begin(), layout.devices.end(),
                       [&name](const ColumnSet& other) { return other.device() == name.device; });
      set = found != layout.devices.end() ? &*found : &layout.devices.emplace_back(name.device);
    } else if (name.field >= Field::kDevice && !name.device.empty()) {
      continue;
    }
    std::optional<TableColumn>& slot = (*set)[name.field];
    if (!slot || name.rank < slot->name.rank) slot = TableColumn{i, name};
  }
  return layout;
}

void MoveColumn(ColumnSet& set, Field from, Field to) {
  set[to] = std::exchange(set[from], std::nullopt);
  if (std::optional<TableColumn>& moved = set[to]) moved->name.field = to;
}

// Gives the names x, y, z and w to a quaternion that lacks them.
absl::Status NameQuaternion(ColumnSet& set, const TableOptions& options, const std::string& here) {
  if (set.Has(Field::kQw) && !set.Has(Field::kQx) && set.Has(Field::kX, 3)) {
    for (int i = 0; i < 3; ++i) MoveColumn(set, Field::kX + i, Field::kQx + i);
  }
  const Field first = set.Has(Field::kQ0) ? Field::kQ0 : Field::kQ1;
  if (set.Has(first, 4) && !set.Has(Field::kQx, 4)) {
    if (options.quat_order.empty()) {
      return BadInput(here,
                      ": the quaternion's columns are numbered, so w may be first or last. "
                      "Say which with --quat-order wxyz or --quat-order xyzw.");
    }
    const int x_offset = options.quat_order == "wxyz" ? 1 : 0;
    for (int i = 0; i < 4; ++i) MoveColumn(set, first + (i + x_offset) % 4, Field::kQx + i);
  }
  return absl::OkStatus();
}

// In a table with a kind column, each row holds just one kind, so none has to win.
absl::Status KeepWhatIsUsed(ColumnSet& set, bool rows_have_kinds, const TableOptions& options,
                            const std::string& here) {
  if (!rows_have_kinds && set.Has(Field::kGx, 6)) set.Drop(Field::kX, Field::kYaw);
  AFIELD_RETURN_IF_ERROR(NameQuaternion(set, options, here));
  set.Drop(Field::kQ0, Field::kQ4);
  for (const Field first : {Field::kX, Field::kRoll, Field::kGx, Field::kAx, Field::kMx}) {
    if (!set.Has(first, 3)) set.Drop(first, first + 2);
  }
  if (set.Has(Field::kQx, 4)) {
    set.Drop(Field::kRoll, Field::kYaw);
  } else {
    set.Drop(Field::kQx, Field::kQw);
  }
  // With no "ew" beside it, "ns" is the number of satellites, as in RTKLIB.
  if (!set.Has(Field::kEastWest) && !set.Has(Field::kSatellites)) {
    MoveColumn(set, Field::kNorthSouth, Field::kSatellites);
  }
  if (!set.Has(Field::kNorthSouth, 2)) set.Drop(Field::kNorthSouth, Field::kEastWest);
  if (!set.Has(Field::kLat, 2)) set.Drop(Field::kLat, Field::kRtklibQuality);
  if (!set.Has(Field::kHorizontalSigma)) set.Drop(Field::kRtklibQuality, Field::kRtklibQuality);
  if (rows_have_kinds) return absl::OkStatus();
  if (set.Has(Field::kLat)) set.Drop(Field::kX, Field::kZ);
  if (set.Has(Field::kX) || set.Has(Field::kQx) || set.Has(Field::kRoll)) {
    set.Drop(Field::kGx, Field::kMz);
  }
  return absl::OkStatus();
}

template <typename Visit>
void ForEachColumn(ColumnSet& set, const Visit& visit) {
  for (Field field = Field::kTime; field != Field::kCount; field = field + 1) {
    if (std::optional<TableColumn>& column = set[field]) visit(*column);
  }
}

absl::Status SetScales(ColumnSet& set, const TableHeader& header, const TableOptions& options,
                       DecodeReport& report) {
  absl::Status status;
  ForEachColumn(set, [&](TableColumn& column) {
    if (options.keep_lengths && column.name.field <= Field::kZ) column.name.unit.clear();
    const std::optional<double> scale = ScaleOf(column.name);
    column.scale = scale.value_or(1);
    if (scale) return;
    status.Update(BadInput(report.Where(header.line), ": the unit of ",
                           Excerpt(header.names[column.index]),
                           " is not known. Give a known one with --columns 'OLD=NAME[UNIT]'."));
  });
  if (const TableColumn* yaw = set.Find(Field::kYaw); yaw != nullptr && yaw->name.unit.empty()) {
    report.warnings.push_back(
        Cat(report.Where(header.line),
            ": yaw, pitch and roll are taken to be in degrees. If not, "
            "give --columns 'yaw=yaw[rad],pitch=pitch[rad],roll=roll[rad]'."));
  }
  return status;
}

bool MeasuresNothing(const ColumnSet& set) {
  for (Field field = Field::kX; field != Field::kCount; field = field + 1) {
    if (set.Has(field)) return false;
  }
  return true;
}

void WarnOfUnusedColumns(TableLayout& layout, const TableHeader& header, DecodeReport& report) {
  std::vector<std::string> unused = header.names;
  const auto mark = [&unused](const TableColumn& column) { unused[column.index].clear(); };
  ForEachColumn(layout.row, mark);
  for (ColumnSet& set : layout.devices) ForEachColumn(set, mark);
  // These only repeat what the rest of the row says.
  std::erase_if(unused, [](const std::string& name) {
    return WordsOf(name).empty() || IsAmong(Lowered(name), "tick index seconds_elapsed");
  });
  if (unused.empty()) return;
  for (std::string& name : unused) name = Excerpt(name);
  report.warnings.push_back(
      Cat(report.Where(header.line), ": ignored columns: ", absl::StrJoin(unused, ", "), "."));
}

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

absl::StatusOr<TableLayout> LayOutTable(const TableHeader& header, const TableOptions& options,
                                        DecodeReport& report) {
  const std::string here = report.Where(header.line);
  TableLayout layout = GroupColumns(header);
  ColumnSet& row = layout.row;
  if (!row.Has(Field::kKind, 2)) row.Drop(Field::kKind, Field::kDetails);
  if (row.Has(Field::kRole)) row.Drop(Field::kDevice, Field::kDevice);
  for (ColumnSet& set : layout.devices) {
    AFIELD_RETURN_IF_ERROR(KeepWhatIsUsed(set, row.Has(Field::kKind), options, here));
    AFIELD_RETURN_IF_ERROR(SetScales(set, header, options, report));
  }
  std::erase_if(layout.devices, MeasuresNothing);
  const std::string columns = Excerpt(absl::StrJoin(header.names, ","));
  if (layout.devices.empty()) {
    return BadInput(
        here, ": the columns ", columns,
        " hold no whole position (x, y, z), quaternion (qx, qy, qz, qw), IMU reading "
        "(gx, gy, gz, ax, ay, az) or fix (lat, lon). Rename them with --columns OLD=NEW.");
  }
  if (!row.Has(Field::kTime) && row.Has(Field::kUtc)) {
    MoveColumn(row, Field::kUtc, Field::kTime);
    report.timescale = Timescale::kUtc;
  }
  if (!row.Has(Field::kTime)) MoveColumn(row, Field::kDate, Field::kTime);
  if (!options.needs_time) {
    row.Drop(Field::kTime, Field::kDate);
  } else if (!row.Has(Field::kTime)) {
    return BadInput(
        here, ": none of the columns ", columns,
        " is a time. Name it with --columns OLD=t, or give the rows' rate with --rate.");
  }
  WarnOfUnusedColumns(layout, header, report);
  return layout;
}

}  // namespace afield
