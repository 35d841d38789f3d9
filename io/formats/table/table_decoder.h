// Rows of poses, IMU readings, orientations or fixes: CSV and its relatives. The decoder holds back
// the first lines, finds in them the dialect and header (table_header.h), what each column holds
// (table_layout.h) and the clock (table_clock.h), and then streams the rows (table_row.h).
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/formats/decoder.h"
#include "io/formats/table/table_profile.h"

namespace afield {

struct TableOptions {
  // Each is a name for the next column from the left, "-" to ignore it, or OLD=NEW to rename one of
  // the header's.
  std::vector<std::string> columns{};
  std::string time_unit{};   // s, ms, us or ns. Otherwise the header or the values say.
  std::string quat_order{};  // xyzw or wxyz, for columns that are not named x, y, z and w.
  bool is_tum = false;       // Whatever the header says.
  bool needs_time = true;
  bool keep_lengths = false;  // The rig scales positions, so the header's unit is not applied.
  std::string axes{};         // They say which way angles turn.
  std::string euler{};        // One of EulerOrders().
  std::string angle_unit{};   // deg or rad.
  std::string epoch{};        // One of EpochNames().
  std::string dates{};        // dmy or mdy.
  std::string description{};  // Of the producer, if it is known.
  TableForm form{};           // From the producer's profile. The options above override it.
  bool may_be_poses = true;   // Unnamed columns that fit a pose are taken for one.
};

// Finds the separator, the decimal mark, the header and the unit of time in the first rows, which
// it holds back until it has enough of them, or until Flush.
std::unique_ptr<Decoder> MakeTableDecoder(std::string origin, TableOptions options = {});

}  // namespace afield
