#include "harness/testing/shrinking_rows.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "afield/random.h"

namespace afield {
namespace {

using NumberRows = std::vector<NumberRow>;

int64_t SimplestIn(NumberColumn column) { return std::clamp<int64_t>(0, column.low, column.high); }

// Each is nearer to the simplest than `value` is, so shrinking ends. Round numbers come first.
std::vector<int64_t> SimplerThan(int64_t value, NumberColumn column) {
  const int64_t simplest = SimplestIn(column);
  std::vector<int64_t> simpler;
  const auto offer = [&](int64_t candidate) {
    if (candidate != value && candidate >= column.low && candidate <= column.high &&
        std::find(simpler.begin(), simpler.end(), candidate) == simpler.end()) {
      simpler.push_back(candidate);
    }
  };
  offer(simplest);
  for (const int64_t unit : {1000, 100, 10}) offer(value - value % unit);
  for (int64_t step = (value - simplest) / 2; step != 0; step /= 2) offer(value - step);
  return simpler;
}

// Fewer rows, then a whole column at its simplest, then one number at a time. Columns matter where
// a failure needs two things in the same place, so that neither can move alone.
rc::Seq<NumberRows> SmallerThan(const NumberRows& rows, const std::vector<NumberColumn>& columns,
                                int least) {
  rc::Seq<NumberRows> fewer =
      rc::seq::filter(rc::shrink::removeChunks(rows),
                      [least](const NumberRows& left) { return std::ssize(left) >= least; });
  struct Change {
    size_t first_row = 0;
    size_t end_row = 0;
    size_t column = 0;
    int64_t value = 0;
  };
  std::vector<Change> changes;
  for (size_t c = 0; c < columns.size(); ++c) {
    const auto can_shrink = [&](const NumberRow& row) { return row[c] != SimplestIn(columns[c]); };
    if (std::count_if(rows.begin(), rows.end(), can_shrink) > 1) {
      changes.push_back({0, rows.size(), c, SimplestIn(columns[c])});
    }
  }
  for (size_t r = 0; r < rows.size(); ++r) {
    for (size_t c = 0; c < columns.size(); ++c) {
      for (const int64_t value : SimplerThan(rows[r][c], columns[c])) {
        changes.push_back({r, r + 1, c, value});
      }
    }
  }
  const auto changed = [rows](const Change& change) {
    NumberRows result = rows;
    for (size_t r = change.first_row; r < change.end_row; ++r) {
      result[r][change.column] = change.value;
    }
    return result;
  };
  return rc::seq::concat(std::move(fewer),
                         rc::seq::map(rc::seq::fromContainer(std::move(changes)), changed));
}

NumberColumn Centimetres(double low_m, double high_m) {
  // 1.1 * 100 is a little over 110.
  constexpr double kRoundingCm = 1e-6;
  constexpr double kFarthestM = 1e9;
  const NumberColumn column{SaturatingCast(std::ceil(low_m * 100 - kRoundingCm)),
                            SaturatingCast(std::floor(high_m * 100 + kRoundingCm))};
  if (std::abs(low_m) <= kFarthestM && std::abs(high_m) <= kFarthestM &&
      column.low <= column.high) {
    return column;
  }
  throw std::invalid_argument(
      "A TestArea must be finite, and hold a whole centimetre from min_m to max_m on each axis.");
}

}  // namespace

rc::Gen<NumberRows> ShrinkingRows(std::vector<NumberColumn> columns, int least, int most) {
  return [columns = std::move(columns), least, most](rc::Random seed, int size) {
    Random random(seed.next(), "rows");
    const int extra = ((most - least) * std::min(size, rc::kNominalSize) + rc::kNominalSize - 1) /
                      rc::kNominalSize;
    NumberRows rows(static_cast<size_t>(least + random.Integer(0, extra)));
    for (NumberRow& row : rows) {
      for (const NumberColumn column : columns) {
        row.push_back(random.Integer(column.low, column.high));
      }
    }
    return rc::shrinkable::shrinkRecur(std::move(rows), [columns, least](const NumberRows& larger) {
      return SmallerThan(larger, columns, least);
    });
  };
}

std::vector<NumberColumn> PoseColumnsAnd(const TestArea& area,
                                         const std::vector<NumberColumn>& others) {
  std::vector<NumberColumn> columns = {Centimetres(area.min_m.x, area.max_m.x),
                                       Centimetres(area.min_m.y, area.max_m.y),
                                       Centimetres(area.min_m.z, area.max_m.z),
                                       {-179, 180},
                                       {-90, 90},
                                       {-179, 180}};
  columns.insert(columns.end(), others.begin(), others.end());
  return columns;
}

Pose PoseInRow(const NumberRow& row) {
  const auto at = [&row](size_t column) { return static_cast<double>(row[column]); };
  const Quat turned = Quat::FromYawPitchRoll(Radians(at(3)), Radians(at(4)), Radians(at(5)));
  return {Vec3{at(0), at(1), at(2)} / 100, turned};
}

}  // namespace afield
