#include "cell_queue.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <utility>

namespace afield::city {
namespace {

// 92 square metres of the usual tiles.
constexpr int64_t kMostCellsInRound = 4096;
// A grid's cells are within a thousand million of its origin.
constexpr int kFarthestDistrict = 30'000'000;

}  // namespace

// The grid's origin, where play usually starts, is in the middle of a district.
CellQueue::Place::Place(GridCell cell) {
  const auto split = [](int at) {
    const int64_t shifted = int64_t{at} + kSide / 2;
    const int64_t within = (shifted % kSide + kSide) % kSide;
    return std::pair(static_cast<int>((shifted - within) / kSide), static_cast<size_t>(within));
  };
  const auto [x, within_x] = split(cell.x);
  const auto [y, within_y] = split(cell.y);
  district = {x, y};
  row = within_x;
  bit = uint64_t{1} << within_y;
}

int CellQueue::District::CountCells() const {
  int count = 0;
  for (const uint64_t row : rows) count += std::popcount(row);
  return count;
}

bool CellQueue::IsIn(const Districts& districts, GridCell cell) {
  const Place place(cell);
  const auto found = districts.find(place.district);
  return found != districts.end() && (found->second.rows[place.row] & place.bit) != 0;
}

void CellQueue::Add(std::span<const GridCell> cells, Tick now) {
  for (const GridCell cell : cells) {
    const Place place(cell);
    const auto [x, y] = place.district;
    if (std::max(std::abs(x), std::abs(y)) > kFarthestDistrict || IsIn(round_, cell)) continue;
    const auto [entry, is_new] = later_.try_emplace(place.district);
    if (is_new) entry->second.since = now;
    entry->second.rows[place.row] |= place.bit;
  }
}

void CellQueue::BeginRound(GridCell near) {
  int64_t cells = 0;
  for (const auto& [at, district] : later_) cells += district.CountCells();
  if (cells <= kMostCellsInRound) return round_.merge(later_);
  const auto rank = [from = Place(near).district](const Districts::value_type& entry) {
    const int64_t x = int64_t{entry.first.x} - from.x;
    const int64_t y = int64_t{entry.first.y} - from.y;
    return std::pair(entry.second.since, x * x + y * y);
  };
  round_.insert(later_.extract(
      std::min_element(later_.begin(), later_.end(),
                       [&rank](const auto& a, const auto& b) { return rank(a) < rank(b); })));
}

std::optional<GridCell> CellQueue::TakeNext() {
  if (round_.empty()) return std::nullopt;
  const auto& [at, district] = *round_.begin();
  size_t row = 0;
  while (district.rows[row] == 0) ++row;
  const GridCell cell{at.x * kSide - kSide / 2 + static_cast<int>(row),
                      at.y * kSide - kSide / 2 + std::countr_zero(district.rows[row])};
  Take(cell);
  return cell;
}

bool CellQueue::Take(GridCell cell) {
  if (!IsIn(round_, cell)) return false;
  const Place place(cell);
  District& district = round_[place.district];
  district.rows[place.row] &= ~place.bit;
  if (district.rows[place.row] == 0 && district.CountCells() == 0) round_.erase(place.district);
  return true;
}

void CellQueue::District::Visit(StateVisitor& state) {
  state.Field("since", since);
  state.Field("rows", rows);
  if (!state.restoring()) return;
  const auto too_wide = [](uint64_t row) { return row >> kSide != 0; };
  if (CountCells() == 0 || std::any_of(rows.begin(), rows.end(), too_wide)) state.Refuse();
}

void CellQueue::Visit(StateVisitor& state) {
  state.Field("round", round_);
  state.Field("later", later_);
  if (!state.restoring()) return;
  for (const Districts* districts : {&round_, &later_}) {
    for (const auto& [at, district] : *districts) {
      if (std::max(std::abs(int64_t{at.x}), std::abs(int64_t{at.y})) > kFarthestDistrict) {
        return state.Refuse();
      }
    }
  }
}

}  // namespace afield::city
