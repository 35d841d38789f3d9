#include "afield/room.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "afield/room_work.h"
#include "afield/state.h"
#include "core/scan/room_survey.h"
#include "core/scan/tile_finder.h"

namespace afield {
namespace {

// A grid is tried at this many shifts along each of its axes.
constexpr int kGridShifts = 5;
constexpr int kGridTrials = 2 * kGridShifts - 1;
constexpr int kMostTilesCounted = 1 << 30;
constexpr int64_t kMostCellsNear = int64_t{1} << 20;

bool IsTileSize(double size_m) {
  return size_m >= Room::kSmallestTileM && size_m <= Room::kLargestTileM;
}

bool IsUsable(const RoomGrid& grid) {
  return IsTileSize(grid.tile_m) && IsFinite(grid.origin_m) && std::isfinite(grid.yaw_rad);
}

// `turn` undoes the grid's yaw.
GridCell CellUnder(const RoomGrid& grid, const Quat& turn, Vec3 point_m) {
  constexpr int64_t kFurthest = 1'000'000'000;
  const Vec3 place = turn * (point_m - grid.origin_m) / grid.tile_m;
  const auto index = [](double at) {
    return static_cast<int>(std::clamp(SaturatingCast(std::floor(at)), -kFurthest, +kFurthest));
  };
  return {index(place.x), index(place.y)};
}

Quat TurnInto(const RoomGrid& grid) { return Quat::FromYawPitchRoll(-grid.yaw_rad); }

struct CellRange {
  GridCell first;
  GridCell last;

  // The cells that the box may meet, if it were wider by the margin.
  CellRange(const RoomGrid& grid, const Quat& turn, const scan::Extent& box, double margin_m)
      : first(CellUnder(grid, turn, box.low_m)), last(first) {
    for (const double x_m : {box.low_m.x - margin_m, box.high_m.x + margin_m}) {
      for (const double y_m : {box.low_m.y - margin_m, box.high_m.y + margin_m}) {
        const GridCell cell = CellUnder(grid, turn, {x_m, y_m});
        first = {std::min(first.x, cell.x), std::min(first.y, cell.y)};
        last = {std::max(last.x, cell.x), std::max(last.y, cell.y)};
      }
    }
  }

  int64_t size() const { return (int64_t{last.x} - first.x + 1) * (int64_t{last.y} - first.y + 1); }
  bool Holds(GridCell cell) const {
    return cell.x >= first.x && cell.x <= last.x && cell.y >= first.y && cell.y <= last.y;
  }
  void AppendTo(std::vector<GridCell>& cells) const {
    for (int x = first.x; x <= last.x; ++x) {
      for (int y = first.y; y <= last.y; ++y) cells.push_back({x, y});
    }
  }
};

std::vector<GridCell> CellsOver(const RoomGrid& grid, const std::vector<scan::Extent>& columns) {
  const Quat turn = TurnInto(grid);
  std::vector<std::pair<GridCell, int>> runs;  // The first cell, and the last y.
  for (const scan::Extent& column : columns) {
    const CellRange range(grid, turn, column, Room::kToleranceM);
    for (int x = range.first.x; x <= range.last.x; ++x) {
      runs.emplace_back(GridCell{x, range.first.y}, range.last.y);
    }
  }
  std::sort(runs.begin(), runs.end());
  std::vector<GridCell> cells;
  for (auto [cell, last_y] : runs) {
    if (!cells.empty() && cells.back() >= cell) cell.y = cells.back().y + 1;
    for (; cell.y <= last_y; ++cell.y) cells.push_back(cell);
  }
  return cells;
}

// Those within `reach_m`, along x and y, of the one that is nearest to the point.
std::vector<scan::Extent> ColumnsRound(std::vector<scan::Extent> columns, Vec3 near_m,
                                       double reach_m) {
  if (columns.empty()) return columns;
  const auto rank = [near_m](const scan::Extent& column) {
    const Vec3 way_m = Horizontal(column.low_m - near_m);
    return std::tuple(std::min(1e30, Dot(way_m, way_m)), column.low_m.x, column.low_m.y);
  };
  const Vec3 middle_m =
      std::min_element(columns.begin(), columns.end(), [&rank](const auto& a, const auto& b) {
        return rank(a) < rank(b);
      })->low_m;
  std::erase_if(columns, [&](const scan::Extent& column) {
    const Vec3 way_m = column.low_m - middle_m;
    return std::max(std::abs(way_m.x), std::abs(way_m.y)) > reach_m;
  });
  return columns;
}

}  // namespace

// For afield/room_work.h. Missing without a floor.
std::optional<scan::TileFinder> FinderOf(const Room& room);

std::string_view NameOf(RoomSurface surface) {
  constexpr std::array<std::string_view, 4> kNames = {"floor", "furniture", "wall", "ceiling"};
  return kNames[static_cast<size_t>(surface) % kNames.size()];
}

void GridCell::Visit(StateVisitor& state) {
  state.Field("x", x);
  state.Field("y", y);
}

Vec3 RoomGrid::CentreOf(GridCell cell) const {
  return origin_m + Quat::FromYawPitchRoll(yaw_rad) * Vec3{cell.x + 0.5, cell.y + 0.5} * tile_m;
}

GridCell RoomGrid::CellAt(Vec3 point_m) const { return CellUnder(*this, TurnInto(*this), point_m); }

void RoomGrid::Visit(StateVisitor& state) {
  state.Field("origin_m", origin_m);
  state.Field("yaw_rad", yaw_rad);
  state.Field("tile_m", tile_m);
}

struct Room::Parts {
  static const Parts& Of(const Room& room) { return *room.parts_; }
  friend std::optional<scan::TileFinder> FinderOf(const Room& room) {
    const std::optional<double> floor_m = room.floor_m();
    if (!floor_m) return std::nullopt;
    return scan::TileFinder(Of(room).index, *floor_m, room.ceiling_m());
  }

