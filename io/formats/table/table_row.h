#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "afield/sample.h"
#include "io/formats/table/table_header.h"
#include "io/formats/table/table_layout.h"

namespace afield {

// Reads one device's measurements from a row of a table. Empty cells mean that there is no such
// measurement. Anything else that cannot be used is a fault.
class TableRow {
 public:
  TableRow(std::span<const std::string_view> cells, const ColumnSet& columns, TableHeader& header)
      : cells_(cells), columns_(columns), header_(header) {}

  // Empty if the table or the row lacks it.
  std::string_view Text(Field field) const;
  // Missing if it is not a finite number, which is no fault.
  std::optional<double> Number(Field field);

  std::optional<GnssFix> Fix();
  std::optional<ImuSample> Imu();
  // A PoseSample or an OrientationSample.
  std::optional<Payload> Placement(bool y_up);

  // The first, or empty.
  const std::string& fault() const { return fault_; }

 private:
  template <size_t kCount>
  std::optional<std::array<double, kCount>> Numbers(Field first);
  // A latitude or longitude, with any hemisphere that follows it or has a column of its own.
  std::optional<double> Coordinate(std::string_view cell, Field field);
  std::optional<Vec3> Vector(Field first);
  std::optional<Quat> Rotation(bool y_up);
  void Fail(std::string cause);

  std::span<const std::string_view> cells_;
  const ColumnSet& columns_;
  TableHeader& header_;
  std::string fault_;
};

}  // namespace afield
