#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/formats/decoder.h"
#include "io/formats/table/table_decoder.h"
#include "io/formats/table/table_dialect.h"

namespace afield {

struct TableHeader {
  TableDialect dialect;
  std::vector<std::string> names{};  // Of the columns, once the options are applied.
  std::string text{};                // Of the header's line, which joined files repeat.
  int64_t line = 0;                  // Of the header, or else of the first row.
  size_t first_row = 0;              // An index into the lines.
  size_t width = 0;                  // The usual number of cells in a row.
  bool is_tum = false;
};

// Finds the columns' names among the first lines of a table, under any title. Eight unnamed columns
// that end in a quaternion are a TUM trajectory.
absl::StatusOr<TableHeader> FindTableHeader(std::span<const TableLine> lines,
                                            const TableOptions& options, DecodeReport& report);

}  // namespace afield