  scan::TriangleIndex index;
  scan::RoomSurvey survey;
};

Room::Room() : parts_(std::make_unique<Parts>()) {}
Room::Room(Room&& other) noexcept = default;
Room& Room::operator=(Room&& other) noexcept = default;
Room::~Room() = default;

void Room::Replace(int number, const GeometryChunk& chunk) {
  std::vector<scan::Facet> facets = scan::FacetsOf(chunk);
  parts_->survey.Replace(parts_->index.ChunkNumbered(number), facets);
  parts_->index.Replace(number, std::move(facets));
}

std::optional<double> Room::floor_m() const { return parts_->survey.floor_m(); }
std::optional<double> Room::ceiling_m() const { return parts_->survey.ceiling_m(); }
double Room::wall_yaw_rad() const { return parts_->survey.wall_yaw_rad(); }

std::optional<TilePlace> Room::Fit(const TileQuery& tile) const {
  const auto finder = FinderOf(*this);
  if (!finder || !IsTileSize(tile.size_m) || !IsFinite(tile.world_from_tile) ||
      !(tile.snap_m >= 0)) {
    return std::nullopt;
  }
  return finder->Fit(tile);
}

std::optional<RoomGrid> Room::Grid(double tile_m) const {
  GridSearch search(*this, tile_m);
  for (int64_t work = 0; search.Step(*this, work);) {
  }
  return search.best();
}

std::vector<GridCell> Room::Cells(const RoomGrid& grid) const {
  constexpr double kAnyHeightM = 1e9;
  if (!IsUsable(grid)) return {};
  return CellsOver(grid, parts_->index.ColumnsBetween(-kAnyHeightM, kAnyHeightM));
}

std::vector<GridCell> Room::CellsNear(const RoomGrid& grid, Vec3 low_m, Vec3 high_m) const {
  std::vector<GridCell> cells;
  if (!IsUsable(grid) || !IsFinite(low_m) || !IsFinite(high_m)) return cells;
  const CellRange range(grid, TurnInto(grid), {low_m, high_m},
                        kReachM + scan::TileFinder::kInFrontM);
  if (range.size() <= kMostCellsNear) {
    range.AppendTo(cells);
  } else {
    cells = Cells(grid);
    std::erase_if(cells, [&range](GridCell cell) { return !range.Holds(cell); });
  }
  return cells;
}

std::vector<TilePlace> Room::PlacesIn(const RoomGrid& grid, GridCell cell) const {
  int64_t work = 0;
  return afield::PlacesIn(*this, grid, cell, work);
}

std::vector<TilePlace> PlacesIn(const Room& room, const RoomGrid& grid, GridCell cell,
                                int64_t& work) {
  ++work;
  const auto finder = FinderOf(room);
  if (!finder || !IsUsable(grid)) return {};
  std::vector<TilePlace> places = finder->PlacesIn(grid, cell);
  work += finder->work();
  return places;
}

GridSearch::GridSearch(const Room& room, double tile_m, Vec3 near_m, double reach_m)
    : near_m_(near_m), reach_m_(reach_m) {
  const std::optional<double> floor_m = room.floor_m();
  if (floor_m && IsTileSize(tile_m)) best_ = RoomGrid{kUp * *floor_m, room.wall_yaw_rad(), tile_m};
}

// The first trial is the unshifted grid. The next shift it along x, and the rest shift the best of
// those along y.
bool GridSearch::Step(const Room& room, int64_t& work) {
  const auto finder = FinderOf(room);
  if (!best_ || !finder) return false;
  if (!untried_.empty()) {
    if (finder->HasFloor(trial_, untried_.back()) && tiles_ < kMostTilesCounted) ++tiles_;
    untried_.pop_back();
    work += finder->work();
    return true;
  }
  if (tiles_ > most_tiles_) std::tie(best_, most_tiles_) = std::pair(trial_, tiles_);
  if (trials_ == kGridTrials) return false;
  if (trials_ == 0 || trials_ == kGridShifts) trial_ = *best_;
  if (trials_ > 0) {
    trial_.origin_m += Quat::FromYawPitchRoll(trial_.yaw_rad) *
                       (trials_ < kGridShifts ? kForward : kLeft) * (trial_.tile_m / kGridShifts);
  }
  ++trials_;
  tiles_ = 0;
  const std::vector<scan::Extent> columns = finder->FloorColumns(trial_);
  untried_ = CellsOver(trial_, ColumnsRound(columns, near_m_, reach_m_));
  work += 1 + std::ssize(columns) + std::ssize(untried_);
  return true;
}

void GridSearch::Visit(StateVisitor& state) {
  state.Field("near_m", near_m_);
  state.Field("reach_m", reach_m_);
  state.Field("trials", trials_, 0, kGridTrials);
  state.Field("trial", trial_);
  state.Field("untried", untried_);
  state.Field("tiles", tiles_, 0, kMostTilesCounted);
  state.Field("best", best_);
  state.Field("most_tiles", most_tiles_, 0, kMostTilesCounted);
  if (!state.restoring()) return;
  const RoomGrid best = best_.value_or(trial_);
  if (!IsUsable(trial_) || !IsUsable(best) || (trials_ > 0 && trial_.tile_m != best.tile_m)) {
    state.Refuse();
  }
}

}  // namespace afield
