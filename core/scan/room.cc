#include "afield/room.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "afield/state.h"
#include "core/scan/room_survey.h"
#include "core/scan/tile_finder.h"

namespace afield {
namespace {

// A grid is tried at this many shifts along each of its axes.
constexpr int kGridShifts = 5;
constexpr int64_t kMostCellsNear = int64_t{1} << 20;

bool IsTileSize(double size_m) {
  return size_m >= Room::kSmallestTileM && size_m <= Room::kLargestTileM;
}

bool IsUsable(const RoomGrid& grid) {
  return IsTileSize(grid.tile_m) && IsFinite(grid.origin_m) && std::isfinite(grid.yaw_rad);
}

struct CellRange {
  GridCell first;
  GridCell last;

  // The cells that the box may meet, if it were wider by the margin.
  CellRange(const RoomGrid& grid, const scan::Extent& box, double margin_m)
      : first(grid.CellAt(box.low_m)), last(first) {
    for (const double x_m : {box.low_m.x - margin_m, box.high_m.x + margin_m}) {
      for (const double y_m : {box.low_m.y - margin_m, box.high_m.y + margin_m}) {
        const GridCell cell = grid.CellAt({x_m, y_m});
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
  std::vector<GridCell> cells;
  for (const scan::Extent& column : columns) {
    CellRange(grid, column, Room::kToleranceM).AppendTo(cells);
  }
  std::sort(cells.begin(), cells.end());
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

}  // namespace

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

GridCell RoomGrid::CellAt(Vec3 point_m) const {
  constexpr int64_t kFurthest = 1'000'000'000;
  const Vec3 place = Quat::FromYawPitchRoll(-yaw_rad) * (point_m - origin_m) / tile_m;
  const auto index = [](double at) {
    return static_cast<int>(std::clamp(SaturatingCast(std::floor(at)), -kFurthest, +kFurthest));
  };
  return {index(place.x), index(place.y)};
}

void RoomGrid::Visit(StateVisitor& state) {
  state.Field("origin_m", origin_m);
  state.Field("yaw_rad", yaw_rad);
  state.Field("tile_m", tile_m);
}

struct Room::Parts {
  std::optional<scan::TileFinder> Finder() const {
    const std::optional<double> floor_m = survey.floor_m();
    if (!floor_m) return std::nullopt;
    return scan::TileFinder(index, *floor_m, survey.ceiling_m());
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
  const auto finder = parts_->Finder();
  if (!finder || !IsTileSize(tile.size_m) || !IsFinite(tile.world_from_tile) ||
      !(tile.snap_m >= 0)) {
    return std::nullopt;
  }
  return finder->Fit(tile);
}

std::optional<RoomGrid> Room::Grid(double tile_m) const {
  const auto finder = parts_->Finder();
  if (!finder || !IsTileSize(tile_m)) return std::nullopt;
  RoomGrid best{kUp * floor_m().value_or(0), wall_yaw_rad(), tile_m};
  const std::vector<scan::Extent> columns =
      parts_->index.ColumnsBetween(best.origin_m.z - scan::TileFinder::kFloorBandM,
                                   best.origin_m.z + scan::TileFinder::kFloorBandM);
  const auto tiles_on = [&](const RoomGrid& grid) {
    const std::vector<GridCell> cells = CellsOver(grid, columns);
    return std::count_if(cells.begin(), cells.end(),
                         [&](GridCell cell) { return finder->HasFloor(grid, cell); });
  };
  auto most_tiles = tiles_on(best);
  for (const Vec3 axis : {kForward, kLeft}) {
    const Vec3 step_m = Quat::FromYawPitchRoll(best.yaw_rad) * axis * (tile_m / kGridShifts);
    RoomGrid shifted = best;
    for (int shift = 1; shift < kGridShifts; ++shift) {
      shifted.origin_m += step_m;
      const auto tiles = tiles_on(shifted);
      if (tiles > most_tiles) std::tie(best, most_tiles) = std::pair(shifted, tiles);
    }
  }
  return best;
}

std::vector<GridCell> Room::Cells(const RoomGrid& grid) const {
  constexpr double kAnyHeightM = 1e9;
  if (!IsUsable(grid)) return {};
  return CellsOver(grid, parts_->index.ColumnsBetween(-kAnyHeightM, kAnyHeightM));
}

std::vector<GridCell> Room::CellsNear(const RoomGrid& grid, Vec3 low_m, Vec3 high_m) const {
  std::vector<GridCell> cells;
  if (!IsUsable(grid) || !IsFinite(low_m) || !IsFinite(high_m)) return cells;
  const CellRange range(grid, {low_m, high_m}, kReachM + scan::TileFinder::kInFrontM);
  if (range.size() <= kMostCellsNear) {
    range.AppendTo(cells);
  } else {
    cells = Cells(grid);
    std::erase_if(cells, [&range](GridCell cell) { return !range.Holds(cell); });
  }
  return cells;
}

std::vector<TilePlace> Room::PlacesIn(const RoomGrid& grid, GridCell cell) const {
  const auto finder = parts_->Finder();
  return finder && IsUsable(grid) ? finder->PlacesIn(grid, cell) : std::vector<TilePlace>();
}

}  // namespace afield
