// Every generator is a function of a table of whole numbers. Only the table is shrunk, so each
// result is as valid as the first, and there is one way of shrinking to get right.
#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <vector>

#include "afield/testing/generators.h"

namespace afield {

// A number from `low` to `high`, both included, which shrinks towards zero.
struct NumberColumn {
  int64_t low = 0;
  int64_t high = 0;
};

using NumberRow = std::vector<int64_t>;

// From `least` rows to `most`, with more as rapidcheck's size grows.
rc::Gen<std::vector<NumberRow>> ShrinkingRows(std::vector<NumberColumn> columns, int least,
                                              int most);

// Columns for x, y and z in centimetres, and for yaw, pitch and roll in degrees, and then `others`.
// Throws std::invalid_argument if the area holds no point.
std::vector<NumberColumn> PoseColumnsAnd(const TestArea& area,
                                         const std::vector<NumberColumn>& others = {});
inline constexpr size_t kYawColumn = 3;
inline constexpr size_t kPoseColumns = 6;
Pose PoseInRow(const NumberRow& row);

}  // namespace afield
