// Which column of a table holds what, and in which unit. It follows from the header, and the rows
// are then read by it.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/formats/decoder.h"
#include "io/formats/table/column_name.h"
#include "io/formats/table/table_decoder.h"
#include "io/formats/table/table_header.h"

namespace afield {

struct TableColumn {
  size_t index = 0;
  ColumnName name{};
  double scale = 1;
};

// The columns of one device, or those of the row as a whole.
class ColumnSet {
 public:
  explicit ColumnSet(std::string device = {}) : device_(std::move(device)) {}

  const std::string& device() const { return device_; }
  // Null if the table lacks it.
  const TableColumn* Find(Field field) const {
    const std::optional<TableColumn>& column = columns_[static_cast<size_t>(field)];
    return column ? &*column : nullptr;
  }
  // Whether it has `count` fields, from `first` on.
  bool Has(Field first, int count = 1) const;
  std::optional<TableColumn>& operator[](Field field) {
    return columns_[static_cast<size_t>(field)];
  }
  void Drop(Field first, Field last);

 private:
  std::string device_;
  std::array<std::optional<TableColumn>, static_cast<size_t>(Field::kCount)> columns_{};
};

struct TableLayout {
  ColumnSet row;
  std::vector<ColumnSet> devices;  // Each has whole groups only: never an x without its y and z.
  Conventions conventions;
  std::string axes;   // Of the options, or else of the conventions.
  std::string euler;  // The order of angles about x, y and z, if it is not the engine's of `axes`.
  std::optional<double> rate_hz;  // Of the frames, or else of the rows, if the title gives it.
  bool assumes_degrees = false;
};

// Raw IMU columns win over an orientation, which is then an estimate or the truth. Warns of the
// columns that go unused, and refuses what is ambiguous.
absl::StatusOr<TableLayout> LayOutTable(TableHeader& header, const TableOptions& options,
                                        DecodeReport& report);

}  // namespace afield
