// Rows of poses, IMU readings, orientations or fixes: CSV and its relatives, TUM, EuRoC and RTKLIB.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "io/formats/decoder.h"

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
  bool y_up = false;          // Yaw is about y, pitch about x and roll about z.
};

// Finds the separator, the decimal mark, the header and the unit of time in the first rows, which
// it holds back until it has enough of them, or until Flush.
std::unique_ptr<Decoder> MakeTableDecoder(std::string origin, TableOptions options = {});

}  // namespace afield
