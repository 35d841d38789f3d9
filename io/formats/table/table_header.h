// The top of a table: how its lines divide, what its columns are called, and where its rows begin.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "io/formats/decoder.h"
#include "io/formats/table/column_name.h"
#include "io/formats/table/table_decoder.h"
#include "io/formats/table/table_dialect.h"

namespace afield {

// A column whose cells each hold a whole vector or quaternion.
struct VectorColumn {
  size_t index = 0;
  size_t size = 0;
};

struct TableHeader {
  // The cells of a row, followed by the parts of its vectors. They last until the next call.
  std::span<const std::string_view> WithVectorParts(std::span<const std::string_view> cells);
  // The first rows' cells in a column. Empty ones are left out.
  std::vector<std::string_view> FirstCells(size_t column) const;

  TableDialect dialect;
  // Of the columns and then the vectors' parts: as the file has them, and what they mean.
  std::vector<std::string> names{};
  std::vector<ColumnName> columns{};
  std::vector<VectorColumn> vectors{};
  std::string title{};   // The lines above the rows.
  std::string text{};    // Of the header's line, which joined files repeat.
  int64_t line = 0;      // Of the header, or else of the first row.
  size_t first_row = 0;  // An index into the lines.
  size_t width = 0;      // The usual number of cells in a row.
  size_t most_cells = 0;
  std::vector<std::vector<std::string>> first_rows{};
  bool is_tum = false;
  bool is_unreal = false;  // Its vectors are written as Unreal writes them.
  std::vector<std::string_view> scratch{};
};

// Finds the columns' names among the first lines of a table, under any title. Unnamed columns are
// read only if their quaternions or matrices show them to be a well-known layout.
absl::StatusOr<TableHeader> FindTableHeader(std::span<const TableLine> lines,
                                            const TableOptions& options, DecodeReport& report);

}  // namespace afield
